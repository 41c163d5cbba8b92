"""Gatework as a library. These names are its whole public surface, and each loads on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .cards.preview import Preview as Preview
    from .engine.events import Event as Event
    from .engine.questions import Accept as Accept
    from .engine.questions import Answer as Answer
    from .engine.questions import Back as Back
    from .engine.questions import Choice as Choice
    from .engine.questions import Correct as Correct
    from .engine.questions import Defer as Defer
    from .engine.questions import Drop as Drop
    from .engine.questions import Edit as Edit
    from .engine.questions import KeepDraft as KeepDraft
    from .engine.questions import Pick as Pick
    from .engine.questions import Question as Question
    from .engine.questions import Say as Say
    from .engine.questions import Sign as Sign
    from .errors import GateworkError as GateworkError
    from .reports import Outcome as Outcome
    from .spec.review import SignOff as SignOff
    from .workbench import Workbench as Workbench

_ANSWERS = (
    "Accept",
    "Answer",
    "Back",
    "Correct",
    "Defer",
    "Drop",
    "Edit",
    "KeepDraft",
    "Pick",
    "Say",
    "Sign",
)
_HOMES = {
    "Workbench": ".workbench",
    "GateworkError": ".errors",
    "Outcome": ".reports",
    "Event": ".engine.events",
    "Preview": ".cards.preview",
    "SignOff": ".spec.review",
    **dict.fromkeys(("Question", "Choice", *_ANSWERS), ".engine.questions"),
}
__all__ = list(_HOMES)  # pyright: ignore[reportUnsupportedDunderAll]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
