"""Every command and flag."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..validators.kinds import STAGES

_BACKENDS = ("anthropic", "host", "offline")
_CARD_STAGES = ("plan", "tests", "build", "gate", "review")


def parse(argv: Sequence[str]) -> Namespace:
    # With no command, the workbench opens, and takes the flags of `open`.
    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help", "--version")):
        argv = ["open", *argv]
    if argv[0] == "--version":
        from importlib.metadata import version

        print(f"gatework {version('gatework')}")
        raise SystemExit(0)
    return _parser().parse_args(argv)


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="gatework",
        description="From an idea to verified code. With no command, opens the workbench.",
        epilog="Exit status: 0 done, 1 a check failed, 2 bad usage or input, 3 waiting for a person or an agent.",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    workbench = _command(commands, "open", "workbench:open_workbench", "open the workbench", reports=False)
    workbench.add_argument(
        "brief", nargs="?", type=Path, metavar="BRIEF", help="a Markdown or text file to start on"
    )
    _dispatching(workbench)

    spec = _command(commands, "spec", "runs:spec", "take a brief through requirements, design and QA")
    source = spec.add_mutually_exclusive_group()
    source.add_argument(
        "brief",
        nargs="?",
        metavar="BRIEF",
        help="a file, or - for standard input; omit to go on from the set",
    )
    source.add_argument("--idea", metavar="TEXT", help="the brief, in words")
    spec.add_argument("--through", choices=STAGES, default="qa", help="the last stage to run (default: qa)")
    spec.add_argument(
        "--yes", action="store_true", help="take each recommended answer; artifacts stay drafts"
    )
    spec.add_argument("--fresh", action="store_true", help="set aside an unfinished run")
    _dispatching(spec)

    resume = _command(commands, "resume", "runs:resume", "continue the pinned run")
    resume.add_argument(
        "--yes", action="store_true", default=None, help="take each recommended answer from here on"
    )
    _dispatching(resume)

    answer = _command(commands, "answer", "replies:answer", "show or answer the question that a run waits on")
    reply = answer.add_mutually_exclusive_group()
    reply.add_argument("text", nargs="?", metavar="TEXT", help="the answer, in words")
    reply.add_argument("--pick", type=int, metavar="N", help="take option N")
    reply.add_argument("--defer", action="store_true", help="leave it as an open question")
    reply.add_argument("--accept", action="store_true", help="accept the plan on show")
    answer.add_argument("--card", metavar="CARD", help="which card's question, if several wait")

    _command(commands, "status", "status:status", "show the set, the run and its spend")

    check = _command(commands, "check", "check:check", "run every rule that needs no model")
    check.add_argument(
        "--strict", action="store_true", help="also fail on warnings, except advice on wording"
    )
    check.add_argument(
        "--fail-on", action="append", default=[], metavar="RULE,...", help="also fail on these rules"
    )
    check.add_argument(
        "--fix", action="store_true", help="first rebuild the derived files that are out of date"
    )
    check.add_argument(
        "--github", action="store_true", help="add GitHub annotations (the default in Actions)"
    )
    check.add_argument("--explain", metavar="RULE", help="say why a rule exists; 'all' lists every rule")

    lint = _command(commands, "lint", "check:lint", "run the wording rules on a text file")
    lint.add_argument("file", type=Path, metavar="FILE", help="one requirement per line")

    migrate = _command(
        commands, "migrate", "migrate:migrate", "upgrade older .sdlc shapes, by diff and sign-off"
    )
    migrate.add_argument("--yes", action="store_true", help="write the diff without asking")

    _card_commands(commands)

    about = "the host back end: you, or your agent, play the roles"
    agent = commands.add_parser("agent", help=about, description=about).add_subparsers(
        metavar="COMMAND", required=True
    )
    _running_code(
        _command(agent, "next", "replies:next_packets", "hand out the packets that wait for a reply")
    )
    submit = _command(agent, "submit", "replies:submit", "take the reply to one packet")
    submit.add_argument("step", metavar="STEP", help="the packet's step")
    submit.add_argument("file", metavar="FILE", help="the reply as JSON, or - for standard input")
    return parser


def _card_commands(commands: Any) -> None:
    plan = _command(commands, "plan", "runs:plan", "split the spec into cards, and preview them")
    build = _command(commands, "build", "runs:build", "build cards test-first, behind the gate")
    build.add_argument("cards", nargs="*", metavar="CARD", help="default: all")
    stage = _command(
        commands, "run", "runs:run_stage", "run one stage on a card, a branch, a range or the diff"
    )
    stage.add_argument(
        "stage", choices=(*_CARD_STAGES[:4], "qa", "review", "check"), help="check is the last three"
    )
    stage.add_argument("target", metavar="TARGET", help="a card's ID, a branch, A..B, or diff")
    stage.add_argument("--dod", action="append", default=[], metavar="TEXT", help="what the change must do")
    for command in (plan, build, stage):
        command.add_argument(
            "--yes", action="store_true", help="take each recommendation that needs no person"
        )
        _dispatching(command)

    board = _command(commands, "cards", "cards:cards", "show the hand-back: each card, with its evidence")
    board.add_argument("card", nargs="?", metavar="CARD", help="show one card in full")
    board.add_argument("--yaml", action="store_true", help="print it as YAML")
    steer = _command(commands, "steer", "cards:steer", "give a card's agents a note that binds them")
    rerun = _command(commands, "rerun", "cards:rerun", "take a card back to a stage")
    park = _command(commands, "park", "cards:park", "stop work on a card, and keep it")
    for command in (steer, rerun, park):
        command.add_argument("card", metavar="CARD")
    steer.add_argument("note", metavar="TEXT")
    rerun.add_argument("stage", nargs="?", choices=_CARD_STAGES, help="default: its current step")

    _running_code(_command(commands, "verify", "gate:verify", "run the evidence of every built card again"))
    land = _command(commands, "land", "cards:land", "merge the finished cards into your branch; never pushes")
    land.add_argument("--yes", action="store_true", help="land without asking")
    _running_code(land)

    gate = _command(commands, "gate", "gate:gate", "judge the work on a card; needs no .sdlc and no model")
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
    _running_code(gate)


def _running_code(command: ArgumentParser) -> None:
    command.add_argument(
        "--no-sandbox",
        dest="sandbox",
        action="store_false",
        help="run the project's code with your own rights",
    )


def _command(commands: Any, name: str, run: str, about: str, *, reports: bool = True) -> ArgumentParser:
    command: ArgumentParser = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
    command.set_defaults(run=run, json=False)
    command.add_argument(
        "--project", type=Path, default=Path(), metavar="DIR", help="default: the working directory"
    )
    if reports:
        command.add_argument("--json", action="store_true", help="print one JSON document")
    return command


def _dispatching(command: ArgumentParser) -> None:
    _running_code(command)
    command.add_argument(
        "--backend", choices=_BACKENDS, help="default: anthropic if you have a credential, else offline"
    )
    command.add_argument(
        "--budget", type=float, metavar="USD", help="the cap on the run's spend (default: 5)"
    )
