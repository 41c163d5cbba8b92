"""The commands that start, answer and show a run."""

from pathlib import Path

from ...validators.kinds import STAGES
from .common import Commands, add_command, add_dispatch_flags, add_sandbox_flag


def add(commands: Commands) -> None:
    _add_starts(commands)
    _add_answers(commands)


def _add_starts(commands: Commands) -> None:
    demo = add_command(
        commands,
        "demo",
        "demo:demo",
        "play a recorded run, from brief to release; no key is needed",
        new_project="an empty folder; default: a new one, gatework-demo",
    )
    demo.add_argument("--headless", action="store_true", help="run it through, with the recorded answers")
    demo.add_argument("--recording", type=Path, metavar="PATH", help="play this one, not the packaged one")

    workbench = add_command(commands, "open", "workbench:open_workbench", "open the workbench", reports=False)
    workbench.add_argument(
        "brief", nargs="?", type=Path, metavar="BRIEF", help="a Markdown or text file to start on"
    )
    add_dispatch_flags(workbench)

    spec = add_command(commands, "spec", "runs:spec", "take a brief through requirements, design and QA")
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
    add_dispatch_flags(spec)

    resume = add_command(commands, "resume", "runs:resume", "continue the pinned run")
    resume.add_argument(
        "--yes", action="store_true", default=None, help="take each recommended answer from here on"
    )
    add_dispatch_flags(resume)

    add_command(commands, "status", "status:status", "show the set, the run and its spend")


def _add_answers(commands: Commands) -> None:
    answer = add_command(
        commands, "answer", "replies:answer", "show or answer the question that a run waits on"
    )
    reply = answer.add_mutually_exclusive_group()
    reply.add_argument("text", nargs="?", metavar="TEXT", help="the answer, in words")
    reply.add_argument("--pick", type=int, metavar="N", help="take option N")
    reply.add_argument("--defer", action="store_true", help="leave it as an open question")
    reply.add_argument("--accept", action="store_true", help="accept the plan on show")
    answer.add_argument("--card", metavar="CARD", help="which card's question, if several wait")

    about = "the host back end: you, or your agent, play the roles"
    agent = commands.add_parser("agent", help=about, description=about).add_subparsers(
        metavar="COMMAND", required=True
    )
    add_sandbox_flag(
        add_command(agent, "next", "replies:next_packets", "hand out the packets that wait for a reply")
    )
    submit = add_command(agent, "submit", "replies:submit", "take the reply to one packet")
    submit.add_argument("step", metavar="STEP", help="the packet's step")
    submit.add_argument("file", metavar="FILE", help="the reply as JSON, or - for standard input")
