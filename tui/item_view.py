"""How one item reads: what it rests on, then its diff or its rendered text."""

import re
from collections.abc import Iterator, Mapping

from rich.console import RenderableType
from rich.markdown import Markdown
from rich.text import Text

from ..core.engine.writer import Change
from ..core.spec.review import ReviewItem
from ..validators.document import FRONT_MATTER
from ..validators.text import count, visible
from .blocks import Hanging
from .diff import SIGN_COLOURS, hunks
from .text import styled

_TITLE = re.compile(r"\A\s*# (.*)")
_RENDERED_ANYWAY = re.compile(
    r"(?:id|title|description|rationale|fit_criterion|created_at|scope|parent_scope):"
)


def open_questions(questions: Mapping[str, str]) -> Iterator[RenderableType]:
    if questions:
        yield styled((f"\n{count(len(questions), 'open question')}", "bold blue"))
        yield from (Hanging(styled((f"{key} ", "yellow")), styled(text)) for key, text in questions.items())


def source_view(item: ReviewItem, marked: int | None) -> Iterator[RenderableType]:
    """One block for each line of the file."""
    for number, line in enumerate(item.text.removesuffix("\n").split("\n"), 1):
        gutter = (f"▸{number:>3} ", "bold yellow") if number == marked else (f"{number:>4} ", "dim")
        yield Hanging(styled(gutter), styled((line, "bold yellow" if number == marked else "")))


def item_view(item: ReviewItem, *, as_diff: bool) -> Iterator[RenderableType]:
    yield styled((f"{item.id} {item.title}", "bold"))
    if item.description:
        yield styled(item.description)
    if item.state == "dropped":
        yield styled(("Dropped: it will not be written, and its ID will not be used again.", "red"))
    for doubt in item.doubts:
        # That of a hand edit ends with the lines that changed.
        said, *lines = doubt.split("\n")
        is_edit = all(line[:1] in SIGN_COLOURS for line in lines)
        yield Hanging(styled(("? ", "yellow")), styled((said if is_edit else doubt, "yellow")))
        yield from hunks(lines, is_new=False) if is_edit else ()
    for source in item.sources:
        yield Hanging(styled(("❝ ", "blue")), styled((source.quote, "italic"), (f"  {source.place}", "dim")))
    if item.serves:
        yield styled((f"traces from {', '.join(item.serves)}", "dim"))
    if item.changes and (as_diff or not item.text):
        for change in item.changes:
            yield from diff_view(change)
    else:
        yield ""
        yield from [styled(item.text)] if item.id.endswith(".yaml") else rendered(item.text)


def diff_view(change: Change) -> Iterator[RenderableType]:
    state = " (new)" if change.before is None else " (deleted)" if change.after is None else ""
    yield styled("\n", (change.path + state, "bold blue"))
    yield from hunks(change.diff(), is_new=change.before is None)


def rendered(markdown: str, *, has_title: bool = False) -> Iterator[RenderableType]:
    front = FRONT_MATTER.match(text := visible(markdown))
    body = text[front.end() :] if front else text
    if has_title and (title := _TITLE.match(body)):
        yield Text(title[1], "bold")
    fields = [line for line in (front[1] if front else "").split("\n") if re.fullmatch(r"\w+: [\w-]+", line)]
    if facts := [line for line in fields if not _RENDERED_ANYWAY.match(line)]:
        yield Text(" · ".join(facts), "dim")
    yield Markdown(_TITLE.sub("", body), code_theme="ansi_dark", hyperlinks=False)
