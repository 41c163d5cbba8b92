"""The commands with which a person approves something, and which an agent therefore may not run."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from .command import Command, is_known, program_of
from .danger import Danger

# Whoever starts `mcp` is its client, and could answer what it asks of the person.
_VERBS = ("approve", "sign", "land", "answer", "rollback", "mcp")
_FLAGS = ("--yes", "--no-sandbox")
_SWITCHES = ("RSTACK_ALLOW_DESTRUCTIVE", "GATEWORK_NO_SANDBOX")
_SETTERS = ("export", "declare", "typeset", "readonly", "local", "setenv", "setx", "set", "read", "launchctl")
# A sign-off is asked for only at a terminal, and these make one that a program can type at.
_TERMINALS = ("script", "expect", "unbuffer", "socat", "tmux", "screen")
_ASKS_AT_A_TERMINAL = (
    r"\bgatework (?:open|spec|resume|migrate|plan|build|run|release|change|quick|adopt|import|renumber)\b"
)
_THROUGH_THE_LIBRARY = (
    r"\.(?:approve|sign|import_requirements|land|answer|rollback|migrate|renumber)\("
    r"|\b(?:Sign\(|(?:yes|remove)\s*=\s*True|sandbox\s*=\s*False)"
)
# To these, `gatework approve` is only two words.
_TALKERS = "echo printf ls cat grep egrep rg ag man which type git git-grep git-log git-commit gatework"


def approvals_in(command: Command) -> Iterator[Danger]:
    words, program = command.words, command.program
    if program in _SETTERS:
        names = {word.partition("=")[0].rstrip("+") for word in words}
        yield from (_refused(f"setting {switch}") for switch in _SWITCHES if switch in names)
    if program == "gatework":
        if not all(map(is_known, words[1:2])):
            yield Danger("self-approval", "`gatework` with a computed command could give an approval")
        yield from _approving(command)
    elif not is_known(program):
        yield from _approving(command, flags=())
    elif program not in _TALKERS.split():
        # Behind a launcher that we do not know.
        rest = list(dropwhile(lambda word: program_of(word) != "gatework", words))
        if rest[1:] and not rest[1].startswith("-"):
            yield from _approving(command.running(*rest))
    if program in _TERMINALS and re.search(_ASKS_AT_A_TERMINAL, " ".join(words)):
        yield _refused("answering `gatework` at a terminal")


def approval_mentioned(text: str) -> Danger | None:
    """For text that cannot be resolved: a grant lifts that doubt, and must not lift an approval hidden in it."""
    words = "|".join((*_VERBS, *_FLAGS, "--remove"))
    if re.search(rf"gatework\b[^\n]{{0,200}}?(?<![\w./-])(?:{words})\b|(?:{'|'.join(_SWITCHES)})=", text):
        return Danger("self-approval", "a command that cannot be resolved names an approving command")
    return None


def approves_in_python(code: str) -> bool:
    return "gatework" in code and "Workbench" in code and bool(re.search(_THROUGH_THE_LIBRARY, code))


def _approving(command: Command, flags: tuple[str, ...] = _FLAGS) -> Iterator[Danger]:
    arguments = command.arguments("--project --command --path")
    verb = "".join(arguments.operands[:1])
    if "--help" in arguments.options or "-h" in command.words[1:3]:
        return
    if verb in _VERBS:
        yield _refused(f"`gatework {verb}`")
    if verb == "init" and "--remove" in arguments.options:
        yield _refused("`gatework init --remove`")
    yield from (_refused(f"`gatework` with `{flag}`") for flag in flags if flag in arguments.options)


def _refused(subject: str) -> Danger:
    return Danger("self-approval", f"{subject} is a person's decision")
