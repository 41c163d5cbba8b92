"""What a command prints and saves, as far as that can be told, since a later command may run it."""

import posixpath
from collections.abc import Mapping

from .command import DOWNLOADED, UNKNOWN, Command

_DOWNLOADERS = "curl wget fetch http https xh aria2c nc ncat iwr irm invoke-webrequest invoke-restmethod"
_SAVE_AS = "-o --output --output-document"
# Stand-ins: only the kind of place matters.
_FIXED = {"pwd": ".", "mktemp": "/tmp/tmp.0", "date": "0", "nproc": "0"}
# Each prints lines for `eval` that only set the shell up. A program, and the verbs with which it does so.
_SHELL_SET_UP = {
    **dict.fromkeys(("pyenv", "rbenv", "nodenv"), ("init", "virtualenv-init")),
    **dict.fromkeys(("conda", "mamba", "micromamba"), ("shell", "shell.bash", "shell.zsh", "shell.posix")),
    **dict.fromkeys(("fnm", "opam"), ("env",)),
    "brew": ("shellenv",),
    "mise": ("activate",),
    "ssh-agent": ("",),
}


def printed_by(command: Command, files: Mapping[str, str]) -> str:
    program, operands = command.program, command.arguments(in_order=True).operands
    if program in _DOWNLOADERS.split():
        return DOWNLOADED
    if "".join(operands[:1]) in _SHELL_SET_UP.get(program, ()):
        return ":\n"
    if program == "echo":
        return " ".join(operands).replace("\\n", "\n") + "\n"
    if program == "printf" and operands:
        form, *values = operands
        text = "".join(form.replace("%s", value, 1) for value in values) if form.count("%s") == 1 else form
        return UNKNOWN if "%" in text or "\\" in text.replace("\\n", "") else text.replace("\\n", "\n")
    if program == "cat" and operands not in ([], ["-"]):
        return "".join(files.get(command.path(name), UNKNOWN) for name in operands)
    if program in ("cat", "tee"):
        return command.stdin or UNKNOWN
    if program in ("which", "command", "realpath") and len(operands) == 1:
        return operands[0]
    return _FIXED.get(program) or (DOWNLOADED if DOWNLOADED in (command.stdin or "") else UNKNOWN)


def saved_by(command: Command) -> dict[str, str]:
    """The text of each file that it makes, by path."""
    if command.program == "tee":
        return {command.path(name): command.stdin or UNKNOWN for name in command.arguments().operands}
    if command.program not in ("curl", "wget"):
        return {}
    options = f"{_SAVE_AS} -O" if command.program == "wget" else _SAVE_AS
    arguments = command.arguments(options)
    names = arguments.values(options)
    if not names and (command.program == "wget" or arguments.flag("-O --remote-name")):
        names = [posixpath.basename(url.partition("?")[0]) for url in arguments.operands]
    return {command.path(name): DOWNLOADED for name in names}
