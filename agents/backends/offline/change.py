"""A change with no model: by the IDs that it names, or by a requirement in nearly the same words."""

import re
from difflib import SequenceMatcher
from typing import Literal

from ....validators.kinds import REQUIREMENT_ID
from ....validators.text import comparable
from ...contracts.change import Analysis, ChangeTask, LinkRuling, LinkRulings, LinkTask, Touch
from ...contracts.common import Statement
from ...contracts.requirements import Need, Repeat
from .classifying import sort_statement
from .phrasing import shall_sentence, title_of, words_of

ALIKE = 0.8
_RETIRE = re.compile(
    rf"\W*(?:retire|remove|drop|delete)(?:\W+(?:and\W+)?{REQUIREMENT_ID.pattern})+", re.IGNORECASE
)


def objection(text: str) -> str | None:
    """Words that only describe a change take a model to carry out."""
    named = REQUIREMENT_ID.search(text)
    if named is None or _RETIRE.match(text) or re.match(rf"\W*{named[0]}: *\S+(?: \S+){{3}}", text):
        return None
    return f"with no model, give the whole new sentence, as in `{named[0]}: The system shall …`, or `Retire {named[0]}`"


def analyse(task: ChangeTask) -> Analysis:
    existing = {one.id: comparable(one.text) for one in task.requirements}
    touches, needs, repeats = dict[str, Touch](), list[Need](), list[Repeat]()
    for statement in task.statements:
        words, ids = comparable(shall_sentence(words_of(statement))), [statement.id]
        if retiring := _RETIRE.match(statement.text):
            named = (one for one in REQUIREMENT_ID.findall(retiring[0]) if one in existing)
            touches |= {one: _touch(one, "retire", statement) for one in named}
        elif (first := REQUIREMENT_ID.search(statement.text)) and first[0] in existing:
            touches[first[0]] = _touch(first[0], "revise", statement)
        elif same := _named(existing, words, comparable(statement.text)):
            repeats.append(Repeat(of=same, statements=ids))
        elif twin := _twin(words, existing):
            touches[twin] = _touch(twin, "revise", statement, contradicted=True)
        else:
            kind = sort_statement(statement, structured=False)
            category = kind if kind in ("non_functional", "constraint", "business_rule") else "functional"
            needs.append(
                Need(
                    summary=title_of(words_of(statement)), category=category, tier="solution", statements=ids
                )
            )
    reading = (
        "No model was used, so only a named ID or nearly the same words count as touching a requirement."
    )
    return Analysis(touches=list(touches.values()), needs=needs, repeats=repeats, readings=[reading])


def rule_on_links(task: LinkTask) -> LinkRulings:
    why = "No model has read it; correct it if it does not."
    return LinkRulings(
        rulings=[LinkRuling(id=one.id, verdict="holds", reason=why) for one in task.dependants]
    )


def _touch(
    name: str, action: Literal["revise", "retire"], statement: Statement, *, contradicted: bool = False
) -> Touch:
    return Touch(
        id=name, action=action, contradicted=contradicted, what=statement.text, statements=[statement.id]
    )


def _named(existing: dict[str, str], *wordings: str) -> str | None:
    return next((name for name, text in existing.items() if text in wordings), None)


def _twin(words: str, existing: dict[str, str]) -> str | None:
    """One that differs mainly in its figures."""

    def likeness(name: str) -> float:
        return SequenceMatcher(None, _wording(words), _wording(existing[name])).ratio()

    has_other_figures = (
        one for one, text in existing.items() if _figures(text) and _figures(text) != _figures(words)
    )
    nearest = max(has_other_figures, key=likeness, default=None)
    return nearest if nearest and _figures(words) and likeness(nearest) >= ALIKE else None


def _wording(text: str) -> list[str]:
    return re.findall(r"[^\W\d]+", text.removeprefix("the system shall "))


def _figures(text: str) -> list[str]:
    return re.findall(r"\d+", text)
