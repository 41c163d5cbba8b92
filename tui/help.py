"""Every key, in the help and in the palette. Those for where the person is come first."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen, Screen

from .blocks import Blocks, Hanging, bullet
from .keys.keymap import key, keys_of, spelled
from .keys.reasons import keys_here
from .keys.reference import FIXED
from .keys.table import BY_ID, SECTIONS
from .text import content, styled
from .widgets.reader import Reader

_KEYS_WIDTH = 20
# Everyone knows how to move in a list, so these come last of the sections that apply.
_FAMILIAR_SECTIONS = ("list", "text", "pane", "app")
_NOT_IN_THE_PALETTE = ("command_palette", "cursor_down", "move(-1)")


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
        with Vertical(classes="card") as card:
            card.border_title = "Keys"
            card.border_subtitle = content(f"{key('list.next', 'list.previous')} scroll · esc close")
            yield Reader(*_blocks(self._reasons), can_focus=True)


def key_commands(screen: Screen[Any]) -> Iterator[SystemCommand]:
    """For the palette: whatever a key could do just now."""
    ours = (active for active in screen.active_bindings.values() if active.binding.id in BY_ID)
    by_action = {active.binding.action: active for active in ours}
    for action, (node, binding, *_) in by_action.items():
        if binding.id and action not in _NOT_IN_THE_PALETTE:
            title = f"{binding.description.capitalize()}  ({key(binding.id)})"
            yield SystemCommand(title, binding.tooltip, partial(screen.app.run_action, action, node))


def _blocks(reasons: Mapping[str, str]) -> Blocks:
    here = list(dict.fromkeys(action.partition(".")[0] for action in reasons))
    here.sort(key=lambda name: name in _FAMILIAR_SECTIONS)
    for section in sorted(SECTIONS, key=lambda section: [*here, section.name].index(section.name)):
        yield styled((section.title, "bold"), ("" if section.name in here else "  elsewhere", "dim"))
        for action, binding in section.by_id.items():
            yield _row(" ".join(map(spelled, keys_of(action))), binding.tooltip, reasons.get(action, ""))
        yield ""
    yield styled(("Fixed", "bold"))
    yield from (_row(name, does) for name, does in FIXED.items())


def _row(keys: str, does: str, why_not: str = "") -> Hanging:
    label = f"{keys} ".ljust(_KEYS_WIDTH)
    if why_not:
        return bullet((label, "dim"), (does, "dim"), (f"\nNot now: {why_not}", "yellow"))
    return bullet((label, "blue"), does)
