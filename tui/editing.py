"""Hands the terminal to the user's editor."""

from contextlib import ExitStack, suppress

from textual.app import SuspendNotSupported
from textual.widget import Widget

from ..core.errors import GateworkError
from ..core.workspace.editor import edited


def edit_outside(asker: Widget, text: str, name: str) -> str | None:
    with ExitStack() as stack:
        # An editor with a window of its own needs no terminal.
        with suppress(SuspendNotSupported):
            stack.enter_context(asker.app.suspend())
        try:
            return edited(text, name)
        except GateworkError as error:
            asker.notify(str(error), severity="error", markup=False)
    return None
