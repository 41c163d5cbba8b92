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
from ..cards.gate.sanity import STRAY_FOLDERS
from ..cards.integration import Integration
from ..cards.job import Site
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
DIGEST_ENTRIES = 20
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
    _cast(project, role)


def check_task(task: str) -> None:
    if not 0 < len(task.strip()) <= LONGEST_TASK:
        raise GateworkError(f"a task holds from 1 to {LONGEST_TASK:,} characters")


async def delegate(site: Site, role: str, task: str, folder: Path) -> None:
    check_task(task)
    task = clean(task).strip()
    if site.is_by_hand:
        told = Delegated(role=role, task=task, result="not done", summary=_NO_MODEL)
    else:
        told = await _carry_out(site, role, task)
    replace(folder / "report.md", told.markdown())
    site.run.emit(told)


async def _carry_out(site: Site, name: str, task: str) -> Delegated:
    run, repository = site.run, site.repository
    role = _cast(repository.project, name)
    may_write = role is BUILDER
    worktree = Worktree(repository, f"delegated-{digest(run.id)[:8]}")

    start = await run.effect("delegation/start", _Start, lambda: _start(site, task, may_write))
    await _prepare(site, worktree, start.commit)
    account = await run.dispatch(
        f"delegation/{role.name}", role, start.errand, _tools(site, worktree, may_write)
    )
    work = (
        await run.effect("delegation/work", _Work, lambda: _commit(worktree, start)) if may_write else _Work()
    )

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
        branch=work.commit and worktree.branch,
        files=work.files,
    )


def _cast(project: Path, name: str) -> Role[Errand, Account]:
    if name in DELEGATES:
        return DELEGATES[name]
    briefer = Briefer(project)
    if not (agent := briefer.registry.agent(name)):
        raise GateworkError(_why_not(briefer.registry, name))
    expertise = shorten(agent.text, 2 * SPECIALIST_CHARACTERS)
    return SPECIALIST.told(
        f"{briefer.own_instructions(SPECIALIST)}\n\n## You are {agent.name}\n\n{expertise}"
    )


def _why_not(registry: Registry, name: str) -> str:
    if problem := next((one for one in registry.problems if Path(one.path).stem == name), None):
        return f"the agent {name} was left out: {problem}"
    known = [*DELEGATES, *(item.name for item in registry.select("agent"))]
    choices = f"choose from {', '.join(DELEGATES)}, or one that `gatework list agents` names"
    return (
        f"there is no role '{shorten(one_line(name), 80)}'; {did_you_mean(close_to(name, known)) or choices}"
    )


async def _start(site: Site, task: str, may_write: bool) -> _Start:
    errand = Errand(
        task=task,
        spec=_digest(site.spec, task),
        checks=[*filter(None, [site.team.tests]), *site.team.checks],
        hard_stops=site.team.hard_stops,
    )
    commit, described = await _base(site, may_write)
    return _Start(errand=errand, commit=commit, described=described)


async def _base(site: Site, may_write: bool) -> tuple[str, str]:
    """The newest state of the work. A builder's branch must not carry the user's uncommitted changes."""
    repository, integration = site.repository, Integration(site.repository)
    tip = await integration.tip()
    if tip and evidence_in(await integration.spec_at(tip)).keys() - evidence_in(site.spec).keys():
        return tip, f"{integration.branch} ({tip[:8]})"
    head = await repository.commit_of("HEAD")
    if not may_write and await repository.changed(head, tree := await repository.snapshot()):
        return await repository.commit(tree, [head], "Uncommitted work"), "the working tree"
    return head, f"your last commit ({head[:8]})"


def _digest(spec: SpecSet, task: str) -> list[Summary]:
    """What the task names by its ID comes first, and then what shares most words with it."""
    entries = [
        *((one, one.meta.description) for one in spec.live(Requirement)),
        *((one, one.meta.responsibility) for one in spec.live(Component)),
        *((one, "") for one in (*spec.live(Interface), *spec.live(Decision))),
    ]
    summaries = [
        Summary(id=one.id, text=shorten(one_line(f"{one.meta.title}. {more}"), 300)) for one, more in entries
    ]
    asked = Terms(task)
    summaries.sort(key=lambda one: (not asked.mentions([one.id]), -len(Terms(one.text).shared_with(asked))))
    return summaries[:DIGEST_ENTRIES]


async def _prepare(site: Site, worktree: Worktree, commit: str) -> None:
    """A set-up that fails is told of and passed over, since many tasks need nothing installed."""
    if not worktree.exists:
        await worktree.create(commit)
    if site.team.setup and not worktree.stamp.read_text():
        ran = await site.gate.box(worktree.folder).set_up(site.team.setup)
        if not ran.ok:
            site.run.tell("delegation/set-up", f"The set-up command `{site.team.setup}` {ran.ending}.")
        worktree.stamp.write_text(ran.ending)


def _tools(site: Site, worktree: Worktree, may_write: bool) -> Toolbox:
    tools = ["read", "search", "run"]
    if may_write:
        tools += ["edit", "write", *["set_up"] * bool(site.team.setup)]
    box = site.gate.box(worktree.folder, writable=may_write)
    return Toolbox(box, tools, site.team.setup, _objection, Watch(site.repository.project, worktree.name))


def _objection(path: str) -> str | None:
    return None if owns(["**"], path) else f"{path} is not yours to change"


async def _commit(worktree: Worktree, start: _Start) -> _Work:
    """An agent with tools of its own could have changed the spec, and that is left out."""
    repository = worktree.repository
    tree = await repository.tree_of(worktree.folder, start.commit, STRAY_FOLDERS)
    changed, had = await repository.changed(start.commit, tree), await repository.files(start.commit)
    if not (files := [path for path in changed if not _objection(path)]):
        return _Work()
    tree = await repository.with_files(tree, {path: had.get(path) for path in changed if _objection(path)})
    message = f"{shorten(one_line(start.errand.task), 72)}\n\nDelegated to a builder. No gate has judged it."
    return _Work(commit=await repository.commit(tree, [start.commit], message), files=[*map(clean, files)])
