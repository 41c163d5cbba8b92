"""Brings a diagram up to date with its view. Lines that a person added, and all around the fence, stay."""

import re
from collections.abc import Iterator

from ...validators.artifact import Artifact
from ...validators.bodies import MERMAID_FENCE
from ...validators.schemas import Diagram
from . import front_matter
from .c4 import View
from .c4_model import ELEMENT

_DRAWN_ALIAS = re.compile(r"sys|(?:actor|ctr|cmp|ext_cmp)_\w+")


def redrawn(diagram: Artifact[Diagram], view: View) -> str:
    text = diagram.text
    if set(diagram.meta.traces_from) != set(view.traces_from):
        text = front_matter.put(text, ["traces_from"], view.traces_from)
    if not (fence := MERMAID_FENCE.search(text)):
        return text
    present, wanted = list(_sorted_out(fence[1])), list(_sorted_out(view.mermaid))
    if _substance(present) == _substance(wanted):
        return text
    header, *_ = view.mermaid.split("\n")
    titles = [line for line, _ in (*present, *wanted) if _is_title(line)]
    drawn = [line for line, is_drawn in wanted[1:] if is_drawn]
    added = [line for line, is_drawn in present if not is_drawn and not _is_title(line)]
    return text[: fence.start(1)] + "\n".join([header, titles[0], *drawn, *added, ""]) + text[fence.end(1) :]


def _sorted_out(mermaid: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is of a kind that we draw."""
    boundaries: list[bool] = []
    for line in filter(str.strip, mermaid.split("\n")):
        if element := ELEMENT.match(line):
            keyword, alias, target = element.group(1, 2, 3)
            if "Rel" in keyword:
                is_drawn = keyword == "Rel" and (
                    '"IF-' in line or (alias.startswith("actor_") and target[:3] in ("sys", "ctr"))
                )
            else:
                is_drawn = not keyword.startswith("Update") and bool(_DRAWN_ALIAS.fullmatch(alias))
            boundaries += [is_drawn] * line.rstrip().endswith("{")
            yield line, is_drawn
        elif line.strip() == "}" and boundaries:
            yield line, boundaries.pop()
        else:
            yield line, line.strip().startswith("C4")


def _substance(lines: list[tuple[str, bool]]) -> set[str]:
    """Groundwork cleans its labels a little differently, so punctuation does not count."""
    return {re.sub(r"\W+", "", line) for line, is_drawn in lines if is_drawn}


def _is_title(line: str) -> bool:
    return line.strip().startswith("title ")
