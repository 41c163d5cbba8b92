"""The whole process of `gatework spec BRIEF --backend offline --yes`, for each brief given."""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from .common import GATEWORK, REPOSITORY, isolate, report


def measure(brief: Path) -> bool:
    with TemporaryDirectory() as folder:
        isolate(Path(folder))
        command = [GATEWORK, "spec", brief, "--backend", "offline", "--yes", "--project", folder]
        began = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        return report("offline run, seconds", time.perf_counter() - began, 5, brief.name)


if __name__ == "__main__":
    verdicts = [measure(Path(brief)) for brief in sys.argv[1:] or [REPOSITORY / "examples/library-loans.md"]]
    sys.exit(not all(verdicts))
