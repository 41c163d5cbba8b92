"""The lines under the panes: what is going on, or why nothing is, and the key that comes next."""

from textual.content import Content
from textual.widgets import Static

from ..keys.keymap import key
from ..text import Part, content

Line = list[Part]


class StatusLine(Static):
    def __init__(self) -> None:
        super().__init__(id="status")
        self._shown: tuple[Line, ...] = ()

    def show(self, *lines: Line) -> None:
        """Only a change is drawn, since one that can grow lays the whole screen out again."""
        if lines != self._shown:
            self._shown = lines
            text = Content("\n").join(content(*line) for line in lines)
            self.update(text, layout=self.styles.auto_dimensions)


def press(action: str, what: str) -> Line:
    return [("Press ", "dim"), (key(action), "bold $primary"), (f" to {what}. ", "dim")]


def failure(problem: str) -> Line:
    return [(f"✗ {problem}", "$error")]
