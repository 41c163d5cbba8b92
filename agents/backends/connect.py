"""Names the back ends, and looks for what they need without importing any."""

import os
import shutil
from pathlib import Path
from typing import Literal, NamedTuple, get_args

BackendName = Literal["anthropic", "host", "offline", "command", "openai", "replay"]
PresetName = Literal["claude", "codex", "opencode"]
PAID: tuple[BackendName, ...] = ("anthropic", "openai", "command")

_CREDENTIALS = (
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "ANTHROPIC_PROFILE",
    "ANTHROPIC_IDENTITY_TOKEN",
    "ANTHROPIC_IDENTITY_TOKEN_FILE",
)


class Player(NamedTuple):
    """Who plays a role. `model` is the back end's name for it, and `name` the one that is shown and priced.

    `step_budget` is set for a player that counts its own cost: the dollars that one step may spend.
    """

    backend: BackendName
    model: str = ""
    name: str = ""
    max_tokens: int = 32_000
    step_budget: float | None = None


def anthropic_credential() -> str | None:
    """Says where the SDK would find one, without paying for its import."""
    profiles = Path(os.environ.get("ANTHROPIC_CONFIG_DIR") or "~/.config/anthropic").expanduser()
    has_profile = (profiles / "active_config").is_file() or (profiles / "configs/default.json").is_file()
    return next(filter(os.environ.get, _CREDENTIALS), f"the profile in {profiles}" if has_profile else None)


def default_backend() -> BackendName:
    return "anthropic" if anthropic_credential() else "offline"


def coding_clis() -> list[str]:
    """The programs on PATH that `command` has a preset for. They are to be offered, never chosen."""
    return [name for name in get_args(PresetName) if shutil.which(name)]
