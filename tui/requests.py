"""What one screen asks the app to open."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual.message import Message


@dataclass
class DoubtsWanted(Message):
    """It opens on the first doubt about `subject`, or else on the first that `cause` gave rise to."""

    subject: str = ""
    cause: str = ""


@dataclass
class TraceWanted(Message):
    """With no `item`, every item is listed."""

    item: str = ""


@dataclass
class ChangeWanted(Message):
    """With neither `text` nor items to `revise`, the change is the hand edits."""

    text: str | None = None
    revise: Sequence[str] = ()


@dataclass
class QuickWanted(Message):
    text: str
