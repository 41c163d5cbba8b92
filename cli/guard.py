"""`gatework guard`: classifies a command or a path, and runs nothing."""

from argparse import Namespace

from ..core.errors import GateworkError
from ..core.guard.ruling import rule_on_command, rule_on_path
from .output import Exit, say, say_json


def guard(arguments: Namespace) -> Exit:
    if not arguments.project.is_dir():
        raise GateworkError(f"{arguments.project} is not a folder")
    if arguments.command is not None:
        ruling = rule_on_command(arguments.project, arguments.command)
    else:
        ruling = rule_on_path(arguments.project, arguments.path)
    if arguments.json:
        say_json(ruling.as_json())
    elif ruling.danger:
        outcome = f"Allowed by {ruling.granted_by}." if ruling.granted_by else ruling.advice
        say(f"Destructive ({ruling.danger.category}): {ruling.danger.reason}.\n{outcome}")
    else:
        say("Not destructive.")
    return Exit.CHECK_FAILED if ruling.is_blocked else Exit.DONE
