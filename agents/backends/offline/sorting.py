"""One need for each statement that asks for something; a note for every other."""

import re
from collections.abc import Sequence

from ....validators.schemas import Tier
from ....validators.text import comparable
from ...contracts.common import Statement
from ...contracts.requirements import Category, Need, Note, Repeat, Sorting, SortingTask, Term
from .classifying import STORY, introduction, is_stated_requirement, sort_statement
from .phrasing import parts_of, shall_sentence, title_of, words_of

_NO_ANSWER = re.compile(
    r"(?:no\W+)?(?:none|no|nothing|n/a|not really)"
    r"(?: yet| else| deadlines?| budget| (?:other )?constraints| preferences?"
    r"| special| in particular| is fixed| beyond the features| of these matters yet"
    r"|[,.;] (?:it['’]?s|it is|there (?:is|are) no)[\w -]{0,24})?\W*",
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
    for statement in (part for whole in task.statements for part in parts_of(whole)):
        text, ids = words_of(statement), [statement.id]
        kind = sort_statement(statement, structured=structured)
        if statement.form == "answer" and (is_nothing(text) or statement.id in measures.values()):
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
