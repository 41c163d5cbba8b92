"""Questions and drafts, as text for an agent to read or pass on."""

from ...core.cards.preview import Preview
from ...core.engine.questions import Answer, Choice, Defer, Pick, Question, Say
from ...core.spec.review import SignOff
from ...validators.document import section
from ..preview import shown


def told(question: Question) -> str:
    if isinstance(question, Preview):
        return shown(question).plain.rpartition("\n")[0]
    if isinstance(question, SignOff):
        items = (
            f"{one.id} {one.title}: {one.description}"
            + "".join(f" (Doubt: {doubt})" for doubt in one.doubts)
            + "".join(
                f"\n  {line}"
                for line in section(one.text, "## Acceptance Criteria").split("\n")
                if line.strip("`") not in ("", "gherkin")
            )
            for one in question.items
            if one.description
        )
        unused = (f"Not cited: {one.text} ({one.fate})" for one in question.unused)
        still_open = (f"Open: {key} {text}" for key, text in question.open_questions.items())
        return "\n".join([*items, *unused, *still_open, question.prompt])
    assert isinstance(question, Choice)
    options = (
        f"{number}. {one.label}"
        + " (recommended)" * (number == question.recommended_option)
        + f" — {one.consequence}" * bool(one.consequence)
        for number, one in enumerate(question.options, 1)
    )
    return "\n".join(
        [*(f"{label}: {text}" for label, text in question.facts), question.prompt, *map(str.strip, options)]
    )


def meant(question: Choice, words: str) -> Answer:
    said = words.strip().casefold()
    for number, option in enumerate(question.options, 1):
        if said in (str(number), option.label.casefold()):
            return Pick(option=number)
    return Defer() if said == "later" and question.can_defer else Say(text=words)
