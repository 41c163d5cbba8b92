"""Every key: first those for where the person is, each disabled one with its reason."""

from collections.abc import Iterator, Mapping
from typing import Any

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen, Screen

from .blocks import Hanging
from .keys.keymap import key, keys_of, spelled
from .keys.reasons import keys_here
from .keys.reference import FIXED
from .keys.table import SECTIONS
from .text import styled
from .widgets.reader import Reader

_KEYS_WIDTH = 20


class HelpScreen(ModalScreen[None]):
    BINDINGS = [Binding("escape,q,question_mark,f1", "dismiss", "close")]

    def __init__(self, beneath: Screen[Any]) -> None:
        super().__init__()
        self._reasons: dict[str, str] = {}
        for binding, why_not in keys_here(beneath):
            # Of two actions that share an ID, one may be open.
            if binding.id and self._reasons.get(binding.id) != "":
                self._reasons[binding.id] = why_not

    def compose(self) -> ComposeResult:
        reader = Reader(*[*_blocks(self._reasons)][1:])
        reader.can_focus = True
        with Vertical(classes="card") as card:
            card.border_title = "Keys"
            card.border_subtitle = f"{key('list.next', 'list.previous')} scroll · esc close"
            yield reader


def _blocks(reasons: Mapping[str, str]) -> Iterator[RenderableType]:
    here = [*dict.fromkeys(action.partition(".")[0] for action in reasons)]
    # Everyone knows how to move in a list.
    here.sort(key=lambda name: name in ("list", "text", "pane", "app"))
    for section in sorted(SECTIONS, key=lambda one: [*here, one.name].index(one.name)):
        yield from ("", styled((section.title, "bold"), ("  elsewhere" * (section.name not in here), "dim")))
        for one in section.listed:
            yield _row(
                " ".join(map(spelled, keys_of(str(one.id)))), one.tooltip, reasons.get(str(one.id), "")
            )
    yield from ("", styled(("Fixed", "bold")))
    yield from (_row(name, does, "") for name, does in FIXED.items())


def _row(keys: str, does: str, why_not: str) -> Hanging:
    label = styled((f"{keys} ".ljust(_KEYS_WIDTH), "dim" if why_not else "blue"))
    return Hanging(
        label, styled((does, "dim" * bool(why_not)), (why_not and f"\nNot now: {why_not}", "yellow"))
    )
