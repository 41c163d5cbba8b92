"""gatework diff, export and hub"""

import asyncio
import os
import sys
import webbrowser
from argparse import Namespace
from contextlib import suppress
from threading import Event

from ..core.errors import GateworkError
from ..core.workbench import Workbench
from ..validators.text import count
from .output import Exit, remark, say, say_json, write


def diff(arguments: Namespace) -> Exit:
    found = asyncio.run(Workbench(arguments.project).diff(arguments.base))
    if arguments.json:
        say_json(found.model_dump())
    else:
        write(found.markdown())
    return Exit.DONE


def export(arguments: Namespace) -> Exit:
    out = None if arguments.out == "-" else arguments.out
    if arguments.json and out is None:
        raise GateworkError("--json and `--out -` both need standard output; name a file")
    made = asyncio.run(Workbench(arguments.project).export(out, format=arguments.format))
    if out is None:
        sys.stdout.buffer.write(made.content)
    elif arguments.json:
        say_json({"path": out, "format": made.format, "artifacts": made.artifacts, "left_out": made.left_out})
    else:
        say(f"Wrote {out}")
    if made.left_out:
        remark(
            f"Left out {count(len(made.left_out), 'file')} that cannot be read or shown, such as {made.left_out[0]}"
        )
    return Exit.DONE


def hub(arguments: Namespace) -> Exit:
    with Workbench(arguments.project).hub(arguments.port) as address, suppress(KeyboardInterrupt):
        if arguments.json:
            say_json({"url": address})
            sys.stdout.flush()
        else:
            say(address)
        remark("The hub is read-only, and open only to this machine. Ctrl+C stops it.")
        if arguments.browser and sys.stdout.isatty():
            _open(address)
        Event().wait()
    return Exit.DONE


def _open(address: str) -> None:
    """With no desktop, Python would start a text browser in this terminal."""
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        webbrowser.open(address)
