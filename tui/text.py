"""Anyone's words reach the screen through here, so that neither markup nor escape codes in them are obeyed."""

import time
from collections import Counter
from collections.abc import Iterable
from typing import Any

from rich.text import Text
from textual.app import App
from textual.content import Content
from textual.widget import Widget

from ..validators.text import visible

# A text, alone or with its style.
Part = str | tuple[str, str]
_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_COMPLAINT_SECONDS = 30
TICK_SECONDS = 0.1


def styled(*parts: Part) -> Text:
    """For a `Reader`. A style names an ANSI colour."""
    return Text.assemble(*map(_harmless, parts))


def content(*parts: Part) -> Content:
    """For Textual's own widgets. A style may name a theme variable."""
    return Content.assemble(*map(_harmless, parts))


def _harmless(part: Part) -> Part:
    return visible(part) if isinstance(part, str) else (visible(part[0]), part[1])


def complain(node: App[Any] | Widget, problem: str, title: str = "") -> None:
    """Of a file of the person's. It stays long enough for its path to be read."""
    node.notify(problem, title=title, severity="error", timeout=_COMPLAINT_SECONDS)


def spinner() -> str:
    return _SPINNER[int(time.monotonic() / TICK_SECONDS) % len(_SPINNER)]


def tally(states: Iterable[str], separator: str = " · ") -> str:
    return separator.join(f"{number} {state}" for state, number in Counter(states).items())


def tokens(number: int) -> str:
    return f"{number / 1000:,.0f}k tok" if number >= 1000 else f"{number} tok"
