"""The footer. Keys that do not fit are left out whole, the last first; the one for help always stays."""

from textual.binding import Binding
from textual.content import Content
from textual.style import Style
from textual.widget import Widget

from .keys.keymap import key, keys_of
from .keys.table import APP
from .text import content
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

    def on_mount(self) -> None:
        self.auto_links = False
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Content:
        shown: dict[str, Binding] = {}
        for active in self.screen.active_bindings.values():
            if active.binding.show and active.binding.id != "app.help":
                shown.setdefault(active.binding.action, active.binding)
        is_narrow = self.outer_size.width < NARROW_BELOW
        gap = " " if is_narrow else "  "
        kept = [APP["help"], *[APP["commands"]] * (not is_narrow)]
        left, right = Content(), Content(gap).join(map(self._entry, kept))
        room = self.size.width - right.cell_length
        for binding in shown.values():
            if (longer := left + self._entry(binding) + gap).cell_length > room:
                break
            left = longer
        return left + " " * (room - left.cell_length) + right

    def _entry(self, binding: Binding) -> Content:
        if action := binding.id:
            pressed, names = keys_of(action)[0], key(*filter(None, (action, _PARTNERS.get(action))))
        else:
            pressed = names = binding.key
        entry = content((names.replace("ctrl+", "^"), "bold $primary"), f" {binding.description}")
        return entry.stylize(Style.from_meta({"@click": f"app.simulate_key({pressed!r})"}))
