"""How far a project has come, for the top bar."""

from contextlib import suppress
from pathlib import Path

from ..core.cards.records import CARDS
from ..core.errors import GateworkError
from ..core.lifecycle.approvals import RELEASE, Approval
from ..core.reports import ProjectStatus
from ..core.workbench import Workbench


def card_files(project: Path) -> int:
    return len(list((project / CARDS).glob("*.yaml")))


async def release_approval(workbench: Workbench) -> Approval | None:
    return next((one for one in await workbench.approvals() if one.artifact == RELEASE), None)


def is_signed(release: Approval | None) -> bool:
    return release is not None and release.state in ("approved", "unattended")


async def finished_stages(workbench: Workbench, status: ProjectStatus) -> list[str]:
    finished: list[str] = [one.stage for one in status.stages]
    # The board is the place that says why cards cannot be read.
    with suppress(GateworkError):
        if card_files(workbench.project):
            finished += ["cards"] * all(one.status == "done" for one in (await workbench.cards()).cards)
            finished += ["release"] * is_signed(await release_approval(workbench))
    return finished
