"""How far a project has come."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..core.cards.records import CARDS
from ..core.errors import GateworkError
from ..core.lifecycle.approvals import RELEASE, Approval
from ..core.living.adoption.reading import code_among
from ..core.living.doubts import Doubt
from ..core.reports import ProjectStatus
from ..core.workbench import Workbench
from ..core.workspace.git import git, is_repository
from ..validators.kinds import ROOT, STAGES


def has_spec(project: Path) -> bool:
    return any((project / ROOT / stage).is_dir() for stage in STAGES)


def count_cards(project: Path) -> int:
    return len(list((project / CARDS).glob("*.yaml")))


async def is_adoptable(project: Path) -> bool:
    """Only what git tracks is counted: the folder could be a whole home, and nobody has asked yet."""
    if not (project.is_dir() and await is_repository(project)):
        return False
    return bool(code_among((await git(project, "ls-files", "-z")).split("\0")))


def count_in_doubt(doubts: Iterable[Doubt]) -> int:
    return sum(doubt.kind != "baseline" for doubt in doubts)


async def release_approval(workbench: Workbench) -> Approval | None:
    return next((approval for approval in await workbench.approvals() if approval.artifact == RELEASE), None)


def is_signed(release: Approval | None) -> bool:
    return release is not None and release.state in ("approved", "unattended")


def awaits_signature(release: Approval | None) -> bool:
    return release is not None and release.state == "waiting"


async def finished_stages(workbench: Workbench, status: ProjectStatus) -> list[str]:
    finished: list[str] = [summary.stage for summary in status.stages]
    # The board is the place that says why cards cannot be read.
    with suppress(GateworkError):
        if count_cards(workbench.project):
            if all(card.status == "done" for card in (await workbench.cards()).cards):
                finished.append("cards")
            if is_signed(await release_approval(workbench)):
                finished.append("release")
    return finished
