"""Files of one JSON object a line, which several processes append to."""

import json
import os
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

FORMAT = 1


def now() -> str:
    """Importing datetime for this would add a few percent to each call of the guard."""
    seconds, nanoseconds = divmod(time.time_ns(), 10**9)
    return f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(seconds))}.{nanoseconds // 10**6:03}Z"


def append(path: Path, entry: Mapping[str, object], *, sync: bool = False) -> None:
    """One write, so that lines never interleave. A torn last line is closed first, and costs only itself."""
    with path.open("a+b", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - 1, 0))
        opening = b"\n" if size and file.read(1) != b"\n" else b""
        file.write(opening + json.dumps(entry).encode() + b"\n")
        if sync:
            os.fsync(file.fileno())


def entries(path: Path) -> Iterator[dict[str, Any]]:
    """Skips what cannot be parsed."""
    if path.exists():
        yield from filter(None, map(as_object, path.read_bytes().splitlines()))


def as_object(text: bytes) -> dict[str, Any]:
    """Empty unless the text is a JSON object."""
    try:
        value: Any = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return value if type(value) is dict else {}  # pyright: ignore[reportUnknownVariableType]
