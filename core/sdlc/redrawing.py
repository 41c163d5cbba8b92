"""Brings a diagram up to date with its view, a line at a time, so that what a person added stays where it is."""

import re
from typing import Literal, NamedTuple

from ...validators.artifact import Artifact
from ...validators.bodies import MERMAID_FENCE
from ...validators.schemas import Diagram
from . import front_matter
from .c4 import View
from .c4_model import ELEMENT

_COMPONENT = re.compile(r"(?:ext_)?cmp_\w*\d{3}")
_INTERFACE = re.compile(r'"(IF-[\w-]+)"')


class _Key(NamedTuple):
    """What a line draws, whatever its labels say."""

    kind: Literal["header", "title", "element", "relation", "end of boundary", "other"]
    aliases: tuple[str, ...] = ()
    interface: str = ""

    @property
    def is_derived(self) -> bool:
        """Whether it stands for a component or an interface."""
        return bool(self.interface or (self.kind == "element" and _COMPONENT.fullmatch(self.aliases[0])))


def redrawn(diagram: Artifact[Diagram], view: View, *, with_model: bool = False) -> str:
    """Components and interfaces always follow the view. Actors and containers do only `with_model`."""
    text = diagram.text
    if set(diagram.meta.traces_from) != set(view.traces_from):
        text = front_matter.put(text, ["traces_from"], view.traces_from)
    if not (fence := MERMAID_FENCE.search(text)):
        return text
    return text[: fence.start(1)] + _merged(fence[1], view.mermaid, with_model) + text[fence.end(1) :]


def _merged(drawn: str, fresh: str, with_model: bool) -> str:
    wanted = {key: line for key, line in _keyed(fresh) if key.kind != "other"}
    needed = {alias for key in wanted if key.is_derived for alias in key.aliases}
    # A slot holds a line that is kept, and then the new lines that follow it.
    slots: list[list[str]] = []
    slot_of: dict[_Key, list[str]] = {}
    for key, line in _keyed(drawn):
        if key in wanted or not key.is_derived:
            slots.append([line])
            slot_of.setdefault(key, slots[-1])
    slot = slots[0]
    for key, line in wanted.items():
        follows_view = with_model or key.is_derived
        if key in slot_of:
            slot = slot_of[key]
            if follows_view and not _labels(slot[0]).startswith(_labels(line)):
                slot[0] = line
        elif follows_view or (key.kind == "element" and key.aliases[0] in needed):
            slot.append(line)
    return "\n".join(line for slot in slots for line in slot)


def _keyed(mermaid: str) -> list[tuple[_Key, str]]:
    keyed: list[tuple[_Key, str]] = []
    open_boundaries: list[str] = []
    for line in mermaid.split("\n"):
        bare, key = line.strip(), _Key("other")
        if (element := ELEMENT.match(line)) and not bare.startswith("Update"):
            keyword, alias, target, _ = element.groups()
            key = _Key("element", (alias,))
            if "Rel" in keyword:
                ends = (target, alias) if keyword == "Rel_Back" else (alias, target)
                key = _Key("relation", ends, next(iter(_INTERFACE.findall(line)), ""))
            if bare.endswith("{"):
                open_boundaries.append(alias)
        elif bare == "}" and open_boundaries:
            key = _Key("end of boundary", (open_boundaries.pop(),))
        elif bare.startswith("C4"):
            key = _Key("header")
        elif bare.startswith("title "):
            key = _Key("title")
        keyed.append((key, line))
    return keyed


def _labels(line: str) -> str:
    """Groundwork cleans its labels a little differently, so punctuation does not count."""
    return "".join(re.sub(r"\W+", "", label) + "|" for label in re.findall(r'"([^"]*)"', line))
