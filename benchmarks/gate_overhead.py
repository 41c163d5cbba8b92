"""The whole process of `gatework gate` on a repository of 5,000 files, less the time that its test runs take.

The gate's own figure for those includes starting the sandbox, so it is not used. The same runs are timed
again with no gate and no sandbox: the pinned commit's beside the head's, then one more for the canaries.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from .common import GATEWORK, isolate, report

FILES, CHANGED, ROUNDS, LIMIT = 5_000, 10, 9, 1.0
TESTS = "python -m pytest -q"
CARD = f"""
id: C1
title: Slugify titles
files_owned: ["src/**"]
pinned_tests: [tests/test_slug.py]
acceptance: ["{TESTS}"]
dod:
  - {{id: DoD-1, text: Spaces become hyphens, tests: ["tests/test_slug.py::test_spaces"]}}
"""
PINNED = {
    "pytest.ini": "[pytest]\npythonpath = src\ntestpaths = tests\naddopts = --disable-plugin-autoload\n",
    "src/slug.py": "def slugify(title):\n    raise NotImplementedError\n",
    "tests/test_slug.py": "from slug import slugify\n\n\ndef test_spaces():\n    assert slugify('a b') == 'a-b'\n",
}


def modules(count: int, functions: int) -> dict[str, str]:
    """No two are alike, and there are 25 to a folder."""
    return {
        f"src/part_{number // 25}/module_{number}.py": "".join(
            f"def scale_{number}_{step}(amount):\n    return amount * {step} + {number}\n\n\n"
            for step in range(functions)
        )
        for number in range(count)
    }


def write(project: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text, encoding="utf-8")


def git(project: Path, *arguments: str) -> None:
    settings = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid", "-c", "gc.auto=0")
    subprocess.run(["git", *settings, *arguments], cwd=project, check=True, stdout=subprocess.DEVNULL)


def bare_runs(project: Path) -> float:
    env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1", "PYTEST_ADDOPTS": f"--junitxml={os.devnull}"}
    began = time.perf_counter()
    for at_once in (2, 1):
        runs = [
            subprocess.Popen(TESTS.split(), cwd=project, env=env, stdout=subprocess.DEVNULL)
            for _ in range(at_once)
        ]
        if {run.wait() for run in runs} != {0}:
            raise SystemExit("the tests failed")
    return time.perf_counter() - began


def gate_run(project: Path, *options: str) -> float:
    command = [GATEWORK, "gate", "../card.yaml", "--pinned", "pinned", "--json", *options]
    began = time.perf_counter()
    done = subprocess.run(command, cwd=project, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - began
    if json.loads(done.stdout).get("verdict") != "pass":
        raise SystemExit(f"the gate did not pass:\n{done.stdout}")
    return seconds


def measure(label: str, project: Path, *options: str) -> bool:
    rounds = [(gate_run(project, *options), bare_runs(project)) for _ in range(ROUNDS)]
    whole, tests = map(median, zip(*rounds, strict=True))
    overhead = median(whole - tests for whole, tests in rounds)
    return report(label, overhead, LIMIT, f"{whole:.2f} s in all, {tests:.2f} s in test runs")


def main() -> bool:
    with TemporaryDirectory() as folder:
        isolate(Path(folder, "home"))
        os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        project = Path(folder, "project")
        write(project, PINNED | modules(FILES - len(PINNED), functions=30) | {"../card.yaml": CARD})
        git(project, "init", "--quiet")
        git(project, "add", "--all")
        git(project, "commit", "--message", "Pin the tests")
        git(project, "tag", "pinned")
        git(project, "gc", "--quiet")
        done = {"src/slug.py": "def slugify(title):\n    return '-'.join(title.split())\n"}
        write(project, done | modules(CHANGED - 1, functions=35))
        verdicts = [measure("gate, working tree", project)]
        git(project, "commit", "--all", "--message", "Slugify titles")
        verdicts.append(measure("gate, --head", project, "--head", "HEAD"))
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(not main())
