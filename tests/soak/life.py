"""One process's life: it runs a job, tells its parent all that happens, and dies when it was fated to."""

import asyncio
import gc
import itertools
import multiprocessing
import os
import signal
import sys
import traceback
from typing import NamedTuple

from gatework.core import GateworkError, Workbench
from tests.support.runs import forked

# By the interpreter's own account of them, so that the engine runs unpatched.
_ACTS = {"os.rename", "os.remove", "os.truncate", "os.fsync", "subprocess.Popen", "socket.connect"}
_PATIENCE = 120


class Fate(NamedTuple):
    """The signal comes just before this act on the world."""

    act: int
    signal: signal.Signals


class Life:
    """Iterating gives each event and question, and last an `Outcome` or a `GateworkError`, unless it dies."""

    def __init__(self, project, job, fate, is_attended):
        self._line, theirs = multiprocessing.Pipe()
        self._process = forked(_live, theirs, project, job, fate, is_attended)
        theirs.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self._process.join()
        self._line.close()

    def __iter__(self):
        while True:
            assert self._line.poll(_PATIENCE), "the run hangs"
            try:
                message = self._line.recv()
            except (EOFError, OSError):
                return
            assert not isinstance(message, str), message
            yield message

    def reply(self, answer):
        """With None, the question stays on its screen."""
        self._line.send(answer)

    def kill(self):
        self._process.kill()


def _live(line, project, job, fate, is_attended):
    acts = itertools.count(1)

    def meet_fate(event, arguments):
        is_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if (event in _ACTS or is_write) and next(acts) == fate.act:
            os.kill(os.getpid(), fate.signal)

    def listen(event):
        if event.logged != "never":
            line.send(event)

    async def ask(question):
        line.send(question)
        return line.recv() or await asyncio.Future()

    # A collection would copy every page of the parent.
    gc.disable()
    # What was written outlives a killed process without a sync.
    os.fsync = lambda descriptor: sys.audit("os.fsync")
    signal.signal(signal.SIGINT, signal.default_int_handler)
    workbench = Workbench(project, backend="anthropic", budget=100, on_event=listen)
    try:
        if fate:
            sys.addaudithook(meet_fate)
        line.send(asyncio.run(job(workbench, answer=ask if is_attended else None)))
    except KeyboardInterrupt:
        pass
    except GateworkError as error:
        line.send(GateworkError(str(error)))
    except BaseException:
        line.send(traceback.format_exc())
