"""gatework completion. The script is static, so pressing Tab starts no Python."""

from argparse import Namespace

import shtab

from ..arguments import parser_of
from ..arguments.tree import commands_under
from ..output import Exit, say

_PATHS = {"DIR": shtab.DIRECTORY, **dict.fromkeys(("BRIEF", "CARD.yaml", "FILE", "OUT", "PATH"), shtab.FILE)}


def completion(arguments: Namespace) -> Exit:
    parser = parser_of()
    for command in commands_under(parser):
        for argument in command.arguments:
            if kind := _PATHS.get(str(argument.metavar)):
                vars(argument)["complete"] = kind
    say(shtab.complete(parser, arguments.shell))
    return Exit.DONE
