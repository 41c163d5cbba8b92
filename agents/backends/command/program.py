"""Which program the `command` back end runs."""

import shutil
from pathlib import Path
from typing import NamedTuple

from ..base import BackendError
from ..connect import coding_clis
from ..options import CommandOptions
from .claude import Claude
from .codex import Codex
from .dialect import Dialect
from .opencode import Opencode
from .template import Template

_PRESETS: dict[str, type[Dialect]] = {"claude": Claude, "codex": Codex, "opencode": Opencode}


class Program(NamedTuple):
    """`path` is absolute, so that nothing in a worktree can stand in for it."""

    path: Path
    dialect: type[Dialect]

    @property
    def name(self) -> str:
        return self.path.name


def program_for(options: CommandOptions) -> Program:
    name = options.run[0] if options.run else options.preset or _the_only_one()
    if not (path := shutil.which(Path(name).expanduser())):
        raise BackendError(
            f"the command `{name}` is not on PATH, or cannot be run; install it, or name another"
        )
    return Program(Path(path).absolute(), Template if options.run else _PRESETS[name])


def _the_only_one() -> str:
    match coding_clis():
        case [name]:
            return name
        case []:
            raise BackendError(
                f"none of {', '.join(_PRESETS)} is on PATH; install one, or give command.run in your settings"
            )
        case names:
            raise BackendError(
                f"{' and '.join(names)} are on PATH; name one as command.preset in your settings"
            )
