"""The pipelines that a run of cards follows."""

from ...validators.kinds import ROOT
from ...validators.team import TEAM_SETTINGS
from ...validators.text import count
from ..engine.questions import Choice, Option, Pick
from ..engine.run import Run
from ..lifecycle.definition_of_ready import require_ready
from ..rstack.runs import RunFolder
from ..sdlc.store import read_set
from ..settings import Settings
from ..workspace.consent import NoSandbox, sandbox_or_consent
from ..workspace.repository import Repository
from ..workspace.sandbox import why_no_sandbox
from ..workspace.worktree import Worktree
from .context import BuildContext
from .gate.judge import Gate
from .integration import Integration
from .planning import plan
from .progress import Ledger
from .records import evidence_in
from .scheduler import Scheduler
from .team import team_settings


async def build(
    run: Run, folder: RunFolder, repository: Repository, settings: Settings, sandbox: bool
) -> BuildContext:
    await plan(run, repository, settings, folder.options.leg, only_if_needed=True)
    context = await open_context(run, folder, repository, settings, sandbox)
    await require_ready(run, repository.project, "build")
    await catch_up(context)
    await Scheduler(context, folder.options.cards).run()
    return context


async def open_context(
    run: Run, folder: RunFolder, repository: Repository, settings: Settings, sandbox: bool
) -> BuildContext:
    spec = read_set(repository.project).parsed()
    team = team_settings(spec.text(TEAM_SETTINGS))
    gate = Gate(repository, await sandbox_for(run, repository, sandbox), team.timeout, team.setup, team.tests)
    return BuildContext(run, gate, spec, team, settings, folder)


async def catch_up(context: BuildContext) -> None:
    """Brings the integration branch up to date. A card whose merge is no longer on it is merged again."""
    repository, ledger = context.repository, Ledger(context.repository.project)
    integration = Integration(repository)
    await integration.sync()
    context.merged = {*await integration.evidence(), *evidence_in(context.spec)}
    for card_id, progress in ledger.all().items():
        if progress.stage == "done" and card_id not in context.merged:
            progress.go("merge")
            ledger.save(progress)
    not_ours = (f":(exclude,literal){repository.prefix}{folder}" for folder in (ROOT, ".rstack"))
    if dirty := await repository.git("status", "--porcelain", "--", f"./{repository.prefix}", *not_ours):
        paths = count(len(dirty.split("\n")), "uncommitted path")
        context.run.tell("uncommitted", f"Cards are built on your last commit, without your {paths}.")


async def sandbox_for(run: Run, repository: Repository, wanted: bool) -> str:
    try:
        return sandbox_or_consent(wanted)
    except NoSandbox:
        return await _consent(run, repository)


async def _consent(run: Run, repository: Repository) -> str:
    question = Choice(
        topic="sandbox",
        prompt=f"There is no sandbox: {why_no_sandbox()}. Go on without one?",
        why="Agents' commands and the tests would run with your own rights: your files, keys and network.",
        # This binds the answer to one machine, so that a cloned run cannot bring its own consent.
        facts=[("They would run in", str(Worktree(repository, "C1").folder.parent))],
        options=[
            Option(label="Stop"),
            Option(label="Go on with no sandbox", consequence="The evidence records it."),
        ],
        needs_person=True,
    )
    if (await run.ask("sandbox", question)).answer == Pick(option=1):
        run.stop_at("sandbox", "there is no sandbox; install bubblewrap")
    return f"none, with a person's consent: {why_no_sandbox()}"
