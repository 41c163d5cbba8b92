"""How a doubt reads: as a row, as the change that caused it, and as the text that it bears on."""

from typing import NamedTuple

from textual.content import Content

from ...core.living.doubts import Doubt
from ..blocks import Blocks, heading, hint
from ..changed_words import abridged
from ..diff import hunks
from ..item_view import rendered
from ..text import content, styled


class Wording(NamedTuple):
    """`question` may name the doubt's `subject` and `cause`. `verb` is what signing it does."""

    label: str
    question: str
    verb: str


WORDINGS = {
    "baseline": Wording("no baseline", "Is the set agreed as it stands?", "sign the set"),
    "edit": Wording("hand edit", "Is this edit of {subject} meant?", "sign it"),
    "link": Wording("link", "Does {subject} still hold?", "clear the link"),
    "requirement": Wording("evidence", "Does {subject} still prove {cause}?", "keep the evidence"),
    "test": Wording("test", "Does this test still prove {subject}?", "sign the test"),
    "code": Wording("code", "Only running the evidence settles changed code.", ""),
}
_NO_DIFF = {
    "baseline": "Nothing records what this set said when it was agreed, so no edit can be noticed.\n\n"
    "Once it is signed as it stands, each later edit shows here, with all that it puts in doubt.",
    "code": "The evidence was taken before this file changed. If it still holds when it is run, it is renewed.",
}


def question(doubt: Doubt) -> str:
    return WORDINGS[doubt.kind].question.format(subject=doubt.subject, cause=doubt.cause)


def row(doubt: Doubt, *, is_marked: bool) -> Content:
    mark = ("✓ ", "$success") if is_marked else ("? ", "$warning")
    subject = "" if doubt.kind == "baseline" else f"{doubt.subject:<8} "
    return content(mark, (f"{WORDINGS[doubt.kind].label:<9} ", "dim"), (subject, "bold"), doubt.message)


def cause(doubt: Doubt, *, is_terse: bool = False) -> Blocks:
    """A terse diff has only the words that changed, and a few around them."""
    if doubt.kind in _NO_DIFF:
        yield styled(_NO_DIFF[doubt.kind])
    elif doubt.diff is None:
        yield styled(("Its earlier text is neither on this machine nor in git.", "yellow"))
        yield hint(f"Read {doubt.cause} as it is now before you sign; the trace shows it.")
    else:
        yield from hunks(
            abridged(doubt.diff) if is_terse else doubt.diff, is_new=not doubt.was, has_context=not is_terse
        )


def subject(doubt: Doubt) -> Blocks:
    if doubt.kind not in ("edit", "link"):
        yield styled(doubt.text)
    elif doubt.text:
        yield from rendered(doubt.text, has_title=True)
    else:
        yield styled("It has been deleted.")


def with_its_diff(doubt: Doubt) -> Blocks:
    yield heading(doubt.message)
    yield from cause(doubt)
