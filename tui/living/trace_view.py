"""How the chain reads from one item: what it rests on above it, and what rests on it below."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from textual.content import Content

from ...core.living.chain import Chain, Link, Node, Step
from ...core.spec.review import ReviewItem
from ..blocks import QUERY, Blocks, bullet, hint
from ..item_view import item_view
from ..text import content, styled


class Place(NamedTuple):
    """A row. `branch` is what is drawn before its node, and `link` joins it to the row that it hangs from."""

    node: Node
    branch: str = ""
    link: Link | None = None

    @property
    def is_in_doubt(self) -> bool:
        return bool(self.node.doubts or (self.link and self.link.is_suspect))


def around(chain: Chain, centre: Node) -> tuple[list[Place], list[Place]]:
    """The tree above grows upwards, so that the brief's words are at the top and files at the bottom."""
    above = list(_tree(chain.upstream(centre.id), centre.id, "┌"))
    return above[::-1], list(_tree(chain.downstream(centre.id), centre.id, "└"))


def name_of(node: Node) -> str:
    return f"“{node.title}”" if node.kind == "source" else node.id


def row(place: Place, *, is_centre: bool) -> Content:
    node = place.node
    kind, name = ("quote", name_of(node)) if node.kind == "source" else (node.kind, f"{node.id} {node.title}")
    margin = (("? ", "$warning") if place.is_in_doubt else "  ", (f"{kind:<12}", "dim"))
    if is_centre:
        return content(*margin, ("● ", "$primary"), (name, "bold $primary"))
    return content(*margin, (place.branch, "dim"), (name, "dim strike" if node.status == "obsolete" else ""))


def details(chain: Chain, place: Place, item: ReviewItem | None) -> Blocks:
    node, link = place.node, place.link
    if link:
        parent = "these words" if chain.nodes[link.parent].kind == "source" else link.parent
        caution = "; that link is in doubt" if link.is_suspect else ""
        yield styled((f"{link.child} {link.relation} {parent}", "blue"), (caution, "yellow"))
    yield from (bullet(QUERY, (doubt, "yellow")) for doubt in node.doubts)
    if item:
        yield from item_view(item.model_copy(update={"doubts": []}), as_diff=False)
        return
    yield styled((name_of(node), "italic") if node.kind == "source" else (f"{node.id} {node.title}", "bold"))
    path = "" if node.path == node.id else node.path
    yield hint(" · ".join(filter(None, (node.status, path))))


def _tree(steps: Sequence[Step], root: str, corner: str) -> Iterator[Place]:
    branches = defaultdict[str, list[Step]](list)
    for step in steps:
        branches[step.via].append(step)

    def grow(name: str, trunk: str) -> Iterator[Place]:
        for step in branches[name]:
            is_last = step is branches[name][-1]
            yield Place(step.node, f"{trunk}{corner if is_last else '├'} ", step.link)
            yield from grow(step.node.id, trunk + ("  " if is_last else "│ "))

    return grow(root, "")
