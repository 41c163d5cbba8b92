"""Runs a program with bounded time and output, and leaves none of its processes behind."""

import asyncio
import os
import re
import signal
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, STDOUT
from typing import NamedTuple

from ...validators.secrets import redacted
from ...validators.text import clean

FLOOD = 16 * 1024 * 1024
_KEPT_AT_EACH_END = 64 * 1024
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
# Standard input is a lifeline, which closes even if we are killed outright. A watcher then ends the program
# with its descendants, since they may have left its process group, and last the group itself.
_TETHERED = """
children() { cat /proc/"$1"/task/*/children || pgrep -P "$1"; }
end() { kill -STOP "$1"; for child in $(children "$1"); do end "$child"; done; kill -KILL "$1"; }
exec 3<&0 </dev/null
( { read -r _ <&3; end $$; kill -KILL 0; } >/dev/null 2>&1 & )
exec "$@" 3<&-
"""
_GRACE = 2.0


class Ran(NamedTuple):
    """`cut` says why the program was ended, if it was."""

    status: int
    output: str
    seconds: float
    cut: str = ""

    @property
    def ok(self) -> bool:
        return self.status == 0 and not self.cut

    @property
    def ending(self) -> str:
        return self.cut or f"exited {self.status}"

    def excerpt(self, limit: int = 4_000) -> str:
        """Runners put what matters at the end."""
        text = self.output.strip()
        return text if len(text) <= limit else f"{text[: limit // 4]}\n[…]\n{text[-limit * 3 // 4 :]}"


class _Capture(asyncio.SubprocessProtocol):
    """Keeps both ends of the output. `over` is set once there is no more reason to wait."""

    def __init__(self) -> None:
        self.kept, self.size = bytearray(), 0
        self.over, self.exited, self.closed = asyncio.Event(), asyncio.Event(), asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self.size += len(data)
        self.kept += data
        del self.kept[_KEPT_AT_EACH_END:-_KEPT_AT_EACH_END]
        if self.size > FLOOD:
            self.over.set()

    def process_exited(self) -> None:
        self.exited.set()
        self.over.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set()

    def text(self) -> str:
        return clean(redacted(_COLOUR.sub("", self.kept.decode(errors="replace"))))


async def run(argv: Sequence[str], folder: Path, env: Mapping[str, str], timeout: float) -> Ran:
    began, cut = time.monotonic(), ""
    transport, capture = await asyncio.get_running_loop().subprocess_exec(
        _Capture,
        *("/bin/sh", "-c", _TETHERED, "gatework", *argv),
        cwd=folder,
        env=env,
        stdin=PIPE,
        stdout=PIPE,
        stderr=STDOUT,
        start_new_session=True,
    )
    try:
        if not await _within(timeout, capture.over):
            cut = f"timed out after {timeout:g} s"
    finally:
        await _end(transport, capture)
    if capture.size > FLOOD:
        cut = f"was stopped for printing more than {FLOOD // 1024 // 1024} MiB"
    return Ran(transport.get_returncode() or 0, capture.text(), round(time.monotonic() - began, 2), cut)


async def _end(transport: asyncio.SubprocessTransport, capture: _Capture) -> None:
    if not capture.exited.is_set() and (lifeline := transport.get_pipe_transport(0)):
        lifeline.close()
        await _within(_GRACE, capture.exited)
    # On macOS, a group of nothing but zombies refuses signals.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(transport.get_pid(), signal.SIGKILL)
    await _within(_GRACE, capture.closed)
    transport.close()


async def _within(seconds: float, event: asyncio.Event) -> bool:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
    return event.is_set()
