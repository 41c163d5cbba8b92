"""What Gatework adds to a project's Claude Code files, and how it takes that out again."""

import re
from importlib.resources import files
from typing import Any

from .hooks import HANDLERS
from .json_file import JsonFile

SERVERS = ".mcp.json"
SETTINGS = ".claude/settings.json"
_SERVER = {"type": "stdio", "command": "gatework", "args": ["mcp"]}
# Also a hook that the user has adapted, such as `uv run gatework hook …`.
_OUR_HOOK = re.compile(r"\bgatework hook [A-Z]")
_SECONDS = 30


def slash_commands() -> dict[str, str]:
    """The text of each, by its path in the project."""
    shipped = sorted((files(__package__ or "") / "commands").iterdir(), key=lambda file: file.name)
    return {f".claude/commands/{file.name}": file.read_text(encoding="utf-8") for file in shipped}


def add_to(servers: JsonFile, settings: JsonFile) -> None:
    servers.part(servers.data, "mcpServers", {}).setdefault("gatework", _SERVER)
    events = settings.part(settings.data, "hooks", {})
    for event in HANDLERS:
        groups = settings.part(events, event, [])
        if not any(_is_ours(hook) for group in groups for hook in _hooks_of(settings, group)):
            command = f'gatework hook {event} --project "$CLAUDE_PROJECT_DIR"'
            # A group with no matcher applies to every tool.
            groups.append({"hooks": [{"type": "command", "command": command, "timeout": _SECONDS}]})


def remove_from(servers: JsonFile, settings: JsonFile) -> None:
    """A list or an object goes too, if ours was all that it held."""
    if "gatework" in servers.checked(servers.data.get("mcpServers", {}), dict, "'mcpServers'"):
        del servers.data["mcpServers"]["gatework"]
        _drop_if_empty(servers.data, "mcpServers")
    events = settings.checked(settings.data.get("hooks", {}), dict, "'hooks'")
    for event in HANDLERS:
        for group in list(settings.checked(events.get(event, []), list, f"'{event}'")):
            hooks = _hooks_of(settings, group)
            if not any(map(_is_ours, hooks)):
                continue
            hooks[:] = [hook for hook in hooks if not _is_ours(hook)]
            if not hooks:
                events[event].remove(group)
            _drop_if_empty(events, event)
            _drop_if_empty(settings.data, "hooks")


def _hooks_of(settings: JsonFile, group: Any) -> list[Any]:
    hooks = settings.checked(group, dict, "a group of hooks").get("hooks", [])
    return settings.checked(hooks, list, "'hooks'")


def _is_ours(hook: Any) -> bool:
    match hook:
        case {"command": str(command)}:
            return bool(_OUR_HOOK.search(command))
        case _:
            return False


def _drop_if_empty(holder: dict[str, Any], key: str) -> None:
    if not holder[key]:
        del holder[key]
