"""Hands the terminal to the user's editor or shell."""

import asyncio
import os
import subprocess
import sys
from collections.abc import Callable, Generator
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

from textual.app import SuspendNotSupported
from textual.widget import Widget

from ..core.errors import GateworkError, disk_errors_explained
from ..validators.text import visible

T = TypeVar("T")


def outside(asker: Widget, edit: Callable[[], T]) -> T | None:
    with _terminal_lent(asker):
        return edit()
    return None


async def outside_meanwhile(asker: Widget, work: Callable[[], None]) -> None:
    """The run goes on, undrawn: held still, its commands would overrun their time."""
    with asker.app.batch_update(), _terminal_lent(asker):
        await asyncio.to_thread(work)


def shell_in(folder: str) -> None:
    print(f"\n{visible(folder)}\nExit this shell to return to Gatework.", file=sys.__stdout__, flush=True)
    with disk_errors_explained():
        subprocess.run([os.environ.get("SHELL") or "/bin/sh"], cwd=folder, check=False)


@contextmanager
def _terminal_lent(asker: Widget) -> Generator[None]:
    with ExitStack() as stack:
        # An editor with a window of its own needs no terminal.
        with suppress(SuspendNotSupported):
            stack.enter_context(asker.app.suspend())
        try:
            yield
        except GateworkError as error:
            asker.notify(str(error), severity="error")
