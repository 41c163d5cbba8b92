"""The whole process of `gatework check`, against only reading the same files and loading their front matter."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from gatework.core.sdlc import derived
from gatework.core.sdlc.index import index, index_path
from gatework.core.sdlc.store import read_set
from gatework.validators.companions import DEFINITION_OF_DONE
from gatework.validators.kinds import STAGES

from .common import GATEWORK, isolate, report
from .large_set import write_set

FLOOR = """
import pathlib, sys, yaml
for path in pathlib.Path(sys.argv[1], ".sdlc").rglob("*.md"):
    opening, found, _ = path.read_text(encoding="utf-8").partition("\\n---\\n")
    if found and opening.startswith("---\\n"):
        yaml.load(opening[4:], yaml.CSafeLoader)
"""
# Requirements, the limit as a multiple of the floor, and how many times to run.
SIZES = ((20, 6, 15), (2_000, 3, 5), (20_000, 3, 3))


def cost(*command: str) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        raise SystemExit(f"{command[:2]} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def measure(label: str, project: Path, limit: float, rounds: int) -> tuple[bool, float, float]:
    check = (GATEWORK, "check", "--strict", "--project", str(project))
    runs = [(cost(sys.executable, "-c", FLOOR, str(project))[0], *cost(*check)) for _ in range(rounds)]
    floor, seconds, megabytes = map(median, zip(*runs, strict=True))
    return report(label, seconds / floor, limit, f"{seconds:.2f} s against {floor:.2f} s"), seconds, megabytes


def add_derived_files(project: Path) -> None:
    spec = read_set(project).parsed()
    (project / DEFINITION_OF_DONE).write_text(derived.new_definition(spec, ""), encoding="utf-8")
    for stage in STAGES:
        (project / index_path(stage)).write_text(index(spec, stage, {}), encoding="utf-8")


def main() -> bool:
    with TemporaryDirectory() as folder:
        isolate(Path(folder))
        results: dict[int, tuple[bool, float, float]] = {}
        for size, limit, rounds in SIZES:
            write_set(Path(folder, str(size)), size)
            results[size] = measure(f"check, {size:,}", Path(folder, str(size)), limit, rounds)
        verdicts = [passed for passed, *_ in results.values()]
        verdicts.append(
            report("growth, 2,000 to 20,000", results[20_000][1] / results[2_000][1], 12, "10 is linear")
        )
        verdicts.append(report("peak MB at 2,000", results[2_000][2], 250, ""))
        for size, limit, rounds in SIZES[:2]:
            add_derived_files(Path(folder, str(size)))
            verdicts.append(measure(f"with indexes, {size:,}", Path(folder, str(size)), limit, rounds)[0])
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(not main())
