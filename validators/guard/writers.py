"""The files that a command writes, moves or removes."""

import posixpath
from collections.abc import Iterator
from typing import Literal, NamedTuple

from .command import Arguments, Command


class _Writer(NamedTuple):
    """Which operands it writes, and the options that name a file. It writes only if given one of `needs`."""

    programs: str
    operands: Literal["all", "after the first", "destination", "moved", "none"]
    valued: str = ""
    outputs: str = ""
    needs: str = ""
    # With one of these, the first operand is a file like the rest.
    instead_of_first: str = ""
    unless: str = ""


_WRITERS = (
    _Writer("> tee sponge rm unlink rmdir trash trash-put vi vim nvim nano ed ex dos2unix unix2dos", "all"),
    _Writer("shred touch truncate", "all", "-s --size -r --reference -d --date -t -n"),
    _Writer("set-content add-content clear-content out-file new-item remove-item del erase", "all", "-Value"),
    _Writer("chmod", "all"),
    _Writer("chown chgrp", "after the first", instead_of_first="--reference"),
    _Writer("cp ln copy-item", "destination", "-S --suffix", "-t --target-directory"),
    _Writer("install", "destination", "-m --mode -o --owner -g --group", "-t --target-directory"),
    _Writer("rsync", "destination", "-e --exclude --include --filter", unless="-n --dry-run"),
    _Writer("scp", "destination", "-i -P -o -F"),
    _Writer("mv move-item", "moved", "-S --suffix", "-t --target-directory"),
    _Writer("git-mv", "moved", unless="-n --dry-run"),
    _Writer("git-rm", "all", unless="--cached -n --dry-run"),
    _Writer("git-checkout", "all", needs="--"),
    _Writer("git-restore", "all", "-s --source", unless="-S --staged"),
    _Writer(
        "sed gsed",
        "after the first",
        "-e --expression -f --file",
        needs="-i -I --in-place",
        instead_of_first="-e --expression -f --file",
    ),
    _Writer("perl ruby", "all", "-e -E -M -I", needs="-i"),
    _Writer("awk gawk", "after the first", "-i -v -F -f", needs="-i", instead_of_first="-f"),
    _Writer("yq", "after the first", needs="-i --inplace"),
    _Writer("patch", "all", "-i --input -p -d", "-o --output", unless="--dry-run"),
    _Writer("curl sort", "none", outputs="-o --output"),
    _Writer("wget", "none", outputs="-O --output-document -P --directory-prefix"),
    _Writer("tar", "none", outputs="-C --directory", needs="-x --extract"),
    _Writer("unzip", "none", outputs="-d"),
    _Writer("openssl", "none", outputs="-out -keyout"),
    _Writer("ssh-keygen", "none", outputs="-f", unless="-l -y -F"),
)
_BY_PROGRAM = {program: writer for writer in _WRITERS for program in writer.programs.split()}


def written_by(command: Command) -> Iterator[str]:
    if command.program == ">":
        yield from command.words[1:2]
    elif command.program == "dd":
        yield from (word.removeprefix("of=") for word in command.words if word.startswith("of="))
    elif writer := _BY_PROGRAM.get(command.program):
        arguments = command.arguments(f"{writer.valued} {writer.outputs}")
        if (arguments.flag(writer.needs) or not writer.needs) and not arguments.affirms(writer.unless):
            yield from _targets(writer, arguments)


def _targets(writer: _Writer, arguments: Arguments) -> list[str]:
    operands, outputs = list(filter(None, arguments.operands)), arguments.values(writer.outputs)
    match writer.operands:
        case "all":
            return [*operands, *outputs]
        case "after the first":
            return operands if arguments.flag(writer.instead_of_first) else operands[1:]
        case "none":
            return outputs
        case _ if not operands:
            return []
        case _:
            *sources, last = [*operands, *(f"{folder}/" for folder in outputs[:1])]
            into_folder = len(sources) > 1 or posixpath.basename(last) in ("", ".", "..", "~")
            names = (posixpath.basename(source.rstrip("/")) for source in sources)
            made = [posixpath.join(last, name) for name in names] if into_folder else [last]
            return [*made, *sources] if writer.operands == "moved" else made
