"""Shapes that earlier versions of Groundwork wrote, and that `gatework migrate` upgrades."""

import re
from typing import Any

MIGRATE = "run `gatework migrate`"
OLD_DEFINITION_OF_DONE = ".sdlc/requirements/definition-of-done.md"

_BRACKETED = re.compile(r"([A-Z][\w ]*?) ?\(([^()\n]*)\)")


def older_shape(fields: dict[str, Any]) -> tuple[str, str] | None:
    """The key at fault and why, for front matter that no longer validates."""
    if fields.get("type") == "interface" and "interaction" in fields:
        return "interaction", "interaction now belongs on each operation"
    if fields.get("type") == "test_strategy" and not any("verif" in str(key) for key in fields):
        return "type", "a test strategy now needs verification_mode"
    return None


def older_characteristic(written: str) -> tuple[str, str] | None:
    """The old words and the new, for a characteristic such as `Observability (extension)`."""
    if not (match := _BRACKETED.match(written)):
        return None
    name, remark = match.groups()
    return match[0], f"Extension: {name}" if "extension" in remark.lower() else name
