"""Chooses and opens a back end, importing only the one in use."""

import os
from pathlib import Path
from typing import Literal

from .base import Backend

BackendName = Literal["anthropic", "offline", "host"]

_CREDENTIALS = (
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "ANTHROPIC_PROFILE",
    "ANTHROPIC_IDENTITY_TOKEN",
    "ANTHROPIC_IDENTITY_TOKEN_FILE",
)


def default_backend() -> BackendName:
    """Looks where the SDK would for a credential, without paying for its import."""
    profiles = Path(os.environ.get("ANTHROPIC_CONFIG_DIR") or "~/.config/anthropic").expanduser()
    has_profile = (profiles / "active_config").is_file() or (profiles / "configs/default.json").is_file()
    return "anthropic" if has_profile or any(map(os.environ.get, _CREDENTIALS)) else "offline"


def connect(name: BackendName) -> Backend:
    if name == "anthropic":
        from .anthropic import AnthropicBackend

        return AnthropicBackend()
    from .offline.backend import OfflineBackend

    return OfflineBackend()
