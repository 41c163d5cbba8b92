"""Shells and interpreters: where each takes its code from, and what can be told of code in another language."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from .approving import approves_in_python
from .command import DOWNLOADED, Command, Unresolvable, has_wildcard, is_known, is_opaque
from .launchers import Launched

# The command that stands for running code from a download.
RUNS_DOWNLOAD = "run-download"


class _Interpreter(NamedTuple):
    """`inline` are the options whose value is code; for a shell, the one that makes code of the first operand."""

    programs: str
    inline: str = ""
    valued: str = ""
    is_shell: bool = False


_INTERPRETERS = (
    _Interpreter(
        "sh bash zsh dash ksh ash fish csh tcsh", "-c", "-o +o -O --rcfile --init-file", is_shell=True
    ),
    _Interpreter("source . iex invoke-expression at batch", is_shell=True),
    _Interpreter("python py pypy ipython", "-c", "-m -W -X"),
    _Interpreter("node nodejs bun deno tsx ts-node", "-e --eval -p --print", "-r --require --import"),
    _Interpreter("perl ruby lua rscript osascript expect", "-e -E", "-I -M -r"),
    _Interpreter("php", "-r", "-d"),
)
_BY_PROGRAM = {program: kind for kind in _INTERPRETERS for program in kind.programs.split()}
_STANDARD_INPUT = ("-", "/dev/stdin", "/dev/fd/0")

_STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`]*+`)"""
_SPAWN = r"system|popen|Popen|run|call|check_call|check_output|getoutput|exec\w*|spawn\w*|shell_exec"
# A call in another language, and the command that does the same. A string on its own is only a mention.
_CALLS = (
    rf"(?:\b(?:{_SPAWN})\s*\(?\s*\[?\s*[fr]?(?P<spawned>{_STRING}(?:\s*,\s*\[?\s*{_STRING})*+))"
    rf"|\bopen\(\s*(?P<opened>{_STRING})\s*,\s*(?:mode=)?['\"](?:[wax]|r\+)"
    rf"|\b(?:(?:write|append)File(?:Sync)?|remove|unlink(?:Sync)?|File\.write)\(\s*(?P<written>{_STRING})"
    rf"|\bPath\(\s*(?P<path>{_STRING})\s*\)\.(?:write_|unlink|touch)"
    r"|\b(?P<tree>rmtree|remove_tree|rm_rf?|removedirs|rimraf|(?:rm|rmdir)(?:Sync)?(?=\([^\n]{0,200}recursive))\b"
    r"|\.(?P<dropped>dropDatabase|deleteMany|drop_all|drop_database)\("
    rf"|\.(?:execute|executescript|query)\(\s*(?P<sql>{_STRING})"
    r"|\b(?P<ours>(?:from|import)\s+gatework\.(?:cli|core\.guard))\b"
    r"|\b(?P<fetched>(?:exec|eval)\([^\n]{0,80}?(?:urlopen|requests\.get|fetch)\()"
    rf"|{_STRING}"
)


def interpreted_by(command: Command, files: Mapping[str, str]) -> Iterator[Launched]:
    """`files` holds what earlier commands of the same script have written."""
    if command.program in ("awk", "gawk", "mawk"):
        yield from _calls_in(" ".join(command.words[1:]), command)
    if interpreter := _BY_PROGRAM.get(command.program):
        yield from _run_by(interpreter, command, files)
    elif "/" in command.words[0] and (text := files.get(command.path(command.words[0]))):
        language = re.match(r"#!.*\b(python|node|perl|ruby)", text)
        yield from _read(text, _BY_PROGRAM[language[1] if language else "sh"], command)


def _run_by(interpreter: _Interpreter, command: Command, files: Mapping[str, str]) -> Iterator[Launched]:
    valued = interpreter.valued if interpreter.is_shell else f"{interpreter.valued} {interpreter.inline}"
    if "-m" in valued.split() and (module := _module_run_by(command)):
        yield module
        return
    arguments = command.arguments(valued, in_order=True)
    operands = arguments.operands
    if interpreter.is_shell and arguments.affirms("-n"):
        return
    if arguments.affirms(interpreter.inline) or arguments.values(interpreter.inline):
        for code in operands[:1] if interpreter.is_shell else arguments.values(interpreter.inline):
            yield from _read(code, interpreter, command)
    elif not operands or operands[0] in _STANDARD_INPUT or _reads_input(command, interpreter):
        yield from _read(command.stdin or "", interpreter, command)
    elif DOWNLOADED in operands[0] or operands[0].startswith(("http://", "https://")):
        yield command.running(RUNS_DOWNLOAD)
    elif (text := files.get(command.path(operands[0]))) is not None:
        yield from _read(text, interpreter, command)
    elif is_known(operands[0]) and not has_wildcard(operands[0]):
        # A script that we cannot read may still be one that we know by name, such as manage.py.
        yield command.running(*operands)


def _reads_input(command: Command, interpreter: _Interpreter) -> bool:
    options = command.arguments(in_order=True).options
    return interpreter.is_shell and (command.program == "at" or "-s" in options)


def _module_run_by(command: Command) -> Command | None:
    """All that follows `python -m` belongs to the module."""
    for at, word in enumerate(command.words[1:], 1):
        if option := re.fullmatch(r"-[BEIOPSqsu]*m(.*)", word):
            attached, rest = option[1], command.words[at + 1 :]
            return command.running(attached, *rest) if attached else command.running(*rest)
        if word == "-c" or not (word.startswith("-") or command.words[at - 1] in ("-W", "-X")):
            break
    return None


def _read(code: str, interpreter: _Interpreter, command: Command) -> Iterator[Launched]:
    if code.lstrip().startswith(DOWNLOADED):
        yield command.running(RUNS_DOWNLOAD)
    elif interpreter.is_shell:
        yield code
    elif code and is_opaque(code.strip()[:1]):
        raise Unresolvable(f"the code given to `{command.program}`")
    elif code:
        yield from _calls_in(code, command)


def _calls_in(code: str, command: Command) -> Iterator[Launched]:
    if approves_in_python(code):
        yield command.running("gatework", "approve")
    for call in re.finditer(_CALLS, code):
        strings = [string[1:-1] for string in re.findall(_STRING, call[call.lastgroup or 0])]
        match call.lastgroup:
            case "spawned":
                yield strings[0] if len(strings) == 1 else command.running(*strings)
            case "opened" | "written" | "path":
                yield command.running(">", strings[0])
            case "tree":
                yield command.running("rm", "-r")
            case "dropped":
                yield command.running("dropdb")
            case "sql":
                yield command.running("sqlite", *strings)
            case "ours":
                yield command.running("gatework", "approve")
            case "fetched":
                yield command.running(RUNS_DOWNLOAD)
            case _:
                pass
