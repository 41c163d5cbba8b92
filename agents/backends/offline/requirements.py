"""Requirements in the user's own words. Whatever they did not say is marked as a gap."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ....validators.document import parse
from ....validators.kinds import ANY_ID
from ....validators.schemas import Method
from ....validators.text import comparable
from ...contracts.common import Critique, Remark, Statement
from ...contracts.requirements import (
    Bound,
    Bounds,
    Citation,
    DraftingTask,
    Functional,
    Functionals,
    NonFunctional,
    NonFunctionals,
    RequirementsReview,
    Scenario,
)
from .classifying import FIGURE, OBLIGATION, STORY, priority_of, priority_said, quality_of
from .phrasing import (
    NO_REASON,
    condition_of,
    corrections,
    criterion_of,
    doubts,
    is_unphrased,
    parts_of,
    reason_of,
    scenario_of,
    sentence,
    shall_sentence,
    title_of,
    words_of,
)

_NOT_STATED = "Not stated."
_NO_BEHAVIOUR = "It may not say what the system does. Reword it with “must”, or drop it."
_NO_MEASURE = "No measure was given. If it is really a feature, edit it and set its type to functional."
_NO_CRITERION = "No acceptance criterion was given. Edit it to add a Given, When and Then, or accept it."
_NO_LOAD = "It does not say under what load. Correct it to add one, such as “with 20 users”, or accept it."
# What follows the time allowed: "in 3 seconds on a slow phone".
_SETTING = re.compile(
    r"\b(?:ms|s|(?:milli)?seconds?|minutes?),? ((?:even )?(?:on|with|for|at|when|while|during) .+)"
)
_SHALL = re.compile(r"\bshall\b", re.IGNORECASE)
_ADDRESS = re.compile(
    rf"^(?:change |revise |update |in )?{ANY_ID.pattern}(?: to(?: read| say)?)?[\s:,—-]*", re.IGNORECASE
)


class Job(NamedTuple):
    """One requirement to write. `fields` are those that every kind fills in alike."""

    statement: Statement
    measure: str
    is_rule: bool
    fields: dict[str, Any]
    method: Method | None = None


def functional(task: DraftingTask) -> Functionals:
    items: list[Functional] = []
    for job in _jobs(task):
        text = words_of(job.statement)
        story, stated = STORY.search(text), scenario_of(text)
        outcome = f"{story['who']} can {story['what']}" if story and (story["to"] or story["can"]) else text
        criterion = stated or criterion_of(outcome)
        description = shall_sentence(text)
        is_checkable = criterion.when or OBLIGATION.search(text) or FIGURE.search(text)
        gap = "" if is_checkable else _NO_CRITERION
        items.append(
            Functional(
                **job.fields,
                description=description,
                fit_criterion=sentence(f"A test shows this: {'; '.join(stated.then) if stated else outcome}"),
                verification_method=job.method or "test",
                acceptance_criteria=[criterion],
                doubts=doubts(text, _NO_BEHAVIOUR if is_unphrased(description) else gap),
            )
        )
    return Functionals(items=items, withdrawn=[])


def non_functional(task: DraftingTask) -> NonFunctionals:
    items: list[NonFunctional] = []
    for job in _jobs(task):
        text = words_of(job.statement)
        measure = job.measure or (text if FIGURE.search(text) else "")
        characteristic, sub_characteristic = quality_of(text)
        condition, setting = condition_of(text), _SETTING.search(text)
        has_load = condition or setting or len(re.findall(r"\d[\d,.]*", text)) > 1
        gap = _NO_LOAD if sub_characteristic == "Time Behaviour" and not has_load else ""
        scenario = Scenario(
            source=_NOT_STATED,
            stimulus=sentence(condition) if condition else _NOT_STATED,
            environment=sentence(setting[1]) if setting else _NOT_STATED,
            artifact=task.context.product,
            response=sentence(text),
            response_measure=sentence(measure or "No measure was given"),
        )
        items.append(
            NonFunctional(
                **job.fields,
                description=_as_stated(text),
                fit_criterion=scenario.response_measure,
                verification_method="test" if measure else "inspection",
                characteristic=characteristic,
                sub_characteristic=sub_characteristic,
                scenario=scenario,
                doubts=doubts(measure, gap if measure else _NO_MEASURE),
            )
        )
    return NonFunctionals(items=items, withdrawn=[])


def bounds(task: DraftingTask) -> Bounds:
    return Bounds(items=[_bound(job) for job in _jobs(task)], withdrawn=[])


def critique(task: RequirementsReview) -> Critique:
    """Rules cannot rewrite anything, so what they notice is a note for the signer."""
    remarks = [
        Remark(
            id="", item=item.id, severity="note", criterion=rule, problem=problem, fix="Reword it.", about=[]
        )
        for item in task.items
        for rule, _, problem in (hint.partition(": ") for hint in item.hints)
        if rule in ("vague-qualifier", "compound")
    ]
    return Critique(findings=remarks)


def _bound(job: Job) -> Bound:
    text = words_of(job.statement)
    return Bound(
        **job.fields,
        description=_as_stated(text),
        fit_criterion=sentence(f"{'A test' if job.is_rule else 'An inspection'} shows this: {text}"),
        verification_method=job.method or ("test" if job.is_rule else "inspection"),
        kind="business_rule" if job.is_rule else "technical",
        applies_to=[],
        doubts=doubts(text),
    )


def _jobs(task: DraftingTask) -> Iterator[Job]:
    known = {statement.id: statement for statement in (*task.statements, *task.context.answers)}
    for need in task.needs:
        whole, *measures = (known[statement_id] for statement_id in need.statements)
        first = next((part for part in parts_of(whole) if title_of(words_of(part)) == need.summary), whole)
        fields = _fields("", first, [first, *measures]) | {"tier": need.tier}
        yield Job(first, measures[0].text if measures else "", need.category == "business_rule", fields)
    for revision, words in corrections(task.revise):
        *earlier, correction = (one for one in known.values() if comparable(one.text) == comparable(words))
        correction = correction.model_copy(
            update={"text": _ADDRESS.sub("", correction.text) or correction.text}
        )
        current: dict[str, Any] = parse(revision.current).fields if revision.id else {}
        kept = {key: current[key] for key in ("tier", "priority", "rationale") if key in current}
        if reason_of(words) != NO_REASON:
            kept.pop("rationale", None)
        is_rule = revision.id.startswith("BR") or "Write it as a business rule." in revision.problems
        # The first sentence takes the item's place, and each further one is split off as a new item.
        for position, part in enumerate(parts_of(correction)):
            cited = [
                part,
                *(one.model_copy(update={"text": part.text}) for one in earlier if part.text in one.text),
            ]
            fields = _fields("" if position else revision.id, part, cited) | {"tier": "solution"} | kept
            # Any requirement may be written with "shall", so only another word changes its priority.
            if said := priority_said(_SHALL.sub("", part.text)):
                fields["priority"] = said
            yield Job(part, "", is_rule, fields, current.get("verification_method"))


def _fields(item_id: str, statement: Statement, cited: list[Statement]) -> dict[str, Any]:
    return {
        "id": item_id,
        "title": title_of(words_of(statement)),
        "sources": [Citation(statement=one.id, quote=one.text) for one in cited],
        "rationale": reason_of(statement.text),
        "priority": priority_of(statement),
    }


def _as_stated(text: str) -> str:
    return shall_sentence(text) if OBLIGATION.search(text) else sentence(text)
