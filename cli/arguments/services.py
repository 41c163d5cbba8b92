"""The commands that check the machine, set up its shell, and tell people."""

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

    about = "print the script that completes commands and flags in a shell"
    completion = commands.add_parser("completion", help=about, description=about, allow_abbrev=False)
    completion.set_defaults(run="completion:completion", json=False)
    completion.add_argument("shell", choices=("bash", "zsh", "fish"))
