"""The commands for recordings."""

from pathlib import Path

from .common import Commands, add_command


def add(commands: Commands) -> None:
    demo = add_command(
        commands,
        "demo",
        "demo:demo",
        "play a recorded run, from brief to release; no key is needed",
        new_project="an empty folder; default: a new one, gatework-demo",
    )
    demo.add_argument("--headless", action="store_true", help="run it through, with the recorded answers")
    demo.add_argument("--recording", type=Path, metavar="PATH", help="play this one, not the packaged one")

    record = add_command(commands, "record", "demo:record", "write a run as a file for --backend replay")
    record.add_argument("out", type=Path, metavar="OUT", help="the YAML file to write")
    record.add_argument("run_id", nargs="?", metavar="RUN", help="default: the current run")
