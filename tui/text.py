"""Anyone's words reach the screen through here, so that neither markup nor escape codes in them are obeyed."""

import time

from rich.text import Text
from textual.content import Content

from ..validators.text import visible

Part = str | tuple[str, str]
_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"


def styled(*parts: Part) -> Text:
    """For a `Reader`."""
    return Text.assemble(
        *((visible(part), "") if isinstance(part, str) else (visible(part[0]), part[1]) for part in parts)
    )


def content(*parts: Part) -> Content:
    """For Textual's own widgets. A style may name a theme variable."""
    return Content.assemble(
        *(visible(part) if isinstance(part, str) else (visible(part[0]), part[1]) for part in parts)
    )


def spinner() -> str:
    return _SPINNER[int(time.monotonic() * 10) % len(_SPINNER)]


def tokens(number: int) -> str:
    return f"{number / 1000:,.0f}k tok" if number >= 1000 else f"{number} tok"
