"""What the benchmarks share: an environment with no credential or settings in it, and the verdict."""

import os
import sys
from pathlib import Path

REPOSITORY = Path(__file__).parents[1]
GATEWORK = str(Path(sys.executable).with_name("gatework"))


def isolate(home: Path) -> None:
    for name in list(os.environ):
        if (
            name.upper().startswith(("ANTHROPIC_", "CLAUDE", "XDG_", "PYTHONDONTWRITEBYTECODE"))
            or "PROXY" in name.upper()
        ):
            del os.environ[name]
    os.environ["HOME"] = str(home)


def report(what: str, measured: float, limit: float, detail: str) -> bool:
    print(f"{what:<26}{measured:>8.2f}  limit {limit:<5g}{'ok  ' if measured <= limit else 'OVER'}  {detail}")
    return measured <= limit
