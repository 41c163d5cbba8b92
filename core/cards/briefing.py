"""What the roles are told: the card, the spec behind it, the project's expectations, and the diff."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from ...agents.contracts.cards import Assignment, Extra, Line
from ...agents.contracts.interview import Excerpt
from ...validators.kinds import ROOT
from ...validators.specset import SpecSet
from ...validators.team import TeamSettings
from ..settings import Settings
from ..workspace.process import run
from ..workspace.repository import Repository
from .card import Card, DodLine
from .gate.verdict import printable
from .summaries import spec_behind

LONGEST_DIFF = 80_000
LONGEST_NOTES = 12_000
UNGATHERED = "This could not be gathered: "
# The exit statuses of a shell that could not start the command.
_COULD_NOT_RUN = (126, 127)


def assignment(
    card: Card, spec: SpecSet, team: TeamSettings, project: Path, steering: Sequence[str]
) -> Assignment:
    return Assignment(
        **card.model_dump(include=Assignment.model_fields.keys() - {"dod"}),
        dod=[
            Line(**line.model_dump(include=set(Line.model_fields)), other_proof=_other_proof(line))
            for line in card.dod
        ],
        spec=spec_behind(spec, card),
        project_notes=_notes(project),
        hard_stops=team.hard_stops,
        steering=list(steering),
    )


async def diff_of(repository: Repository, old: str, new: str) -> str:
    """Without the spec and the evidence."""
    of_the_spec = rf"^diff --git a/{re.escape(ROOT)}/.*?(?=^diff --git |\Z)"
    diff = printable(re.sub(of_the_spec, "", await repository.diff(old, new), flags=re.MULTILINE | re.DOTALL))
    if len(diff) > LONGEST_DIFF:
        return f"{diff[:LONGEST_DIFF]}\n[cut here; read the rest in the files]"
    return diff


async def extra_checks(team: TeamSettings, settings: Settings, role: str, folder: Path) -> list[Extra]:
    """A source runs with the user's own rights, so its command comes from personal settings alone."""
    extras: list[Extra] = []
    for number, check in enumerate(team.extra_checks, 1):
        if check.by != role:
            continue
        evidence = ""
        if command := settings.commands.get(check.source):
            ran = await run(["/bin/sh", "-c", command], folder, os.environ, team.timeout)
            is_gathered = not ran.cut and ran.status not in _COULD_NOT_RUN
            evidence = f"{'' if is_gathered else UNGATHERED}{check.source} {ran.ending}\n{ran.excerpt()}"
        elif check.source:
            evidence = f"{UNGATHERED}personal settings have no command '{check.source}'"
        extras.append(Extra(id=f"X{number}", what=check.what, evidence=evidence))
    return extras


def _other_proof(line: DodLine) -> str:
    proofs = {"command": line.command, "links": ", ".join(line.links), "inspection": line.inspect}
    return "" if line.is_for_tests else "; ".join(f"{kind}: {what}" for kind, what in proofs.items() if what)


def _notes(project: Path) -> list[Excerpt]:
    """From the user's checkout, where no card can have changed them."""
    places = {(project / name).resolve(): name for name in ("CLAUDE.md", "AGENTS.md")}
    return [
        Excerpt(
            path=name, text=printable(place.read_text(encoding="utf-8", errors="replace")[:LONGEST_NOTES])
        )
        for place, name in places.items()
        if place.is_file() and place.is_relative_to(project)
    ]
