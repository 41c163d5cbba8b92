"""The three steps of a layered drawing (Sugiyama's), on a graph of anything: rows, order in a row, and x."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import accumulate, combinations, pairwise
from math import inf
from statistics import fmean, median
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)
_SWEEPS = 12


def rows_of(nodes: Sequence[T], edges: Iterable[tuple[T, T]], widest: int) -> list[list[T]]:
    """Edges point down, but for the few that close a cycle, and each node is as high as they allow."""
    pairs = {(source, target) for source, target in edges if source in nodes and target in nodes}
    left, row, filled = list(nodes), dict[T, int](), Counter[int]()
    while left:
        waits = Counter(target for source, target in pairs if source not in row and target not in row)
        leads = Counter(source for source, target in pairs if source not in row and target not in row)
        node = min(left, key=lambda node: (bool(waits[node]), waits[node] - leads[node]))
        at = max((row[other] + 1 for other in row if {(other, node), (node, other)} & pairs), default=0)
        while filled[at] >= widest:
            at += 1
        row[node], filled[at] = at, filled[at] + 1
        left.remove(node)
    return [[node for node in nodes if row[node] == at] for at in sorted(filled)]


class Layers(Generic[T]):
    """Each edge joins a node to one in the next row."""

    def __init__(self, rows: Sequence[Sequence[T]], edges: Iterable[tuple[T, T]]) -> None:
        self.rows = [list(row) for row in rows]
        self._above, self._below = defaultdict[T, list[T]](list), defaultdict[T, list[T]](list)
        for upper, lower in edges:
            self._below[upper].append(lower)
            self._above[lower].append(upper)

    def untangle(self) -> None:
        """Sorts each row by where its neighbours are, down and up in turn, and keeps the fewest crossings."""
        best = self._crossings(), [list(row) for row in self.rows]
        for sweep in range(_SWEEPS):
            rows, near = (self.rows[::-1], self._below) if sweep % 2 else (self.rows, self._above)
            for settled, row in pairwise(rows):
                place = _places(settled) | _places(row)
                row.sort(key=lambda node: fmean(place[neighbour] for neighbour in near[node] or [node]))
            self._swap_neighbours()
            best = min(
                best, (self._crossings(), [list(row) for row in self.rows]), key=lambda attempt: attempt[0]
            )
        self.rows = best[1]

    def centres(self, room: Callable[[T], float]) -> dict[T, float]:
        """Each node as near to its neighbours as the others in its row let it be."""
        x: dict[T, float] = {}
        for row in self.rows:
            x |= _spread(row, [0.0] * len(row), room)
        for sweep in range(_SWEEPS * 2):
            for row in self.rows[:: -1 if sweep % 2 else 1]:
                wanted = [
                    median(x[neighbour] for neighbour in self._above[n] + self._below[n] or [n]) for n in row
                ]
                x |= _spread(row, wanted, room)
        return x

    def straighten(self, line: Sequence[T], start: T, x: dict[T, float], room: Callable[[T], float]) -> None:
        """Moves a line's nodes, each within its gap, so that it leaves `start` and bends as seldom as it can."""
        beside = {node: (row, at) for row in self.rows for at, node in enumerate(row)}
        stretches: list[tuple[list[T], float, float]] = []
        for node in line:
            row, at = beside[node]
            least = max((x[other] + (room(other) + room(node)) / 2 for other in row[:at]), default=-inf)
            most = min((x[other] - (room(other) + room(node)) / 2 for other in row[at + 1 :]), default=inf)
            if stretches and max(least, stretches[-1][1]) <= min(most, stretches[-1][2]):
                nodes, low, high = stretches.pop()
                stretches.append(([*nodes, node], max(least, low), min(most, high)))
            else:
                stretches.append(([node], least, most))
        wanted = x[start]
        for nodes, least, most in stretches:
            wanted = min(max(wanted, least), most)
            x |= dict.fromkeys(nodes, wanted)

    def _swap_neighbours(self) -> None:
        place = {node: at for row in self.rows for node, at in _places(row).items()}
        for row in self.rows:
            for at in range(len(row) - 1):
                left, right = row[at : at + 2]
                if self._crossed(right, left, place) < self._crossed(left, right, place):
                    row[at : at + 2] = right, left
                    place[left], place[right] = place[right], place[left]

    def _crossings(self) -> int:
        place = {node: at for row in self.rows for node, at in _places(row).items()}
        return sum(self._crossed(*pair, place) for row in self.rows for pair in combinations(row, 2))

    def _crossed(self, left: T, right: T, place: Mapping[T, float]) -> int:
        sides = (self._above, self._below)
        return sum(
            place[neighbour] > place[other]
            for near in sides
            for neighbour in near[left]
            for other in near[right]
        )


def _places(row: Sequence[T]) -> dict[T, float]:
    return {node: (at + 0.5) / len(row) for at, node in enumerate(row)}


def _spread(row: Sequence[T], wanted: Sequence[float], room: Callable[[T], float]) -> dict[T, float]:
    """Nodes that would overlap move as one block, to the mean of their wishes (isotonic regression)."""
    offsets = list(accumulate(((room(node) + room(other)) / 2 for node, other in pairwise(row)), initial=0.0))
    blocks: list[list[float]] = []
    for wish, offset in zip(wanted, offsets, strict=False):
        blocks.append([wish - offset])
        while len(blocks) > 1 and fmean(blocks[-2]) > fmean(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    starts = (start for block in blocks for start in [fmean(block)] * len(block))
    return {node: start + offset for node, start, offset in zip(row, starts, offsets, strict=False)}
