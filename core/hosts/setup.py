"""`init`: prepares a project, and a host's files in it. Every file is read and checked before any is written."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from ...validators.text import unix
from ..engine.files import replace
from ..errors import GateworkError, disk_errors_explained
from . import claude_code
from .claude_code import SERVERS, SETTINGS
from .json_file import JsonFile
from .roots import prepare

Framework = Literal["claude-code"]
_NOT_ON_PATH = "`gatework` is not on PATH. Until it is, the server cannot start and nothing is guarded."


class HostSetup(NamedTuple):
    """Paths in the project. `kept` are slash commands that differ from ours, and so are the user's."""

    written: list[str]
    removed: list[str]
    kept: list[str]
    warnings: list[str]


def initialise(project: Path, framework: Framework | None = None, *, remove: bool = False) -> HostSetup:
    """`remove` takes out what was added for the framework, and leaves the project's runs alone."""
    if framework not in (None, *get_args(Framework)):
        raise GateworkError(f"there is no set-up for '{framework}'; the one framework is claude-code")
    if remove and not framework:
        raise GateworkError("say what to remove: --framework claude-code")
    if not project.is_dir():
        raise GateworkError(f"{project} is not a folder")
    with disk_errors_explained():
        changes, kept = _changes(project, remove=remove) if framework else ({}, [])
        folders = [] if remove else prepare(project)
        for name, text in changes.items():
            _apply(project, name, text)
    is_unguarded = framework and not remove and not shutil.which("gatework")
    return HostSetup(
        written=[*folders, *(name for name, text in changes.items() if text is not None)],
        removed=[name for name, text in changes.items() if text is None],
        kept=kept,
        warnings=[_NOT_ON_PATH] if is_unguarded else [],
    )


def _changes(project: Path, *, remove: bool) -> tuple[dict[str, str | None], list[str]]:
    """The new text of each file that changes, with None for one that goes; and the commands that are kept."""
    commands = claude_code.slash_commands()
    old = {name: _text_of(project, name) for name in (SERVERS, SETTINGS, *commands)}
    servers, settings = (JsonFile(project / name, old[name]) for name in (SERVERS, SETTINGS))
    if remove:
        claude_code.remove_from(servers, settings)
    else:
        claude_code.add_to(servers, settings)
    new = {SERVERS: servers.text(), SETTINGS: settings.text()}
    kept: list[str] = []
    for name, ours in commands.items():
        if (present := old[name]) is not None and unix(present) != ours:
            kept.append(name)
        else:
            new[name] = None if remove else present or ours
    return {name: text for name, text in new.items() if text != old[name]}, kept


def _text_of(project: Path, name: str) -> str | None:
    path = project / name
    if not path.resolve().is_relative_to(project.resolve()):
        raise GateworkError(f"{path} leads out of the project; nothing was changed")
    try:
        return path.read_bytes().decode() if path.exists() else None
    except UnicodeDecodeError:
        raise GateworkError(f"{path} is not UTF-8 text; save it as UTF-8") from None


def _apply(project: Path, name: str, text: str | None) -> None:
    path = project / name
    if text is None:
        path.unlink()
        with suppress(OSError):  # the folder holds something of the user's
            for folder in Path(name).parents[:-1]:
                (project / folder).rmdir()
    else:
        mode = path.stat().st_mode if path.exists() else None
        replace(path.resolve(), text)
        if mode:
            path.chmod(mode)
