"""Brings a diagram up to date with its view, a line at a time, so that what a person added stays where it is."""

import re

from ...validators.artifact import Artifact
from ...validators.bodies import MERMAID_FENCE
from ...validators.schemas import Diagram
from . import front_matter
from .c4 import View
from .c4_model import ELEMENT

# What a line draws: an alias, or a relation's two ends and its interface.
_Key = tuple[str, ...]
_COMPONENT = re.compile(r"(?:ext_)?cmp_\w*\d{3}")
_INTERFACE = re.compile(r'"(IF-[\w-]+)"')


def redrawn(diagram: Artifact[Diagram], view: View, *, with_model: bool = False) -> str:
    """Components and interfaces always follow the view. Actors and containers do only `with_model`."""
    text = diagram.text
    if set(diagram.meta.traces_from) != set(view.traces_from):
        text = front_matter.put(text, ["traces_from"], view.traces_from)
    if not (fence := MERMAID_FENCE.search(text)):
        return text
    wanted = {key: line for key, line in _keyed(view.mermaid) if key}
    lines = [(key, line) for key, line in _keyed(fence[1]) if key in wanted or not _is_derived(key)]
    first_line = {key: at for at, (key, _) in reversed(list(enumerate(lines)))}
    ends = {end for key in wanted if _is_derived(key) for end in key[:2]}
    blocks, previous = [[line] for _, line in lines], 0
    for key, line in wanted.items():
        follows_view = with_model or _is_derived(key)
        if key in first_line:
            previous = first_line[key]
            if follows_view and not _labels(blocks[previous][0]).startswith(_labels(line)):
                blocks[previous][0] = line
        elif blocks and (follows_view or (key[0] in ends and len(key) == 1)):
            blocks[previous].append(line)
    return (
        text[: fence.start(1)] + "\n".join(line for block in blocks for line in block) + text[fence.end(1) :]
    )


def _keyed(mermaid: str) -> list[tuple[_Key, str]]:
    keyed: list[tuple[_Key, str]] = []
    boundaries: list[str] = []
    for line in mermaid.split("\n"):
        key: _Key = ()
        if (element := ELEMENT.match(line)) and not element[1].startswith("Update"):
            ends = (element[3], element[2]) if element[1] == "Rel_Back" else element.group(2, 3)
            key = (*ends, *_INTERFACE.findall(line)[:1]) if "Rel" in element[1] else (element[2],)
            boundaries += [element[2]] * line.rstrip().endswith("{")
        elif line.strip() == "}" and boundaries:
            key = ("}", boundaries.pop())
        elif line.strip().startswith(("C4", "title ")):
            key = ("", line.strip()[:2])
        keyed.append((key, line))
    return keyed


def _is_derived(key: _Key) -> bool:
    return len(key) == 3 or (len(key) == 1 and bool(_COMPONENT.fullmatch(key[0])))


def _labels(line: str) -> str:
    """Groundwork cleans its labels a little differently, so punctuation does not count."""
    return "".join(re.sub(r"\W+", "", label) + "|" for label in re.findall(r'"([^"]*)"', line))
