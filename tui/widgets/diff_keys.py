"""The keys of a diff, for any pane or screen that shows one: search, hunks, and side by side."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen
from textual.widgets import Input

from ..keys.keymap import key
from ..keys.reasons import Explaining, unless
from ..keys.table import DIFF
from .reader import Reader, Stop

DIFF_ACTIONS = {binding.action.partition("(")[0] for binding in DIFF}


class SearchLine(ModalScreen[str]):
    BINDINGS = [Binding("escape", "dismiss", "cancel")]

    def compose(self) -> ComposeResult:
        line = Input(placeholder="Search the diff. Nothing ends the search; esc cancels.", compact=True)
        line.cursor_blink = False
        yield line

    def on_input_submitted(self, submitted: Input.Submitted) -> None:
        self.dismiss(submitted.value.strip())

    def on_input_changed(self, changed: Input.Changed) -> None:
        changed.stop()


class DiffKeys(Explaining):
    """Whoever takes it in binds `DIFF`, in the place among its own keys that the footer should give them."""

    @property
    def diff_reader(self) -> Reader:
        raise NotImplementedError

    def turn_to_diff(self, direction: int, words: str) -> bool:
        """Where diffs show one at a time: shows the next that holds `words`, if there is one."""
        return False

    def why_not(self, action: str) -> str:
        reader = self.diff_reader
        if action == "match":
            return unless(
                reader.sought, f"Nothing is being searched for. {key('diff.search')} starts a search."
            )
        if action in DIFF_ACTIONS and not reader.has_diff:
            return "No diff is on show."
        return unless(action != "split" or reader.can_split, "This diff has only one side.")

    def action_search(self) -> None:
        def search(words: str | None) -> None:
            if words is not None:
                self.diff_reader.seek(words)
                self.diff_reader.refresh_bindings()
            if words and not (self._move("match", 1, from_the_edge=True) or self._move("match", -1)):
                self._notify(f"“{words}” is not in the diff.")

        self.diff_reader.app.push_screen(SearchLine(), search)

    def action_match(self, direction: int) -> None:
        if not self._move("match", direction):
            self._notify(f"No {'later' if direction > 0 else 'earlier'} match.")

    def action_hunk(self, direction: int) -> None:
        if not self._move("hunk", direction):
            self._notify(f"No {'later' if direction > 0 else 'earlier'} hunk.")

    def action_split(self) -> None:
        self.diff_reader.toggle_split()

    def _move(self, kind: Stop, direction: int, *, from_the_edge: bool = False) -> bool:
        reader = self.diff_reader
        if reader.go_to_next(kind, direction, from_the_edge=from_the_edge):
            return True
        if has_turned := self.turn_to_diff(direction, reader.sought if kind == "match" else ""):
            reader.go_to_next(kind, direction, from_the_edge=True)
        return has_turned

    def _notify(self, message: str) -> None:
        self.diff_reader.app.notify(message, timeout=2)
