"""The footer. Keys that do not fit are left out whole, the last first; the one for help always stays."""

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.style import Style
from textual.widget import Widget

from ..keys.keymap import key
from ..keys.table import APP
from ..text import content
from .top_bar import NARROW_BELOW

# Each pair shares one entry.
_PARTNERS = {
    "list.next": "list.previous",
    "question.previous": "question.next",
    "diff.next_hunk": "diff.previous_hunk",
    "diff.next_match": "diff.previous_match",
}


class KeyBar(Widget):
    """Textual's own mounts a widget for each key whenever the focus moves, which holds up the next key."""

    ALLOW_SELECT = False
    _bindings_shown: tuple[Binding, ...] = ()

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, self._look_for_changes)

    def on_resize(self) -> None:
        self._look_for_changes()

    async def on_click(self, event: events.Click) -> None:
        for active in self.screen.active_bindings.values():
            if active.binding.action == event.style.meta.get("action"):
                await self.app.run_action(active.binding.action, active.node)
                return

    def render(self) -> Content:
        is_narrow = self.outer_size.width < NARROW_BELOW
        gap = " " if is_narrow else "  "
        always = [APP["help"]] if is_narrow else [APP["help"], APP["commands"]]
        left, right = Content(), Content(gap).join(map(_entry, always))
        room = self.size.width - right.cell_length
        for binding in self._bindings_shown:
            if (longer := left + _entry(binding) + gap).cell_length > room:
                break
            left = longer
        return left + " " * (room - left.cell_length) + right

    def _look_for_changes(self, _: object = None) -> None:
        by_action: dict[str, Binding] = {}
        for active in self.screen.active_bindings.values():
            if active.binding.show and active.binding.id != "app.help":
                by_action.setdefault(active.binding.action, active.binding)
        if (bindings := tuple(by_action.values())) != self._bindings_shown:
            self._bindings_shown = bindings
            self.refresh()


def _entry(binding: Binding) -> Content:
    names = key(*filter(None, (binding.id, _PARTNERS.get(binding.id)))) if binding.id else binding.key
    entry = content((names.replace("ctrl+", "^"), "bold $primary"), f" {binding.description}")
    return entry.stylize(Style.from_meta({"action": binding.action}))
