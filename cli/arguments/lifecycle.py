"""The commands that govern a run."""

from .common import Commands, add_command, add_dispatch_flags

_IMPACTS = ("architecture", "security", "budget", "scope", "delivery")


def add(commands: Commands) -> None:
    _add_release(commands)
    _add_decisions(commands)
    _add_history(commands)


def _add_release(commands: Commands) -> None:
    release = add_command(
        commands, "release", "runs:release", "review security, document, and sign the release"
    )
    release.add_argument("--yes", action="store_true", help="sign it as unattended")
    add_dispatch_flags(release)
    add_command(
        commands, "readiness", "lifecycle:readiness", "show the Definition of Done against the evidence"
    )


def _add_decisions(commands: Commands) -> None:
    decisions = add_command(commands, "decisions", "decisions:decisions", "list, add or settle decisions")
    change = decisions.add_mutually_exclusive_group()
    change.add_argument("--add", metavar="QUESTION", help="put it in the queue")
    change.add_argument("--resolve", metavar="ID", help="a DEC- or Q- ID; give --resolution too")
    change.add_argument("--waive", metavar="ID", help="go on without settling it")
    decisions.add_argument(
        "--impact", choices=_IMPACTS, default="scope", help="of the one added (default: scope)"
    )
    decisions.add_argument(
        "--before", default="design", metavar="STAGE", help="design (default), build or release"
    )
    decisions.add_argument("--resolution", default="", metavar="TEXT", help="what was decided")
    decisions.add_argument("--by", default="", metavar="NAME", help="default: git's user.name")

    ready = add_command(
        commands,
        "dor",
        "decisions:definition_of_ready",
        "the definition of ready: do decisions hold up a stage?",
    )
    ready.add_argument("--stage", default="build", help="design, build (default) or release")
    ready.add_argument("--mode", choices=("blocking", "approval", "warn"), help="default: the team's setting")

    approve = add_command(commands, "approve", "lifecycle:approve", "list the approvals, or give one")
    approve.add_argument(
        "artifact",
        nargs="?",
        metavar="WHAT",
        help="requirements, design, qa, plan, release or destructive-action[:CARD]",
    )
    approve.add_argument("--digest", help="approve only if this is what waits")
    approve.add_argument("--comments", default="", metavar="TEXT", help="why a grant is given")
    approve.add_argument("--revoke", action="store_true", help="take a grant back")


def _add_history(commands: Commands) -> None:
    trace = add_command(commands, "trace", "lifecycle:trace", "show the history of a run, card or artifact")
    trace.add_argument("subject", nargs="?", metavar="ID", help="default: the current run")

    rollback = add_command(
        commands, "rollback", "lifecycle:rollback", "go back to a signed stage or a finished card"
    )
    rollback.add_argument(
        "target", nargs="?", metavar="TARGET", help="a stage, a card or undo; omit to list them"
    )
    rollback.add_argument("--yes", action="store_true", help="go back without asking")

    add_command(commands, "runs", "lifecycle:runs", "list this project's runs")
    add_command(commands, "validate", "lifecycle:validate", "check the project's assets and its runs' files")
