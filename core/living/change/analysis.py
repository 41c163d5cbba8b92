"""Has a request analysed, and puts what it would touch, and cost, to the person."""

from collections.abc import Collection
from itertools import count as counting

from ....agents.backends.base import Usage
from ....agents.contracts.change import CHANGE_ANALYST, Analysis, ChangeTask, Stated
from ....validators.companions import GLOSSARY, GlossaryEntry, glossary_entries
from ....validators.kinds import reading_order
from ....validators.schemas import Requirement
from ....validators.specset import SpecSet
from ....validators.text import count
from ...cards.records import cards_in
from ...engine.questions import Choice, Option, Pick, Say
from ...spec.estimate import estimate_of
from ...spec.stage import Stage

# Fitted to the change in docs/measurements.md.
_PER_CHANGE = Usage(input=20_000, output=2_000)
_PER_ITEM = Usage(input=2_500, output=700)


async def agreed_analysis(stage: Stage) -> Analysis | None:
    """None if the person will not have it."""
    run, spec, guidance = stage.run, stage.base, list[str]()
    if run.agents.is_paid:
        run.tell("estimate", f"Estimate for a small change: {estimate_of(run, _likely_usage(3))}")
    live = sorted(spec.live(Requirement), key=lambda one: reading_order(one.id))
    for turn in counting(1):
        task = ChangeTask(
            product=stage.testimony.product,
            requirements=[
                Stated(id=one.id, text=one.meta.description, met_when=one.meta.fit_criterion) for one in live
            ],
            statements=stage.testimony.statements(stage.work()),
            guidance=list(guidance),
        )
        analysis = await run.dispatch(stage.key(f"change-analyst-{turn}"), CHANGE_ANALYST, task)
        if not (analysis.touches or analysis.needs):
            return analysis
        answer = (await run.ask(stage.key(f"impact-{turn}"), _question(stage, analysis))).answer
        if answer == Pick(option=2):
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
    spec, touched = stage.base, {touch.id for touch in analysis.touches}
    verbs = {"revise": "Revises", "retire": "Retires"}
    facts = [
        (
            f"{'Contradicts, and ' + verbs[one.action].lower() if one.contradicted else verbs[one.action]} {one.id}",
            f"“{spec.by_id[one.id].meta.description}” {one.what}",
        )
        for one in sorted(analysis.touches, key=lambda touch: not touch.contradicted)
    ]
    facts += [("Adds", need.summary) for need in analysis.needs]
    facts += [("Already says", repeat.of) for repeat in analysis.repeats]
    dependants = [one.id for one in spec.artifacts if one.meta.live and touched & set(one.meta.traces_from)]
    reached = {"Puts in doubt": dependants, "Reopens": cards_on(spec, touched)}
    facts += [(label, ", ".join(ids)) for label, ids in reached.items() if ids]
    facts += [
        ("Check the glossary yourself", f"{one.term}: {one.definition}")
        for one in _figured_terms(spec, touched)
    ]
    facts += [("Read as", reading) for reading in analysis.readings]
    if stage.run.agents.is_paid:
        usage = _likely_usage(len(touched) + 2 * len(analysis.needs) + len(dependants))
        facts.append(("Cost, without cards", estimate_of(stage.run, usage)))
    can_rethink = stage.run.agents.backend_name != "offline"
    return Choice(
        topic="impact",
        prompt=f"This changes {count(len(touched), 'requirement')} and adds {len(analysis.needs)}. Go on?",
        why="Only these go to the specialists, and nothing is written before you sign the diff."
        + " Words correct the analysis." * can_rethink,
        facts=facts,
        options=[Option(label="Go on"), Option(label="Give it up")],
        takes_words=can_rethink,
    )


def _figured_terms(spec: SpecSet, requirements: Collection[str]) -> list[GlossaryEntry]:
    """No agent rewrites a definition, so one that holds a figure may be left behind."""
    said = " ".join(spec.by_id[one].meta.description for one in requirements).casefold()
    entries = glossary_entries(spec.text(GLOSSARY))
    return [one for one in entries if one.term.casefold() in said and any(map(str.isdigit, one.definition))]


def _likely_usage(items: int) -> Usage:
    return Usage(
        input=_PER_CHANGE.input + items * _PER_ITEM.input,
        output=_PER_CHANGE.output + items * _PER_ITEM.output,
    )
