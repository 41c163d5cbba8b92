"""The entry point: parse, run one command, and turn whatever goes wrong into a line and an exit status."""

import atexit
import gc
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module

from ..core.errors import GateworkError
from .arguments import BadUsage, parse
from .output import Exit, fail, pointer_to_project_above, remark

_OBJECTS_PER_COLLECTION = 100_000


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        argv = sys.argv[1:]
        # Imports make many objects and no garbage. Looking for it, then and at exit, takes a seventh of a short life.
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        atexit.register(gc.freeze)
    try:
        arguments = parse(argv)
    except BadUsage as error:
        remark(error.usage.rstrip())
        return fail(str(error), as_json="--json" in argv)
    try:
        return _run(arguments)
    except GateworkError as error:
        pointer = pointer_to_project_above(getattr(arguments, "project", None))
        return fail(f"{error}. {pointer}" if pointer else str(error), as_json=arguments.json)
    except KeyboardInterrupt:
        fail("interrupted; `gatework resume` goes on from here", as_json=arguments.json)
        return Exit.INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Exit.UNUSABLE
    except Exception as error:
        if os.environ.get("GATEWORK_DEBUG"):
            raise
        reason = f"unexpected {type(error).__name__}: {error} (GATEWORK_DEBUG=1 shows where)"
        return fail(reason, as_json=arguments.json)


def _run(arguments: Namespace) -> int:
    module, _, function = arguments.run.partition(":")
    return getattr(import_module(f".commands.{module}", __package__), function)(arguments)
