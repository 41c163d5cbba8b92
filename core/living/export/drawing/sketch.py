"""What a Mermaid C4 block asks to have drawn."""

import re
from typing import Literal, NamedTuple

from ....sdlc.c4_model import ELEMENT

Role = Literal["person", "system", "container", "component"]
_BOX = re.compile(r"(Person|System|Container|Component)(?:Db|Queue)?(_Ext)?")
_ARROW = re.compile(r"BiRel|Rel(?:_\w+)?")
_LABEL = re.compile(r'(\$\w+\s*=\s*)?"([^"]*)"')
_COMPONENT = re.compile(r"(?:ext_)?(cmp(?:_[a-z0-9]+)*_[0-9]{3,})")
_ROLES: dict[str, Role] = {
    "Person": "person",
    "System": "system",
    "Container": "container",
    "Component": "component",
}


class Box(NamedTuple):
    """`boundary` is the alias of the innermost one around it; `artifact`, the component that it stands for."""

    alias: str
    role: Role
    is_external: bool
    name: str
    technology: str
    description: str
    boundary: str
    artifact: str


class Arrow(NamedTuple):
    """`note` is an interface's ID, or a technology."""

    source: str
    target: str
    label: str
    note: str


class Sketch(NamedTuple):
    """`undrawn` are the lines that ask for something else."""

    title: str
    boxes: dict[str, Box]
    boundaries: dict[str, str]
    arrows: list[Arrow]
    undrawn: list[str]


def sketch_of(mermaid: str) -> Sketch | None:
    """None if it is not C4, or has nothing in it."""
    header, *lines = (line.strip() for line in mermaid.strip().split("\n"))
    title, within = "", [""]
    boxes: dict[str, Box] = {}
    boundaries: dict[str, str] = {}
    arrows: list[tuple[str, list[Arrow]]] = []
    undrawn: list[str] = []
    for line in lines:
        element = ELEMENT.match(line)
        keyword, alias, target, rest = element.groups() if element else ("", "", "", "")
        labels = [text.strip() for name, text in _LABEL.findall(rest) if not name]
        if line.startswith("title "):
            title = line.removeprefix("title ")
        elif line == "}":
            within = within[:-1] or [""]
        elif element and line.endswith("{"):
            boundaries[alias] = labels[0] if labels else alias
            within.append(alias)
        elif kind := _BOX.fullmatch(keyword):
            boxes[alias] = _box(alias, _ROLES[kind[1]], bool(kind[2]), labels, within[-1])
        elif _ARROW.fullmatch(keyword):
            label, note, *_ = *labels, "", ""
            arrows.append((line, _arrows(keyword, Arrow(alias, target, label, note))))
        elif line and not line.startswith(("%%", "Update")):
            undrawn.append(line)
    if not (header.startswith("C4") and boxes):
        return None
    drawn: dict[Arrow, None] = {}
    for line, asked in arrows:
        if _joins_two_boxes(asked[0], boxes):
            drawn |= dict.fromkeys(asked)
        else:
            undrawn.append(line)
    return Sketch(title, boxes, boundaries, list(drawn), undrawn)


def _joins_two_boxes(arrow: Arrow, boxes: dict[str, Box]) -> bool:
    return arrow.source != arrow.target and arrow.source in boxes and arrow.target in boxes


def _box(alias: str, role: Role, is_external: bool, labels: list[str], boundary: str) -> Box:
    name, second, third, *_ = ("" if label == "-" else label for label in (*labels, "", "", ""))
    technology, description = (second, third) if role in ("container", "component") else ("", second)
    component = _COMPONENT.fullmatch(alias)
    artifact = component[1].upper().replace("_", "-") if component else ""
    return Box(alias, role, is_external, name or alias, technology, description, boundary, artifact)


def _arrows(keyword: str, forth: Arrow) -> list[Arrow]:
    back = forth._replace(source=forth.target, target=forth.source)
    return {"Rel_Back": [back], "BiRel": [forth, back]}.get(keyword, [forth])
