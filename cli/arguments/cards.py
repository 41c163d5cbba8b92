"""The commands for cards and the gate."""

from pathlib import Path

from .common import Commands, add_command, add_dispatch_flags, add_sandbox_flag

_STAGES_ALONE = ("plan", "tests", "build", "gate", "qa", "review", "check")
_STAGES_TO_RERUN = ("plan", "tests", "build", "gate", "review")


def add(commands: Commands) -> None:
    _add_runs(commands)
    _add_controls(commands)
    _add_proofs(commands)


def _add_runs(commands: Commands) -> None:
    plan = add_command(commands, "plan", "runs:plan", "split the spec into cards, and preview them")
    build = add_command(commands, "build", "runs:build", "build cards test-first, behind the gate")
    build.add_argument("cards", nargs="*", metavar="CARD", help="default: all")
    stage = add_command(
        commands, "run", "runs:run_stage", "run one stage on a card, a branch, a range or the diff"
    )
    stage.add_argument("stage", choices=_STAGES_ALONE, help="check is the last three")
    stage.add_argument("target", metavar="TARGET", help="a card's ID, a branch, A..B, or diff")
    stage.add_argument("--dod", action="append", default=[], metavar="TEXT", help="what the change must do")
    for command in (plan, build, stage):
        command.add_argument(
            "--yes", action="store_true", help="take each recommendation that needs no person"
        )
        add_dispatch_flags(command)


def _add_controls(commands: Commands) -> None:
    board = add_command(commands, "cards", "cards:cards", "show the hand-back: each card, with its evidence")
    board.add_argument("card", nargs="?", metavar="CARD", help="show one card in full")
    board.add_argument("--yaml", action="store_true", help="print it as YAML")
    steer = add_command(commands, "steer", "cards:steer", "give a card's agents a note that binds them")
    rerun = add_command(commands, "rerun", "cards:rerun", "take a card back to a stage")
    park = add_command(commands, "park", "cards:park", "stop work on a card, and keep it")
    for command in (steer, rerun, park):
        command.add_argument("card", metavar="CARD")
    steer.add_argument("note", metavar="TEXT")
    rerun.add_argument("stage", nargs="?", choices=_STAGES_TO_RERUN, help="default: its current step")


def _add_proofs(commands: Commands) -> None:
    verify = add_command(commands, "verify", "gate:verify", "run the evidence of every built card again")
    verify.add_argument(
        "--ci", action="store_true", help="write nothing, and fail on an unproved or unsigned must"
    )
    add_sandbox_flag(verify)
    land = add_command(
        commands, "land", "cards:land", "merge the finished cards into your branch; never pushes"
    )
    land.add_argument("--yes", action="store_true", help="land without asking")
    add_sandbox_flag(land)

    gate = add_command(commands, "gate", "gate:gate", "judge the work on a card; needs no .sdlc and no model")
    gate.add_argument("card", type=Path, metavar="CARD.yaml")
    gate.add_argument(
        "--pinned", required=True, metavar="REV", help="the commit that holds the failing tests"
    )
    gate.add_argument("--head", metavar="REV", help="the work (default: the working tree)")
    gate.add_argument(
        "--setup", metavar="COMMAND", help="installs dependencies; the one step with the network"
    )
    gate.add_argument("--timeout", type=float, metavar="SECONDS", help="for each command (default: 300)")
    gate.add_argument("--probe", action="store_true", help="also look for changes that no test notices")
    add_sandbox_flag(gate)
