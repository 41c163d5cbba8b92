"""One whole process of the guard, against `python -c pass`. The commands are classified, and never run."""

import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from gatework.core.guard import grants

from .common import GATEWORK, isolate, report

LIMIT = 6
ROUNDS = 31
HARMLESS = "uv run pytest -q 2>&1 | tee test.log"
DESTRUCTIVE = "git ls-files | xargs rm -f && git push"


def seconds(command: list[str], payload: bytes = b"", status: int = 0) -> float:
    began = time.perf_counter()
    ran = subprocess.run(command, input=payload, capture_output=True, check=False)
    if ran.returncode != status:
        raise SystemExit(f"{command[1:3]} exited {ran.returncode}: {ran.stderr.decode()}")
    return time.perf_counter() - began


def start_run(project: Path) -> None:
    """So that a call pays for reading the run, its card and its grants, and for logging."""
    state = {
        "session.json": {"run_id": "run"},
        "runs/run/manifest.json": {"status": "IN_PROGRESS"},
        "cards/C1.json": {"stage": "build"},
    }
    for name, content in state.items():
        (path := project / ".rstack" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(content), encoding="utf-8")
    grants.record(project, "run", "plan.md", approved=True, by="benchmark")


def bash_call(command: str) -> bytes:
    response = {"stdout": "tests/test_loans.py ....\n" * 200, "stderr": ""}
    return json.dumps(
        {"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": response}
    ).encode()


CALLS = {
    "guard, harmless": (["guard", "--json", "--command", HARMLESS], b"", 0),
    "guard, destructive": (["guard", "--json", "--command", DESTRUCTIVE], b"", 1),
    "guard, a path": (["guard", "--json", "--path", ".env"], b"", 1),
    "hook, allowing": (["hook", "PreToolUse"], bash_call(HARMLESS), 0),
    "hook, blocking": (["hook", "PreToolUse"], bash_call(DESTRUCTIVE), 2),
    "hook, logging a result": (["hook", "PostToolUse"], bash_call(HARMLESS), 0),
}


def main() -> bool:
    verdicts: list[bool] = []
    with TemporaryDirectory() as folder:
        isolate(Path(folder))
        start_run(project := Path(folder, "project"))
        for label, (arguments, payload, status) in CALLS.items():
            call = [GATEWORK, *arguments, "--project", str(project)]
            runs = [
                (seconds([sys.executable, "-c", "pass"]), seconds(call, payload, status))
                for _ in range(ROUNDS)
            ]
            floor, ours = map(median, zip(*runs, strict=True))
            verdicts.append(
                report(label, ours / floor, LIMIT, f"{ours * 1000:.0f} ms against {floor * 1000:.0f} ms")
            )
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(not main())
