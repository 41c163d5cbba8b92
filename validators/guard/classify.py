"""The verdict on a shell command."""

from collections.abc import Callable, Iterable, Iterator

from .approving import approval_mentioned, approvals_in
from .command import DOWNLOADED, Command, has_wildcard, is_known, is_opaque, shown
from .danger import Danger, gravest
from .interpreters import RUNS_DOWNLOAD
from .paths import classify_path
from .queries import destroyed_by
from .rules import broken_by
from .script import Script
from .writers import written_by

# The names under which a path should be judged: a caller with a disk can follow links.
Spellings = Callable[[str], Iterable[str]]


def classify_command(text: str, spellings: Spellings = lambda path: (path,)) -> Danger | None:
    script = Script(text)
    dangers = [Danger.of("unresolved", doubt) for doubt in script.doubts]
    for command in dict.fromkeys(script.commands):
        dangers += filter(None, _dangers_of(command, spellings))
    if any(danger.category == "unresolved" for danger in dangers):
        return gravest([*dangers, approval_mentioned(text)])
    return gravest(dangers)


def _dangers_of(command: Command, spellings: Spellings) -> Iterator[Danger | None]:
    program = command.program
    if program == RUNS_DOWNLOAD or DOWNLOADED in program:
        yield Danger.of("remote-exec", "the command")
    elif not is_known(program) or (program not in ("[", "[[") and has_wildcard(program)):
        yield Danger.of("unresolved", "a command whose name is computed")
    yield from approvals_in(command)
    yield from broken_by(command)
    yield destroyed_by(command)
    for target in written_by(command):
        if is_opaque(target):
            yield Danger.of("unresolved", f"{shown(program)} on a computed path")
        yield from map(classify_path, spellings(command.path(target)))
