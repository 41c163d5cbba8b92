"""Has a request analysed, and puts what it would touch, and cost, to the person."""

import itertools
from collections.abc import Collection, Iterator

from ....agents.backends.base import Usage
from ....agents.contracts.change import CHANGE_ANALYST, Analysis, ChangeTask, Stated
from ....validators.kinds import ROOT, reading_order
from ....validators.schemas import Requirement
from ....validators.specset import SpecSet
from ....validators.text import count
from ...cards.records import cards_in
from ...engine.questions import Choice, Option, Pick, Say
from ...spec.estimate import estimate_of
from ...spec.stage import Stage
from .figures import borrowing_criteria, repeats_in_prose

# Fitted to the change in docs/measurements.md.
_PER_CHANGE = Usage(input=20_000, output=2_000)
_PER_ITEM = Usage(input=2_500, output=700)
_ITEMS_IN_A_SMALL_CHANGE = 3
_GIVE_UP = Pick(option=2)


async def agreed_analysis(stage: Stage) -> Analysis | None:
    """None if the person will not have it."""
    run, spec, guidance = stage.run, stage.base, list[str]()
    if run.agents.is_paid:
        estimate = estimate_of(run, _likely_usage(_ITEMS_IN_A_SMALL_CHANGE))
        run.tell("estimate", f"Estimate for a small change: {estimate}")
    live = sorted(spec.live(Requirement), key=lambda requirement: reading_order(requirement.id))
    examples = borrowing_criteria(live)
    for turn in itertools.count(1):
        task = ChangeTask(
            product=stage.testimony.product,
            requirements=[
                Stated(
                    id=requirement.id,
                    text=requirement.meta.description,
                    met_when=requirement.meta.fit_criterion,
                    examples=examples[requirement.id],
                )
                for requirement in live
            ],
            statements=stage.testimony.statements(stage.work()),
            guidance=list(guidance),
        )
        analysis = await run.dispatch(stage.key(f"change-analyst-{turn}"), CHANGE_ANALYST, task)
        if not (analysis.touches or analysis.needs):
            return analysis
        answer = (await run.ask(stage.key(f"impact-{turn}"), _question(stage, analysis))).answer
        if answer == _GIVE_UP:
            return None
        if not isinstance(answer, Say):
            return analysis
        guidance.append(answer.text)
        stage.testimony.add_correction("Is that what you meant by the change?", answer.text)
    raise AssertionError("the loop ends by an answer")


def cards_on(spec: SpecSet, requirements: Collection[str]) -> list[str]:
    """Of several cards on one requirement, those that were made from its latest version."""
    cards = cards_in(spec).values()
    latest = {name: was for card in cards for name, was in card.rests_on.items() if name in requirements}
    return [card.id for card in cards if card.rests_on.items() & latest.items()]


def _question(stage: Stage, analysis: Analysis) -> Choice:
    touched = {touch.id for touch in analysis.touches}
    why = "Only these go to the specialists, and nothing is written before you sign the diff."
    takes_words = stage.run.agents.backend_name != "offline"
    return Choice(
        topic="impact",
        prompt=f"This changes {count(len(touched), 'requirement')} and adds {len(analysis.needs)}. Go on?",
        why=f"{why} Words correct the analysis." if takes_words else why,
        facts=list(_impact(stage, analysis, touched)),
        options=[Option(label="Go on"), Option(label="Give it up")],
        takes_words=takes_words,
    )


def _impact(stage: Stage, analysis: Analysis, touched: set[str]) -> Iterator[tuple[str, str]]:
    spec = stage.base
    for touch in sorted(analysis.touches, key=lambda touch: not touch.contradicted):
        verb = f"Contradicts, and {touch.action}s" if touch.contradicted else f"{touch.action.title()}s"
        yield f"{verb} {touch.id}", f"“{spec.by_id[touch.id].meta.description}” {touch.what}"
    yield from (("Adds", need.summary) for need in analysis.needs)
    yield from (("Already says", repeat.of) for repeat in analysis.repeats)
    dependants = [
        artifact.id
        for artifact in spec.artifacts
        if artifact.meta.live and touched & set(artifact.meta.traces_from)
    ]
    if dependants:
        yield "Puts in doubt", ", ".join(dependants)
    if cards := cards_on(spec, touched):
        yield "Reopens", ", ".join(cards)
    descriptions = (spec.by_id[touch.id].meta.description for touch in analysis.touches)
    for figure, paths in repeats_in_prose(spec, descriptions).items():
        files = ", ".join(path.removeprefix(f"{ROOT}/") for path in paths)
        yield f"If “{figure}” changes", f"No agent rewrites it in {files}."
    yield from (("Read as", reading) for reading in analysis.readings)
    if stage.run.agents.is_paid:
        usage = _likely_usage(len(touched) + 2 * len(analysis.needs) + len(dependants))
        yield "Cost, without cards", estimate_of(stage.run, usage)


def _likely_usage(items: int) -> Usage:
    return Usage(
        input=_PER_CHANGE.input + items * _PER_ITEM.input,
        output=_PER_CHANGE.output + items * _PER_ITEM.output,
    )
