"""A person's own keys, and the name by which the screen calls each key."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from textual.app import App
from textual.binding import Binding
from textual.keys import REPLACED_KEYS, Keys, format_key, key_to_character

from .table import BY_ID, PLACES, SECTIONS

_MODIFIERS = re.compile(r"(?:(?:ctrl|alt|shift|super)\+)*")
_NAMED = {key.value for key in Keys}
_NEVER_LETTERS = {
    "app.commands",
    *(action for section in SECTIONS if section.over_text for action in section.by_id),
}
# A process has one workbench, and its prose names keys in places that know of no app.
_chosen: dict[str, str] = {}


def use(app: App[Any], keymap: Mapping[str, str]) -> None:
    _chosen.clear()
    _chosen.update(keymap)
    app.set_keymap(keymap)


def keys_of(action: str, keymap: Mapping[str, str] = _chosen) -> list[str]:
    """By Textual's names for them."""
    keys = keymap.get(action, BY_ID[action].key)
    return [binding.key for binding in Binding.make_bindings([(keys, "")])]


def spelled(name: str) -> str:
    """As it is printed on the keyboard, and as the settings take it."""
    character = _character(name)
    return character if character.strip(" ,") else name


def key(*actions: str) -> str:
    """The first key of each action, for a hint."""
    names = (keys_of(action)[0] for action in actions)
    return "/".join(name if "+" in name or name == "enter" else format_key(name) for name in names)


def faults(keymap: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each is an action's ID, and what is wrong with its entry."""
    sound: dict[str, str] = {}
    for action, keys in keymap.items():
        if fault := _fault_in(action, keys):
            yield action, fault
        else:
            sound[action] = keys
    for action in sound:
        gained = set(keys_of(action, sound)) - set(keys_of(action, {}))
        rivals = (str(binding.id) for place in PLACES if BY_ID[action] in place for binding in place)
        for rival in dict.fromkeys(rivals):
            if rival != action and (shared := gained & set(keys_of(rival, sound))):
                yield action, f"{action}: {spelled(min(shared))} is also {rival}; give that another key"


def _fault_in(action: str, keys: str) -> str:
    if action not in BY_ID:
        guess = "".join(f"; did you mean {close}?" for close in get_close_matches(action, BY_ID, 1))
        return f"'{action}' is not an action{guess}"
    for name in map(str.strip, keys.split(",")):
        bare = _MODIFIERS.sub("", name, count=1)
        if not (bare in _NAMED or _character(bare)):
            return f"{action}: '{name}' is not a key; write it like x, X, ctrl+x, f5, space or comma"
        if action in _NEVER_LETTERS and _character(name):
            return f"{action}: '{name}' would be typed into the box; use a key such as ctrl+b or f5"
    return ""


def _character(name: str) -> str:
    """What the key types, if anything."""
    character = key_to_character(REPLACED_KEYS.get(name, name)) or ""
    return character if character.isprintable() else ""
