"""`gatework guard`: classifies a command or a path, and runs nothing."""

from argparse import Namespace

from ..core.guard.ruling import rule_on
from .output import Exit, say, say_json


def guard(arguments: Namespace) -> Exit:
    # Not through the Workbench, whose imports a call cannot afford.
    ruling = rule_on(arguments.project, command=arguments.command, path=arguments.path)
    if arguments.json:
        say_json(ruling.as_json())
    elif ruling.danger:
        outcome = f"Allowed by {ruling.granted_by}." if ruling.granted_by else ruling.advice
        say(f"Destructive ({ruling.danger.category}): {ruling.danger.reason}.\n{outcome}")
    else:
        say("Not destructive.")
    return Exit.CHECK_FAILED if ruling.is_blocked else Exit.DONE
