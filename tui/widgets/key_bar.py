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

_PARTNERS = {
    "list.next": "list.previous",
    "question.previous": "question.next",
    "diff.next_hunk": "diff.previous_hunk",
    "diff.next_match": "diff.previous_match",
}


class KeyBar(Widget):
    """Textual's own mounts a widget for each key whenever the focus moves, which holds up the next key."""

    ALLOW_SELECT = False
    _drawn = Content()

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, self._redraw)

    def _redraw(self, _: object) -> None:
        if (line := self._line()) != self._drawn:
            self._drawn = line
            self.refresh()

    def on_resize(self) -> None:
        self._redraw(None)

    def render(self) -> Content:
        return self._drawn

    def _line(self) -> Content:
        shown: dict[str, Binding] = {}
        for active in self.screen.active_bindings.values():
            if active.binding.show and active.binding.id != "app.help":
                shown.setdefault(active.binding.action, active.binding)
        is_narrow = self.outer_size.width < NARROW_BELOW
        gap = " " if is_narrow else "  "
        kept = [APP["help"], *[APP["commands"]] * (not is_narrow)]
        left, right = Content(), Content(gap).join(map(_entry, kept))
        room = self.size.width - right.cell_length
        for binding in shown.values():
            if (longer := left + _entry(binding) + gap).cell_length > room:
                break
            left = longer
        return left + " " * (room - left.cell_length) + right

    async def on_click(self, event: events.Click) -> None:
        if action := event.style.meta.get("action"):
            owners = (
                one.node for one in self.screen.active_bindings.values() if one.binding.action == action
            )
            await self.app.run_action(action, next(owners, None))


def _entry(binding: Binding) -> Content:
    names = key(*filter(None, (binding.id, _PARTNERS.get(binding.id)))) if binding.id else binding.key
    entry = content((names.replace("ctrl+", "^"), "bold $primary"), f" {binding.description}")
    return entry.stylize(Style.from_meta({"action": binding.action}))
