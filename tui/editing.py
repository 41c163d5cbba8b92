"""Hands the terminal to the user's editor."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import TypeVar

from textual.app import SuspendNotSupported
from textual.widget import Widget

from ..core.errors import GateworkError

T = TypeVar("T")


def outside(asker: Widget, edit: Callable[[], T]) -> T | None:
    with ExitStack() as stack:
        # An editor with a window of its own needs no terminal.
        with suppress(SuspendNotSupported):
            stack.enter_context(asker.app.suspend())
        try:
            return edit()
        except GateworkError as error:
            asker.notify(str(error), severity="error", markup=False)
    return None
