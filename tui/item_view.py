"""How one item reads: what it rests on, then its diff or its rendered text."""

import re
from collections.abc import Iterable, Mapping

from rich.markdown import Markdown
from rich.text import Text

from ..core.engine.writer import Change
from ..core.spec.review import ReviewItem
from ..validators.document import FRONT_MATTER
from ..validators.kinds import KINDS, prefix_of
from ..validators.text import count, visible
from .blocks import QUERY, Blocks, bullet, heading, hint
from .diff import SIGN_COLOURS, hunks
from .text import styled

_TITLE = re.compile(r"\A\s*# (.*)")
_ONE_WORD_FIELD = re.compile(r"^(\w+): [\w-]+$", re.MULTILINE)
_LOWER_PRIORITY = re.compile(r"^priority: (?:should|could|wont)$", re.MULTILINE)
_FIELDS_NOT_SHOWN = (
    "id",
    "title",
    "description",
    "rationale",
    "fit_criterion",
    "created_at",
    "scope",
    "parent_scope",
)


def open_questions(questions: Mapping[str, str]) -> Blocks:
    if questions:
        yield heading(count(len(questions), "open question"))
        yield from (bullet((f"{name} ", "yellow"), text) for name, text in questions.items())


def legend(items: Iterable[ReviewItem]) -> Blocks:
    """What the IDs in a list stand for."""
    in_use = {prefix_of(item.id) for item in items}
    if kinds := [(prefix, kind) for prefix, kind in KINDS.items() if prefix in in_use]:
        yield ""
        yield from (hint(f"{prefix:<4}{kind.noun}") for prefix, kind in kinds)


def source_view(item: ReviewItem, marked_line: int | None) -> Blocks:
    """One block for each line of the file."""
    for number, line in enumerate(item.text.removesuffix("\n").split("\n"), 1):
        if number == marked_line:
            yield bullet((f"▸{number:>3} ", "bold yellow"), (line, "bold yellow"))
        else:
            yield bullet((f"{number:>4} ", "dim"), line)


def item_view(item: ReviewItem, *, as_diff: bool) -> Blocks:
    yield styled((f"{item.id} {item.title}", "bold"))
    if item.description:
        yield styled(item.description)
    if item.state == "dropped":
        yield styled(("Dropped: this draft will not be written.", "red"))
    for doubt in item.doubts:
        yield from _doubt_view(doubt)
    for source in item.sources:
        yield bullet(("❝ ", "blue"), (source.quote, "italic"), (f"  {source.place}", "dim"))
    if as_diff and (priority := _LOWER_PRIORITY.search(item.text)):
        yield hint(priority[0])
    if item.serves:
        yield hint(f"traces from {', '.join(item.serves)}")
    if item.changes and (as_diff or not item.text):
        for change in item.changes:
            yield from diff_view(change)
    elif item.id.endswith(".yaml"):
        yield from ("", styled(item.text))
    else:
        yield from ("", *rendered(item.text))


def diff_view(change: Change) -> Blocks:
    yield file_heading(change.path, is_new=change.before is None, is_deleted=change.after is None)
    yield from hunks(change.diff(), is_new=change.before is None)


def file_heading(path: str, *, is_new: bool, is_deleted: bool) -> Text:
    if is_new:
        return heading(f"{path} (new)")
    return heading(f"{path} (deleted)" if is_deleted else path)


def rendered(markdown: str, *, has_title: bool = False) -> Blocks:
    text = visible(markdown)
    front = FRONT_MATTER.match(text)
    body = text[front.end() :] if front else text
    if has_title and (title := _TITLE.match(body)):
        yield Text(title[1], "bold")
    fields = _ONE_WORD_FIELD.finditer(front[1]) if front else ()
    if shown := [field[0] for field in fields if field[1] not in _FIELDS_NOT_SHOWN]:
        yield hint(" · ".join(shown))
    yield Markdown(_TITLE.sub("", body), code_theme="ansi_dark", hyperlinks=False)


def _doubt_view(doubt: str) -> Blocks:
    """That of a hand edit ends with the lines that changed."""
    opening, *lines = doubt.split("\n")
    if all(line[:1] in SIGN_COLOURS for line in lines):
        yield bullet(QUERY, (opening, "yellow"))
        yield from hunks(lines, is_new=False)
    else:
        yield bullet(QUERY, (doubt, "yellow"))
