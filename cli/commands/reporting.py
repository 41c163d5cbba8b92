"""gatework diff, export and hub"""

import asyncio
import os
import sys
import webbrowser
from argparse import Namespace
from contextlib import suppress
from threading import Event

from ...core import GateworkError, Workbench
from ...validators.text import count
from ..output import Exit, remark, report, say_json, write


def diff(arguments: Namespace) -> Exit:
    changes = asyncio.run(Workbench(arguments.project).diff(arguments.base))
    if arguments.json:
        say_json(changes.model_dump())
    else:
        write(changes.markdown())
    return Exit.DONE


def export(arguments: Namespace) -> Exit:
    out = None if arguments.out == "-" else arguments.out
    if arguments.json and out is None:
        raise GateworkError("--json and `--out -` both need standard output; name a file")
    exported = asyncio.run(Workbench(arguments.project).export(out, format=arguments.format))
    if out is None:
        sys.stdout.buffer.write(exported.content)
    else:
        facts = {"format": exported.format, "artifacts": exported.artifacts, "left_out": exported.left_out}
        report(arguments, {"path": out, **facts}, f"Wrote {out}")
    if left_out := exported.left_out:
        remark(f"Left out {count(len(left_out), 'file')} that cannot be read or shown, such as {left_out[0]}")
    return Exit.DONE


def hub(arguments: Namespace) -> Exit:
    with Workbench(arguments.project).hub(arguments.port) as address, suppress(KeyboardInterrupt):
        report(arguments, {"url": address}, address)
        remark("The hub is read-only, and open only to this machine. Ctrl+C stops it.")
        if arguments.browser and sys.stdout.isatty():
            _open(address)
        Event().wait()
    return Exit.DONE


def _open(address: str) -> None:
    """With no desktop, Python would start a text browser in this terminal."""
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        webbrowser.open(address)
