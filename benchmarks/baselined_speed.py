"""`check` and `impact` on a signed set, against only loading its front matter and its sidecars."""

import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from gatework.core.living.baseline_update import sealed
from gatework.core.sdlc.records import Sidecar, Source
from gatework.core.sdlc.store import read_set
from gatework.validators.schemas import Requirement
from gatework.validators.specset import SpecSet

from .check_speed import FLOOR, add_derived_files, cost
from .common import GATEWORK, isolate, report
from .large_set import write_set

WITH_SIDECARS = f"""{FLOOR}
for path in pathlib.Path(sys.argv[1], ".sdlc/gatework/sidecars").iterdir():
    yaml.load(path.read_text(encoding="utf-8"), yaml.CSafeLoader)
"""
REQUIREMENTS, ROUNDS = 2_000, 7


def add_baseline(project: Path) -> None:
    """Each requirement quotes a brief, as in a set that the stages wrote."""
    spec = read_set(project).parsed()
    quoting = (
        Sidecar(id=one.id, sources=[Source(quote=one.meta.description, brief="brief.md", lines=str(line))])
        for line, one in enumerate(spec.of(Requirement), 1)
    )
    spec = SpecSet({**spec.files, **{Sidecar.path(one.id): one.text() for one in quoting}})
    (project / Sidecar.path("")).parent.mkdir(parents=True)
    for path, text in sealed(spec, spec, spec.ids).items():
        (project / path).write_text(text or "", encoding="utf-8")


def main() -> bool:
    with TemporaryDirectory() as folder:
        isolate(project := Path(folder))
        write_set(project, REQUIREMENTS)
        add_derived_files(project)
        add_baseline(project)
        commands = (
            (sys.executable, "-c", WITH_SIDECARS, folder),
            (GATEWORK, "check", "--strict", "--project", folder),
            # Every other artifact rests on this one.
            (GATEWORK, "impact", "FR-001", "--project", folder),
        )
        rounds = [[cost(*command)[0] for command in commands] for _ in range(ROUNDS)]
    floor, check, impact = map(median, zip(*rounds, strict=True))
    verdicts = (
        report("check, baselined", check / floor, 3, f"{check:.2f} s against {floor:.2f} s"),
        report("impact against check", impact / check, 1, f"{impact:.2f} s against {check:.2f} s"),
    )
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(not main())
