"""The box in which a person types. Enter sends, and a pasted text keeps its lines."""

from dataclasses import dataclass

from textual import events
from textual.binding import Binding
from textual.message import Message
from textual.widgets import TextArea


class TextBox(TextArea):
    BINDINGS = [
        Binding("enter", "send", "send"),
        Binding("ctrl+j,shift+enter", "new_line", "new line", show=False),
    ]

    @dataclass
    class Sent(Message):
        text: str

    def __init__(self, placeholder: str) -> None:
        super().__init__(placeholder=placeholder, highlight_cursor_line=False)
        self.cursor_blink = False

    def action_send(self) -> None:
        self.post_message(self.Sent(self.text.strip()))

    def action_new_line(self) -> None:
        self.insert("\n")

    async def on_key(self, event: events.Key) -> None:
        # Handled here, in turn: a priority binding would overtake the letters typed just before it.
        if event.key == "enter":
            event.prevent_default().stop()
            self.action_send()
        # No answer begins with a question mark, so there it can mean what it means everywhere else.
        elif event.character == "?" and not self.text:
            event.prevent_default().stop()
            await self.app.run_action("help")
