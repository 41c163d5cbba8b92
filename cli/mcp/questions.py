"""Questions as text for an agent to pass on, and the person's words as an answer."""

from collections.abc import Iterator

from ...core import Answer, Choice, Defer, Pick, Preview, Question, Say, SignOff
from ...validators.document import section
from ..prompts.preview import lines_of


def as_text(question: Question) -> str:
    if isinstance(question, Preview):
        return "\n".join(line.text for line in lines_of(question))
    if isinstance(question, SignOff):
        return "\n".join(_sign_off(question))
    assert isinstance(question, Choice)
    return "\n".join(_choice(question))


def as_answer(question: Choice, words: str) -> Answer:
    plain = words.strip().casefold()
    for number, option in enumerate(question.options, 1):
        if plain in (str(number), option.label.casefold()):
            return Pick(option=number)
    return Defer() if plain == "later" and question.can_defer else Say(text=words)


def _sign_off(question: SignOff) -> Iterator[str]:
    for item in question.items:
        if not item.description:
            continue
        doubts = "".join(f" (Doubt: {doubt})" for doubt in item.doubts)
        yield f"{item.id} {item.title}: {item.description}{doubts}"
        criteria = section(item.text, "## Acceptance Criteria").split("\n")
        yield from (f"  {line}" for line in criteria if line.strip("`") not in ("", "gherkin"))
    yield from (f"Not cited: {statement.text} ({statement.fate})" for statement in question.unused)
    yield from (f"Open: {key} {text}" for key, text in question.open_questions.items())
    yield question.prompt


def _choice(question: Choice) -> Iterator[str]:
    yield from (f"{label}: {text}" for label, text in question.facts)
    yield question.prompt
    for number, option in enumerate(question.options, 1):
        mark = " (recommended)" if number == question.recommended_option else ""
        consequence = f" — {option.consequence}" if option.consequence else ""
        yield f"{number}. {option.label}{mark}{consequence}"
