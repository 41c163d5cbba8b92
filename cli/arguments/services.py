"""The commands that check the machine, tell people, record a run, and set up a shell."""

from pathlib import Path

from .common import Commands, add_command


def add(commands: Commands) -> None:
    doctor = add_command(commands, "doctor", "doctor:doctor", "check this machine, and say how to mend it")
    doctor.add_argument(
        "--backend",
        choices=("anthropic", "openai", "command"),
        help="check this one, in place of your usual one",
    )

    notify = add_command(commands, "notify", "notify:notify", "list the channels that hear about runs")
    notify.add_argument("--test", action="store_true", help="send a message to each")

    record = add_command(commands, "record", "demo:record", "write a run as a file for --backend replay")
    record.add_argument("out", type=Path, metavar="OUT", help="the YAML file to write")
    record.add_argument("run_id", nargs="?", metavar="RUN", help="default: the current run")

    about = "print the script that completes commands and flags in a shell"
    completion = commands.add_parser("completion", help=about, description=about, allow_abbrev=False)
    completion.set_defaults(run="completion:completion", json=False)
    completion.add_argument("shell", choices=("bash", "zsh", "fish"))
