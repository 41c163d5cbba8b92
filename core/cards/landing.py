"""Brings the integration branch home to the user's own. Nothing is pushed."""

from pathlib import Path

from pydantic import BaseModel

from ...validators.kinds import ROOT
from ...validators.text import first_few
from ..errors import GateworkError
from ..rstack.checkpoints import take_checkpoint
from ..rstack.runs import RunFolder
from ..sdlc.store import read_set
from ..workspace.repository import Repository
from ..workspace.worktree import Worktree
from .gate.verdict import Verdict
from .integration import Integration
from .progress import Ledger
from .records import cards_in, evidence_in
from .verifying import verify_tree

_NOTHING_TO_LAND = "there is no finished card to land; run `gatework build`"
_UNDER_WAY = ("MERGE_HEAD", "rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD")


class Landing(BaseModel):
    """What `land` would do: move `branch` to `commit`, on which `verdict` was reached."""

    branch: str
    commit: str
    cards: list[str]
    unbuilt: list[str]
    files: list[str]
    verdict: Verdict

    @property
    def objections(self) -> list[str]:
        """A feature may land in part, so cards still to build are no objection."""
        return [failure for failure in self.verdict.summaries("fail") if not failure.startswith("coverage")]


async def propose(project: Path, sandbox: bool) -> Landing:
    repository, live = await Repository.of(project), read_set(project).parsed()
    integration = Integration(repository)
    tip = await _synced_tip(integration)
    spec = await integration.spec_at(tip)
    proved, landed = evidence_in(spec), evidence_in(live)
    if not (cards := [card_id for card_id in proved if card_id not in landed]):
        raise GateworkError(_NOTHING_TO_LAND)
    files = await _files_at_stake(integration, tip)
    return Landing(
        branch=await _branch(repository),
        commit=tip,
        cards=cards,
        unbuilt=[card_id for card_id in cards_in(live) if card_id not in proved],
        files=[path for path in files if not path.startswith(f"{ROOT}/")],
        verdict=await verify_tree(repository, tip, integration.branch, live, spec, sandbox),
    )


async def land(project: Path, landing: Landing) -> None:
    repository = await Repository.of(project)
    integration = Integration(repository)
    if landing.objections:
        raise GateworkError(f"the merged work does not hold, and is not landed: {landing.objections[0]}")
    if await _synced_tip(integration) != landing.commit or await _branch(repository) != landing.branch:
        raise GateworkError("the project has changed since that was verified; land again")
    await _files_at_stake(integration, landing.commit)
    # The start commit holds .sdlc as it is on disk, so after this git may update those files too.
    start = await integration.start()
    await repository.git("update-ref", "-m", "gatework: add the spec", "HEAD", start)
    await repository.git("reset", "--quiet", start, "--", f":(literal){repository.prefix}{ROOT}")
    await repository.git(
        "merge", "--ff-only", "--no-overwrite-ignore", "--no-autostash", "--quiet", landing.commit
    )
    await integration.put_at("", "")
    for card_id in landing.cards:
        Ledger(project).forget(card_id)
        await repository.git("update-ref", "-d", f"refs/heads/{Worktree(repository, card_id).branch}")
    if folder := RunFolder.current(project):
        await take_checkpoint(project, folder, "landed")


async def _synced_tip(integration: Integration) -> str:
    repository = integration.repository
    if await integration.tip() is None:
        raise GateworkError(_NOTHING_TO_LAND)
    if any((repository.git_dir / name).exists() for name in _UNDER_WAY):
        raise GateworkError("a merge or rebase is under way in your checkout; finish it first")
    await _branch(repository)
    return await integration.sync()


async def _branch(repository: Repository) -> str:
    if branch := await repository.git("symbolic-ref", "--quiet", "--short", "HEAD", tolerate=1):
        return branch
    raise GateworkError("your checkout is on no branch; switch to the one that should get the work")


async def _files_at_stake(integration: Integration, tip: str) -> list[str]:
    repository = integration.repository
    files = await repository.changed(await integration.start(), tip)
    status = await repository.git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    dirty = {repository.relative(row[3:]) for row in status.split("\0") if row}
    if in_the_way := [path for path in files if path in dirty and not path.startswith(f"{ROOT}/")]:
        raise GateworkError(
            f"you have uncommitted work in {first_few(in_the_way, 5)}; commit or stash it first"
        )
    return files
