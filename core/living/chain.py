"""The chain from a brief's words down to tests and files, which can be walked either way from any item."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, get_args

from ...validators.kinds import KINDS
from ...validators.suggestions import close_ids, close_to, did_you_mean
from ...validators.text import one_line, shorten
from ..errors import GateworkError

NodeKind = Literal["source", "requirement", "design", "strategy", "card", "test", "file"]
# How a child stands to its parent: "FR-001 quotes …", "C1 builds CMP-001".
Lineal = Literal["quotes", "traces from", "proves", "builds", "is written for", "holds"]
# These join neighbours, and are followed only from the item asked about. Otherwise all would rest on all.
Sideways = Literal["is provided by", "uses", "follows", "draws", "comes after", "is pinned by"]
_SIDEWAYS = frozenset(get_args(Sideways))


class Node(NamedTuple):
    """`id` is an artifact's or card's ID, a test's name, a path, or a source's place and words.

    `status` is an artifact's own, a source's place, or else `planned`, `built` or `listed` (only in `traces_to`).
    """

    id: str
    kind: NodeKind
    title: str = ""
    status: str = ""
    path: str = ""
    doubts: tuple[str, ...] = ()


class Link(NamedTuple):
    """It is suspect if the parent has changed since the child was signed or proved against it."""

    parent: str
    child: str
    relation: Lineal | Sideways
    is_suspect: bool = False


class Step(NamedTuple):
    """`node` was reached from `via`, and is `depth` links from the start."""

    node: Node
    via: str
    link: Link
    depth: int


class Chain:
    """`nodes` are in reading order. `unreadable` are the files whose links are missing from it."""

    def __init__(self, nodes: Iterable[Node], links: Iterable[Link], unreadable: Sequence[str] = ()) -> None:
        self.nodes = {node.id: node for node in nodes}
        self.unreadable = unreadable
        self._up = defaultdict[str, dict[str, Link]](dict)
        self._down = defaultdict[str, dict[str, Link]](dict)
        for link in links:
            if link.parent in self.nodes and link.child in self.nodes:
                self._up[link.child].setdefault(link.parent, link)
                self._down[link.parent].setdefault(link.child, link)

    def find(self, typed: str) -> Node:
        """By its ID in any case, or by its path."""
        if node := self.nodes.get(typed) or self.nodes.get(typed.upper()):
            return node
        named = [node for node in self.nodes.values() if node.kind != "source"]
        path = typed.removeprefix("./")
        if path in self.nodes:
            return self.nodes[path]
        for node in named:
            if path and node.path == path:
                return node
        endings = [node.id for node in named if node.id.endswith((f"/{path}", f"::{path}"))]
        guesses = (
            endings[:3] or close_ids(typed, self.nodes, KINDS) or close_to(typed, (node.id for node in named))
        )
        hint = did_you_mean(guesses) or "give an artifact's or a card's ID, a test, or a file's path"
        raise GateworkError(f"there is no '{shorten(one_line(typed), 80)}' in the chain; {hint}")

    def parents(self, name: str) -> list[Step]:
        """What it rests on directly."""
        return self._neighbours(self.find(name).id, self._up, 1)

    def children(self, name: str) -> list[Step]:
        """What rests on it directly."""
        return self._neighbours(self.find(name).id, self._down, 1)

    def upstream(self, name: str) -> list[Step]:
        """All that it rests on, up to the brief's words. Each item comes once, the nearest first."""
        return self._walk(self.find(name).id, self._up)

    def downstream(self, name: str) -> list[Step]:
        """All that rests on it, down to tests and files. Each item comes once, the nearest first."""
        return self._walk(self.find(name).id, self._down)

    def _neighbours(self, name: str, links: Mapping[str, dict[str, Link]], depth: int) -> list[Step]:
        return [Step(self.nodes[other], name, link, depth) for other, link in links.get(name, {}).items()]

    def _walk(self, start: str, links: Mapping[str, dict[str, Link]]) -> list[Step]:
        steps: dict[str, Step] = {}
        queue = deque(self._neighbours(start, links, 1))
        while queue:
            step = queue.popleft()
            name = step.node.id
            if name == start or name in steps:
                continue
            steps[name] = step
            # A test proves its own lines, not all that its card does.
            if step.link.relation != "is pinned by" or links is self._down:
                further = self._neighbours(name, links, step.depth + 1)
                queue.extend(onward for onward in further if onward.link.relation not in _SIDEWAYS)
        return list(steps.values())
