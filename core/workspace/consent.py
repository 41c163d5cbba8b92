"""Commands run outside the sandbox only on the user's own word, never on a project's."""

import os

from ..errors import GateworkError
from .sandbox import SANDBOXED, why_no_sandbox


class NoSandbox(GateworkError):
    pass


def sandbox_or_consent(wanted: bool) -> str:
    """What the evidence says of the sandbox."""
    if not wanted:
        return "none, as the caller asked (--no-sandbox)"
    if os.environ.get("GATEWORK_NO_SANDBOX") == "1":
        return "none, as GATEWORK_NO_SANDBOX asked"
    if (reason := why_no_sandbox()) is None:
        return SANDBOXED
    from ..settings import Settings

    if Settings.load().sandbox == "optional":
        return f"none, as personal settings allow: {reason}"
    raise NoSandbox(
        f"there is no sandbox: {reason}. Install it, or pass --no-sandbox to run the code with your own rights"
    )
