"""One task for one isolated role, in a worktree that is then thrown away."""

from pathlib import Path

from pydantic import BaseModel

from ...agents.contracts.common import Summary
from ...agents.contracts.delegation import BUILDER, DELEGATES, SPECIALIST, Account, Errand
from ...agents.role import Role
from ...validators.schemas import Component, Decision, Interface, Requirement
from ...validators.specset import SpecSet
from ...validators.suggestions import close_to, did_you_mean
from ...validators.text import clean, one_line, shorten
from ..cards.context import BuildContext
from ..cards.gate.sanity import STRAY_FOLDERS
from ..cards.integration import Integration
from ..cards.ownership import owns
from ..cards.records import evidence_in
from ..engine.files import digest, replace
from ..errors import GateworkError
from ..guard.watch import Watch
from ..registry import Registry
from ..registry.briefer import SPECIALIST_CHARACTERS, Briefer
from ..registry.terms import Terms
from ..workspace.tools import Toolbox
from ..workspace.worktree import Worktree
from .events import Delegated

LONGEST_TASK = 8_000
MOST_SPEC_ENTRIES = 20
_LONGEST_ENTRY = 300
_NO_MODEL = (
    "Nothing was done: the offline back end has no model to delegate to. "
    "Use `--backend host` to play the role yourself, or a back end with a model."
)


class _Start(BaseModel):
    errand: Errand
    commit: str
    described: str


class _Work(BaseModel):
    commit: str = ""
    files: list[str] = []


def check_role(project: Path, role: str) -> None:
    _role_named(project, role)


def check_task(task: str) -> None:
    if not 0 < len(task.strip()) <= LONGEST_TASK:
        raise GateworkError(f"a task holds from 1 to {LONGEST_TASK:,} characters")


async def delegate(context: BuildContext, role: str, task: str, folder: Path) -> None:
    check_task(task)
    task = clean(task).strip()
    if context.is_by_hand:
        outcome = Delegated(role=role, task=task, result="not done", summary=_NO_MODEL)
    else:
        outcome = await _carry_out(context, role, task)
    replace(folder / "report.md", outcome.markdown())
    context.run.emit(outcome)


async def _carry_out(context: BuildContext, name: str, task: str) -> Delegated:
    run, repository = context.run, context.repository
    role = _role_named(repository.project, name)
    may_write = role is BUILDER
    worktree = Worktree(repository, f"delegated-{digest(run.id)[:8]}")

    start = await run.effect("delegation/start", _Start, lambda: _start(context, task, may_write))
    await _prepare(context, worktree, start.commit)
    toolbox = _toolbox(context, worktree, may_write)
    account = await run.dispatch(f"delegation/{role.name}", role, start.errand, toolbox)
    work = _Work()
    if may_write:
        work = await run.effect("delegation/work", _Work, lambda: _commit(worktree, start))

    await worktree.remove()
    if work.commit:
        await repository.point(worktree.branch, work.commit)
    else:
        await repository.git("update-ref", "-d", f"refs/heads/{worktree.branch}")
    return Delegated(
        **account.model_dump(),
        role=name,
        task=task,
        base=start.described,
        branch=worktree.branch if work.commit else "",
        files=work.files,
    )


def _role_named(project: Path, name: str) -> Role[Errand, Account]:
    if name in DELEGATES:
        return DELEGATES[name]
    briefer = Briefer(project)
    if not (agent := briefer.registry.agent(name)):
        raise GateworkError(_why_unknown(briefer.registry, name))
    expertise = shorten(agent.text, 2 * SPECIALIST_CHARACTERS)
    return SPECIALIST.with_instructions(
        f"{briefer.own_instructions(SPECIALIST)}\n\n## You are {agent.name}\n\n{expertise}"
    )


def _why_unknown(registry: Registry, name: str) -> str:
    if problem := next((problem for problem in registry.problems if Path(problem.path).stem == name), None):
        return f"the agent {name} was left out: {problem}"
    known = [*DELEGATES, *(item.name for item in registry.select("agent"))]
    choices = f"choose from {', '.join(DELEGATES)}, or one that `gatework list agents` names"
    hint = did_you_mean(close_to(name, known)) or choices
    return f"there is no role '{shorten(one_line(name), 80)}'; {hint}"


async def _start(context: BuildContext, task: str, may_write: bool) -> _Start:
    errand = Errand(
        task=task,
        spec=_nearest_spec(context.spec, task),
        checks=[*filter(None, [context.team.tests]), *context.team.checks],
        hard_stops=context.team.hard_stops,
    )
    commit, described = await _base(context, may_write)
    return _Start(errand=errand, commit=commit, described=described)


async def _base(context: BuildContext, may_write: bool) -> tuple[str, str]:
    """The newest state of the work. A builder's branch must not carry the user's uncommitted changes."""
    repository, integration = context.repository, Integration(context.repository)
    tip = await integration.tip()
    if tip and (await integration.evidence()).keys() - evidence_in(context.spec).keys():
        return tip, f"{integration.branch} ({tip[:8]})"
    head = await repository.commit_of("HEAD")
    if not may_write:
        tree = await repository.snapshot()
        if await repository.changed(head, tree):
            return await repository.commit(tree, [head], "Uncommitted work"), "the working tree"
    return head, f"your last commit ({head[:8]})"


def _nearest_spec(spec: SpecSet, task: str) -> list[Summary]:
    """What the task names by its ID comes first, and then what shares most words with it."""
    details = [
        *((requirement, requirement.meta.description) for requirement in spec.live(Requirement)),
        *((component, component.meta.responsibility) for component in spec.live(Component)),
        *((artifact, "") for artifact in (*spec.live(Interface), *spec.live(Decision))),
    ]
    summaries = [
        Summary(id=artifact.id, text=shorten(one_line(f"{artifact.meta.title}. {detail}"), _LONGEST_ENTRY))
        for artifact, detail in details
    ]
    asked = Terms(task)

    def distance(summary: Summary) -> tuple[bool, int]:
        return not asked.mentions([summary.id]), -len(Terms(summary.text).shared_with(asked))

    return sorted(summaries, key=distance)[:MOST_SPEC_ENTRIES]


async def _prepare(context: BuildContext, worktree: Worktree, commit: str) -> None:
    """A set-up that fails is told of and passed over, since many tasks need nothing installed."""
    if not worktree.exists:
        await worktree.create(commit)
    if context.team.setup and not worktree.stamp.read_text():
        ran = await context.gate.box(worktree.folder).set_up(context.team.setup)
        if not ran.ok:
            context.run.tell("delegation/set-up", f"The set-up command `{context.team.setup}` {ran.ending}.")
        worktree.stamp.write_text(ran.ending)


def _toolbox(context: BuildContext, worktree: Worktree, may_write: bool) -> Toolbox:
    tools = ["read", "search", "run"]
    if may_write:
        tools += ["edit", "write", "set_up"] if context.team.setup else ["edit", "write"]
    box = context.gate.box(worktree.folder, writable=may_write)
    return Toolbox(
        box, tools, context.team.setup, _objection, Watch(context.repository.project, worktree.name)
    )


def _objection(path: str) -> str | None:
    return None if owns(["**"], path) else f"{path} is not yours to change"


async def _commit(worktree: Worktree, start: _Start) -> _Work:
    """An agent with tools of its own could have changed the spec, and that is left out."""
    repository = worktree.repository
    tree = await repository.tree_of(worktree.folder, start.commit, STRAY_FOLDERS)
    changed = await repository.changed(start.commit, tree)
    files = [path for path in changed if not _objection(path)]
    if not files:
        return _Work()
    original = await repository.files(start.commit)
    restored = {path: original.get(path) for path in changed if _objection(path)}
    tree = await repository.with_files(tree, restored)
    message = f"{shorten(one_line(start.errand.task), 72)}\n\nDelegated to a builder. No gate has judged it."
    return _Work(commit=await repository.commit(tree, [start.commit], message), files=[*map(clean, files)])
