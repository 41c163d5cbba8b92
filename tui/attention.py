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
_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;2t", "\x1b[23;2t"


class QuestionOpened(Message):
    pass


class QuestionClosed(Message):
    pass


class JobEnded(Message):
    pass


@contextmanager
def waiting_for_the_person(asker: Widget) -> Generator[None]:
    # The asker may be gone before its question is.
    post = asker.app.post_message
    post(QuestionOpened())
    try:
        yield
    finally:
        post(QuestionClosed())


@dataclass
class Attention:
    """It is silent until the settings have been read."""

    write: Callable[[str], None]
    project: str
    _has_bell: bool = False
    _has_title: bool = False
    _questions: int = 0
    _last_seen: float = field(default_factory=time.monotonic)
    _title: str = ""

    def allow(self, *, bell: bool, title: bool) -> None:
        self._has_bell, self._has_title = bell, title
        self._update_title()

    def see_the_person(self) -> None:
        self._last_seen = time.monotonic()

    def count_questions(self, more: int) -> None:
        self._questions += more
        self._update_title()

    def ring(self, *, has_focus: bool) -> None:
        is_away = not has_focus or time.monotonic() - self._last_seen >= AWAY_AFTER_SECONDS
        if self._has_bell and is_away:
            self.write("\a")

    def restore_title(self) -> None:
        if self._title:
            self.write(_RESTORE_TITLE)

    def _update_title(self) -> None:
        needs_you = "● Needs you · " if self._questions else ""
        title = f"{needs_you}Gatework · {visible(one_line(self.project))}"
        if self._has_title and title != self._title:
            save = "" if self._title else _SAVE_TITLE
            self.write(f"{save}\x1b]2;{title}\x1b\\")
            self._title = title
