"""What a release tells a front end."""

from ..engine.events import Event


class Released(Event):
    logged = "always"
    signed_as: str
    summary: str
    caveats: list[str]
