"""One need for each statement that asks for something; a note for every other."""

import re
from collections.abc import Iterator, Sequence

from ....validators.schemas import Tier
from ....validators.text import comparable
from ...contracts.common import Area, Statement
from ...contracts.requirements import Category, Need, Note, Repeat, Sorting, SortingTask, Term
from .classifying import STORY, introduction, is_stated_requirement, sort_statement
from .phrasing import parts_of, plain, shall_sentence, title_of, words_of

LONGEST_SUMMARY = 400
# The lines of the summary that list the statements of one kind.
SORTED_AREAS = {
    "core_functionality": "functional",
    "non_functional_concerns": "non_functional",
    "constraints": "constraint",
    "out_of_scope": "out_of_scope",
}
_NO_ANSWER = re.compile(
    r"(?:no\W+)?(?:none|no|nothing|n/a|not really)"
    r"(?: yet| else| deadlines?| budget| (?:other )?constraints| preferences?"
    r"| special| in particular| is fixed| beyond the features| of these matters yet"
    r"|[,.;] (?:it['’]?s|it is|there (?:is|are) no)[\w -]{0,24})?\W*"
    r"|(?:\w+:? )?(?:as|see) (?:above|before|I said)\W*"
    r"|(?:\w+ ){1,2}(?:do(?:es)?(?: not|n['’]t) (?:apply|matter)|is(?: not|n['’]t) (?:a concern|important))\W*",
    re.IGNORECASE,
)
_MEASURE_OF = re.compile("How will “(.+)” be measured")
_DEFINITION = re.compile(r"([^:*]{1,40}?)(?::| [—–-]) (.+)")


def is_structured(statements: Sequence[Statement]) -> bool:
    """A few plain paragraphs are not, however often they say "must": each sentence of them asks for something."""
    written = [one for one in statements if one.form != "answer"]
    has_layout = len({one.section for one in written}) > 1 or any(one.form != "prose" for one in written)
    listed = sum(one.form in ("item", "row") or is_stated_requirement(one) for one in written)
    return has_layout and listed * 4 >= len(written) and listed >= 3


def is_nothing(answer: str) -> bool:
    return bool(_NO_ANSWER.fullmatch(answer))


def sort(task: SortingTask) -> Sorting:
    structured = is_structured(task.statements)
    existing = {comparable(summary.text): summary.id for summary in task.existing}
    measures = _measures(task.context.answers)
    sorting = Sorting(needs=[], repeats=[], notes=[], terms=[])
    statements = [part for whole in task.statements for part in parts_of(whole)]
    replaced = list(_replaced_at_the_summary(statements, task.context.areas))
    for statement in statements:
        text, ids = words_of(statement), [statement.id]
        kind = sort_statement(statement, structured=structured)
        if statement in replaced:
            sorting.notes.append(
                Note(kind="unused", text="Its line of the summary was typed anew.", statements=ids)
            )
        elif statement.form == "answer" and (is_nothing(text) or statement.id in measures.values()):
            sorting.notes.append(Note(kind="unused", text="It adds no requirement.", statements=ids))
        elif same := existing.get(comparable(shall_sentence(text))) or existing.get(comparable(text)):
            sorting.repeats.append(Repeat(of=same, statements=ids))
        elif kind == "unused":
            sorting.notes.append(
                Note(kind=kind, text="It is a link, an example or a courtesy.", statements=ids)
            )
        elif kind in ("assumption", "dependency", "out_of_scope", "background"):
            sorting.notes.append(Note(kind=kind, text=text, statements=ids))
            if "glossary" in statement.section.lower() and (entry := _DEFINITION.fullmatch(text)):
                sorting.terms.append(Term(term=entry[1], definition=entry[2], aliases=[]))
        else:
            if measure := measures.get(title_of(text)):
                ids.append(measure)
            tier = _tier(kind, text)
            sorting.needs.append(Need(summary=title_of(text), category=kind, tier=tier, statements=ids))
    _set_aside_the_introduction(sorting, task.statements)
    return sorting


def listed_under(area: str, statements: Sequence[Statement]) -> list[Statement]:
    """The statements that make up one of the `SORTED_AREAS`."""
    kind, structured = SORTED_AREAS[area], is_structured(statements)
    opening = introduction(statements) if kind == "functional" else set[str]()
    asking = (one for one in statements if one.id not in opening)
    listed = [one for one in asking if sort_statement(one, structured=structured) == kind]
    # One sentence is an idea, and not yet a list of what it must do.
    return [] if kind == "functional" and len(listed) == 1 else listed


def _replaced_at_the_summary(statements: Sequence[Statement], areas: Sequence[Area]) -> Iterator[Statement]:
    """What stood in a line that was then typed anew. A line too long to show whole was not seen, and stays."""
    lines = tuple(line for one in statements if one.is_correction and (line := one.text.partition(": ")[2]))
    retyped = (area for area in areas if area.area in SORTED_AREAS and area.known.startswith(lines))
    for area in retyped:
        shown = listed_under(area.area, [one for one in statements if one.form != "answer"])
        was = " ".join(plain(one.text) for one in shown)
        if len(was) <= LONGEST_SUMMARY and area.known != was:
            yield from shown


def _set_aside_the_introduction(sorting: Sorting, statements: Sequence[Statement]) -> None:
    """Unless it is all that there is."""
    opening = introduction(statements)
    if others := [need for need in sorting.needs if need.statements[0] not in opening]:
        needless = {need.statements[0] for need in sorting.needs} & opening
        sorting.needs[:] = others
        sorting.notes.extend(
            Note(kind="background", text=one.text, statements=[one.id])
            for one in statements
            if one.id in needless
        )


def _measures(answers: Sequence[Statement]) -> dict[str, str]:
    """The ID of each answer that gives a measure, by the title of what it measures."""
    matches = {answer.id: _MEASURE_OF.search(answer.section) for answer in answers}
    return {match[1]: answer_id for answer_id, match in matches.items() if match}


def _tier(category: Category, text: str) -> Tier:
    if category == "business_rule":
        return "business"
    return "stakeholder" if STORY.search(text) else "solution"
