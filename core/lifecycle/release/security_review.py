"""The security review of what was built. Its blockers become cards."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import count as counting

from ....agents.contracts.common import Summary
from ....agents.contracts.release import SECURITY_REVIEWER, SecurityTask, Weakness
from ....validators.bodies import characteristic
from ....validators.schemas import Component, Interface, Requirement
from ....validators.specset import SpecSet
from ....validators.text import count, shorten
from ...cards.briefing import diff_of
from ...cards.card import Card, DodLine
from ...cards.gate.verdict import printable
from ...cards.job import Site
from ...cards.ownership import exactly
from ...engine.files import digest
from ...engine.questions import Choice, Option, Pick
from ...guard.watch import Watch
from ...workspace.tools import Toolbox
from ...workspace.worktree import Worktree
from ..view import View
from .added_cards import Build, add_cards
from .records import SecurityReview

ROUNDS = 2
_ANY_WAY_IN = Summary(
    id="entry-points", text="Every other way in: arguments, files, the environment, the network."
)


async def review_security(site: Site, build: Build) -> SecurityReview:
    """Until the code as it stands has been read, and has no blocker that a person has not accepted."""
    run, earlier, cards, rounds = site.run, list[str](), list[str](), 0
    for number in counting(1):
        key = f"security-review/{number}"
        review = await run.effect(key, SecurityReview, partial(_review, site, key, earlier))
        if review.blockers and (rounds < ROUNDS or not await _is_accepted(site, key, review)):
            rounds, earlier = rounds + 1, [str(one) for one in review.blockers]
            cards += await run.effect(f"{key}/cards", list[str], partial(_add_cards, site, review.blockers))
            await build()
            # If the code is as it was, the person has dropped those cards.
            if review.code != _code(await View.of(site.repository.project)):
                continue
            if not await _is_accepted(site, f"{key}/dropped", review):
                continue
        if review.code == _code(await View.of(site.repository.project)):
            return review.model_copy(update={"cards": cards, "accepted": bool(review.blockers)})
    raise AssertionError("the count has no end")


async def _review(site: Site, key: str, earlier: list[str]) -> SecurityReview:
    view, repository = await View.of(site.repository.project), site.repository
    assert view.commit, "cards have been built"
    bases = (view.evidence[one].base for one in view.evidence if one in view.own_cards)
    # After a squash the first card's base is gone, and then all the code is read.
    base = await repository.find(next(bases, "")) or await repository.with_files(None, {})
    task = SecurityTask(
        product=view.history.product,
        boundaries=[*_boundaries(view.spec), _ANY_WAY_IN],
        requirements=[
            Summary(id=one.id, text=one.meta.description)
            for one in view.spec.live(Requirement, "non_functional")
            if characteristic(one.body) == "Security"
        ],
        sensitive=site.team.sensitive,
        diff=await diff_of(repository, base, view.commit),
        earlier_blockers=earlier,
    )
    worktree = Worktree(repository, "security-review")

    async def make_worktree() -> bool:
        await worktree.create(view.commit or "")
        return True

    if not site.is_by_hand:
        await site.run.effect(f"{key}/worktree-{_code(view)}", bool, make_worktree)
    box, watch = site.gate.box(worktree.folder, writable=False), Watch(repository.project, worktree.name)
    toolbox = Toolbox(box, ("read", "search", "run"), watch=watch)
    step = f"{key}/{SECURITY_REVIEWER.name}"
    report = await site.run.dispatch(step, SECURITY_REVIEWER, task, toolbox)
    await worktree.discard()
    player = site.run.agents.players[step]
    return SecurityReview(
        by="" if site.is_by_hand else player.model or player.backend,
        code=_code(view),
        asked=[*task.boundaries, *task.requirements],
        checked=[one.model_copy(update={"evidence": printable(one.evidence)}) for one in report.checked],
        findings=[one.model_copy(update={"problem": printable(one.problem)}) for one in report.findings],
    )


def _boundaries(spec: SpecSet) -> Iterator[Summary]:
    """Each outside party of the design, with the interfaces that it provides or calls."""
    for party in (one for one in spec.live(Component) if one.meta.boundary == "external"):
        crossing = (
            f"{one.id} {one.meta.title}: {'; '.join(operation.summary for operation in one.meta.operations)}"
            for one in spec.live(Interface)
            if one.meta.provider == party.id or one.id in party.meta.depends_on
        )
        yield Summary(
            id=party.id, text=" ".join([f"{party.meta.title}.", party.meta.responsibility, *crossing])
        )


async def _add_cards(site: Site, blockers: list[Weakness]) -> list[str]:
    view = await View.of(site.repository.project)
    tested = next((one.card for one in reversed(view.evidence.values()) if one.card.named_tests), None)
    acceptance = tested.acceptance if tested else []
    cards = (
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
    )
    return add_cards(view, list(cards))


async def _is_accepted(site: Site, key: str, review: SecurityReview) -> bool:
    question = Choice(
        topic="security",
        prompt=f"The security review still has {count(len(review.blockers), 'blocker')}.",
        facts=[("Blocker", str(one)) for one in review.blockers],
        options=[
            Option(label="Try again to mend them"),
            Option(label="Accept the risk", consequence="The release records it."),
        ],
        needs_person=True,
    )
    return (await site.run.ask(f"{key}/accept", question)).answer == Pick(option=2)


def _code(view: View) -> str:
    return digest(json.dumps({path: blob for path, blob in view.code.items() if not path.endswith(".md")}))[
        :16
    ]
