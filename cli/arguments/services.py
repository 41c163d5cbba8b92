"""The commands that check the machine, and tell people."""

from .common import Commands, add_command


def add(commands: Commands) -> None:
    notify = add_command(commands, "notify", "notify:notify", "list the channels that hear about runs")
    notify.add_argument("--test", action="store_true", help="send a message to each")
