"""Tells someone who is looking elsewhere that the run needs them: by the terminal's title, and its bell."""

import time
from collections.abc import Callable, Generator
from contextlib import contextmanager
from dataclasses import dataclass, field

from textual.message import Message
from textual.widget import Widget

from ..validators.text import one_line, visible

# Whoever has pressed a key this lately is still watching, and a bell would only annoy them.
AWAY_AFTER_SECONDS = 10.0
_KEEP_TITLE, _RESTORE_TITLE = "\x1b[22;2t", "\x1b[23;2t"


@dataclass
class Waiting(Message):
    """By how many the questions that wait have changed. With none, a long job has ended."""

    more: int = 0


@contextmanager
def waiting_for_the_person(asker: Widget) -> Generator[None]:
    # The asker may be gone before its question is.
    tell = asker.app.post_message
    tell(Waiting(+1))
    try:
        yield
    finally:
        tell(Waiting(-1))


@dataclass
class Attention:
    """It is silent until the settings have been read."""

    write: Callable[[str], None]
    project: str
    has_bell: bool = False
    has_title: bool = False
    _questions: int = 0
    _last_seen: float = field(default_factory=time.monotonic)
    _title: str = ""

    def allow(self, *, bell: bool, title: bool) -> None:
        self.has_bell, self.has_title = bell, title
        self._entitle()

    def see_the_person(self) -> None:
        self._last_seen = time.monotonic()

    def take(self, waiting: Waiting, *, has_focus: bool) -> None:
        self._questions += waiting.more
        self._entitle()
        is_away = not has_focus or time.monotonic() - self._last_seen >= AWAY_AFTER_SECONDS
        if self.has_bell and is_away and waiting.more >= 0:
            self.write("\a")

    def restore_title(self) -> None:
        if self._title:
            self.write(_RESTORE_TITLE)

    def _entitle(self) -> None:
        title = f"{'● Needs you · ' * bool(self._questions)}Gatework · {visible(one_line(self.project))}"
        if self.has_title and title != self._title:
            self.write(f"{_KEEP_TITLE * (not self._title)}\x1b]2;{title}\x1b\\")
            self._title = title
