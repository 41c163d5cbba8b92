"""What the five panes share: each reads its own part of the record, and changes it through the core."""

from collections.abc import Awaitable, Callable, Iterable
from datetime import datetime

from rich.console import RenderableType
from textual.message import Message

from ...core.engine.lock import Busy
from ...core.reports import RunStatus
from ...core.workbench import Workbench
from ..crash import explained
from ..dialogs import ReadingDialog
from ..keys.keymap import key
from ..keys.reasons import Explaining
from ..text import styled
from ..widgets.panes import Listing


class RecordPane(Explaining, Listing):
    class Changed(Message):
        """The record is no longer as it was read."""

    def __init__(self, workbench: Workbench) -> None:
        super().__init__()
        self.workbench, self.is_read = workbench, False
        self._shown: object = None
        self.entitle("")

    async def read(self, run: RunStatus | None) -> None:
        raise NotImplementedError

    def view(self) -> Iterable[RenderableType]:
        """The text of the row in hand."""
        raise NotImplementedError

    @property
    def subject(self) -> object:
        """While this stays the same, a newer text keeps its place."""
        return self.rows.highlighted

    @property
    def follows(self) -> bool:
        """Whether the text opens at its end."""
        return False

    async def load(self, run: RunStatus | None) -> None:
        try:
            await self.read(run)
        except Exception as error:
            self.is_read = False
            self.rows.clear_options()
            self.reader.show(styled((f"✗ {explained(error)}", "red")))
            self.refresh_bindings()
        else:
            self.is_read = True
            self.draw()

    def draw(self) -> None:
        if self.is_read:
            if self.subject == self._shown:
                self.reader.revise(*self.view())
            else:
                self.reader.show(*self.view(), follow=self.follows)
            self._shown = self.subject
            self.refresh_bindings()

    def on_option_list_option_highlighted(self) -> None:
        self.draw()

    def act(self, change: Callable[[], Awaitable[object]]) -> None:
        """In a worker, so that `change` can wait for dialogs."""

        async def attempt() -> None:
            try:
                await change()
            except Busy:
                self.notify(
                    f"A run is open. Stop it first: {key('board.stop')} on the board does.",
                    severity="warning",
                )
            except Exception as error:
                self.notify(explained(error), severity="error", timeout=10)
            self.post_message(self.Changed())

        self.run_worker(attempt)

    async def agrees(
        self, title: str, blocks: Iterable[RenderableType], verb: str, *, is_long: bool = False
    ) -> bool:
        return await self.app.push_screen_wait(ReadingDialog(title, blocks, verb, is_long=is_long))


def local_time(timestamp: str, form: str = "%b %d %H:%M") -> str:
    """A bare date, or whatever else a log holds, is left as it is."""
    try:
        return (
            datetime.fromisoformat(timestamp).astimezone().strftime(form) if "T" in timestamp else timestamp
        )
    except ValueError:
        return timestamp
