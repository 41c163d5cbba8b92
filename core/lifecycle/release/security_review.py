"""The security review of what was built. Its blockers become cards."""

import itertools
import json
from collections.abc import Iterator
from functools import partial

from ....agents.contracts.common import Summary
from ....agents.contracts.release import SECURITY_REVIEWER, SecurityTask, Weakness
from ....validators.bodies import characteristic
from ....validators.schemas import Component, Interface, Requirement
from ....validators.specset import SpecSet
from ....validators.text import count, shorten
from ...cards.briefing import diff_of
from ...cards.card import Card, DodLine
from ...cards.context import BuildContext
from ...cards.gate.verdict import printable
from ...cards.ownership import exactly
from ...engine.files import digest
from ...engine.questions import Choice, Option, Pick
from ...guard.watch import Watch
from ...workspace.repository import Repository
from ...workspace.tools import Toolbox
from ...workspace.worktree import Worktree
from ..view import View
from .added_cards import Build, add_cards
from .records import SecurityReview

_ROUNDS_BEFORE_ASKING = 2
_ACCEPT_THE_RISK = Pick(option=2)
_ANY_WAY_IN = Summary(
    id="entry-points", text="Every other way in: arguments, files, the environment, the network."
)


async def review_security(context: BuildContext, build_waiting_cards: Build) -> SecurityReview:
    """Until the code as it stands has been read, and has no blocker that a person has not accepted."""
    earlier_blockers: list[str] = []
    cards: list[str] = []
    rounds = 0
    for number in itertools.count(1):
        key = f"security-review/{number}"
        review = await context.run.effect(
            key, SecurityReview, partial(_review, context, key, earlier_blockers)
        )
        if review.blockers and (
            rounds < _ROUNDS_BEFORE_ASKING or not await _is_accepted(context, key, review)
        ):
            rounds += 1
            earlier_blockers = [str(blocker) for blocker in review.blockers]
            add = partial(_add_cards_for, context, review.blockers)
            cards += await context.run.effect(f"{key}/cards", list[str], add)
            await build_waiting_cards()
            cards_were_dropped = await _is_current(context, review)
            if not (cards_were_dropped and await _is_accepted(context, f"{key}/dropped", review)):
                continue
        if await _is_current(context, review):
            return review.model_copy(update={"cards": cards, "accepted": bool(review.blockers)})
    raise AssertionError("the count has no end")


async def _review(context: BuildContext, key: str, earlier_blockers: list[str]) -> SecurityReview:
    repository = context.repository
    view = await View.of(repository.project)
    commit = view.commit
    assert commit, "cards have been built"
    task = SecurityTask(
        product=view.history.product,
        boundaries=[*_boundaries(view.spec), _ANY_WAY_IN],
        requirements=_security_requirements(view.spec),
        sensitive=context.team.sensitive,
        diff=await diff_of(repository, await _base_of_the_work(repository, view), commit),
        earlier_blockers=earlier_blockers,
    )
    worktree = Worktree(repository, "security-review")

    async def make_worktree() -> bool:
        await worktree.create(commit)
        return True

    if not context.is_by_hand:
        await context.run.effect(f"{key}/worktree-{_code_digest(view)}", bool, make_worktree)
    box, watch = context.gate.box(worktree.folder, writable=False), Watch(repository.project, worktree.name)
    toolbox = Toolbox(box, ("read", "search", "run"), watch=watch)
    step = f"{key}/{SECURITY_REVIEWER.name}"
    report = await context.run.dispatch(step, SECURITY_REVIEWER, task, toolbox)
    await worktree.discard()
    player = context.run.agents.accepted_calls[step]
    return SecurityReview(
        by="" if context.is_by_hand else player.model or player.backend,
        code=_code_digest(view),
        asked=[*task.boundaries, *task.requirements],
        checked=[
            check.model_copy(update={"evidence": printable(check.evidence)}) for check in report.checked
        ],
        findings=[
            finding.model_copy(update={"problem": printable(finding.problem)}) for finding in report.findings
        ],
    )


async def _base_of_the_work(repository: Repository, view: View) -> str:
    """After a squash the first card's base is gone, and then all the code is read."""
    bases = (evidence.base for card, evidence in view.evidence.items() if card in view.own_cards)
    return await repository.find(next(bases, "")) or await repository.with_files(None, {})


def _security_requirements(spec: SpecSet) -> list[Summary]:
    return [
        Summary(id=requirement.id, text=requirement.meta.description)
        for requirement in spec.live(Requirement, "non_functional")
        if characteristic(requirement.body) == "Security"
    ]


def _boundaries(spec: SpecSet) -> Iterator[Summary]:
    """Each outside party of the design, with the interfaces that it provides or calls."""
    for party in spec.live(Component):
        if party.meta.boundary != "external":
            continue
        sentences = [f"{party.meta.title}.", party.meta.responsibility]
        for interface in spec.live(Interface):
            if interface.meta.provider == party.id or interface.id in party.meta.depends_on:
                operations = "; ".join(operation.summary for operation in interface.meta.operations)
                sentences.append(f"{interface.id} {interface.meta.title}: {operations}")
        yield Summary(id=party.id, text=" ".join(sentences))


async def _add_cards_for(context: BuildContext, blockers: list[Weakness]) -> list[str]:
    view = await View.of(context.repository.project)
    tested = next(
        (evidence.card for evidence in reversed(view.evidence.values()) if evidence.card.named_tests), None
    )
    acceptance = tested.acceptance if tested else []
    cards = [
        Card(
            id="new",
            title=shorten(f"Security: {blocker.shown_by}", 100),
            objective=f"The security review found: {blocker}",
            risk="high",
            files_owned=[exactly(path) for path in blocker.files],
            setup=tested.setup if tested else "",
            acceptance=acceptance,
            dod=[DodLine(id="DoD-1", text=blocker.shown_by, inspect="" if acceptance else "the diff")],
        )
        for blocker in blockers
    ]
    return add_cards(view, cards)


async def _is_accepted(context: BuildContext, key: str, review: SecurityReview) -> bool:
    question = Choice(
        topic="security",
        prompt=f"The security review still has {count(len(review.blockers), 'blocker')}.",
        facts=[("Blocker", str(blocker)) for blocker in review.blockers],
        options=[
            Option(label="Try again to mend them"),
            Option(label="Accept the risk", consequence="The release records it."),
        ],
        needs_person=True,
    )
    return (await context.run.ask(f"{key}/accept", question)).answer == _ACCEPT_THE_RISK


async def _is_current(context: BuildContext, review: SecurityReview) -> bool:
    return review.code == _code_digest(await View.of(context.repository.project))


def _code_digest(view: View) -> str:
    """Without Markdown, so that documenting a release needs no new review."""
    code = {path: blob for path, blob in view.code.items() if not path.endswith(".md")}
    return digest(json.dumps(code))[:16]
