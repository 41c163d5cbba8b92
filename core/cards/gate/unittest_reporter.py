"""Tells the gate, by name, how each test of `python -m unittest` ended, in the lines that reporter.mjs writes.

It is copied out as sitecustomize.py and runs on the project's own Python, so it imports nothing of ours.
"""

from __future__ import annotations

import json
import re
import sys

# Every run of the tests pays for what is imported here, and typing and pathlib would add a seventh to a short one.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CHANNEL = __file__.replace("sitecustomize.py", "lines.fifo")
_STATUSES = {
    "addSuccess": "passed",
    "addFailure": "failed",
    "addError": "failed",
    "addUnexpectedSuccess": "failed",
    "addSubTest": "failed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
}


def _place(test: Any) -> tuple[str, list[str]]:
    """A file that did not load, or whose set-up failed, stands as a test under its own name."""
    test = getattr(test, "test_case", test)
    kind, method = test.__class__, getattr(test, "_testMethodName", "")
    if not kind.__module__.startswith("unittest."):
        return getattr(sys.modules.get(kind.__module__), "__file__", ""), [kind.__name__, method]
    from pathlib import Path

    parts = (method or re.sub(r".*\(|\)", "", test.id())).split(".")
    guesses = (Path.cwd().rglob("/".join(parts[:end]) + ".py") for end in range(len(parts), 0, -1))
    file = next((path for paths in guesses for path in paths), Path())
    return str(file), [file.name]


def _reporting(usual: Any, status: str) -> Any:
    def add(result: Any, test: Any, *details: Any) -> None:
        usual(result, test, *details)
        detail: Any = details[-1] if details else ""
        # A subtest that passes has None for its error.
        if detail is not None:
            file, trail = _place(test)
            text = detail if isinstance(detail, str) else f"{detail[0].__name__}: {detail[1]}"
            message = text.strip().rpartition("\n")[2] if len(trail) == 1 else text[:5000]
            line = json.dumps({"file": file, "trail": trail, "status": status, "message": message})
            with open(_CHANNEL, "a") as channel:  # noqa: PTH123
                print(line, file=channel)

    return add


if __name__ == "sitecustomize" and "unittest" in getattr(sys, "orig_argv", ["unittest"]):
    from unittest import TextTestResult

    for name, status in _STATUSES.items():
        setattr(TextTestResult, name, _reporting(getattr(TextTestResult, name), status))
