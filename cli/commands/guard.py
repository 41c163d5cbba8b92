"""gatework guard"""

from argparse import Namespace

from ...core.guard.ruling import rule_on
from ..output import Exit, report


def guard(arguments: Namespace) -> Exit:
    # Not through the Workbench, whose imports a call cannot afford.
    ruling = rule_on(arguments.project, command=arguments.command, path=arguments.path)
    text = "Not destructive."
    if ruling.danger:
        outcome = f"Allowed by {ruling.granted_by}." if ruling.granted_by else ruling.advice
        text = f"Destructive ({ruling.danger.category}): {ruling.danger.reason}.\n{outcome}"
    report(arguments, ruling.as_json(), text)
    return Exit.CHECK_FAILED if ruling.is_blocked else Exit.DONE
