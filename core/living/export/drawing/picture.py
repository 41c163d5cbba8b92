"""Lays a sketch out. People are on top, each boundary is a band, and outside systems are below.

Rows of boxes alternate with rows of labels. Arrows with one target and label join into a trunk, so that an
interface with five users is labelled once.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from .layers import Layers, rows_of
from .lettering import width_of, wrapped
from .sketch import Arrow, Box, Sketch

# Past these, a picture is no longer read, and takes long to lay out.
MOST_BOXES, MOST_ARROWS = 60, 200
_BOXES_IN_A_ROW = 4
_BOX_WIDTH = 200
_LABEL_WIDTH = 132
_PADDING = 12
_MARGIN = 24
_BAND = 30  # the room above a boundary's first row, for its name
_HEAD = 9  # an arrowhead's length
_STRAIGHTENINGS = 4
_BOLD = 1.14
# The size of each style of text, as the stylesheet has it, and the height of its lines.
_STYLES = {"name": (14.5, 18), "note": (11, 16), "about": (12, 15), "label": (11.5, 14)}


class Line(NamedTuple):
    """`y` is the baseline, from the top of its shape."""

    text: str
    style: str
    y: int


@dataclass(eq=False)
class Shape:
    """A box, an arrow's label, a boundary, or a bare point that a trunk passes through. `x` is its centre."""

    width: float = 0
    height: float = 0
    lines: list[Line] = field(default_factory=list[Line])
    row: int = 0
    x: float = 0
    top: float = 0

    @property
    def bottom(self) -> float:
        return self.top + self.height


_Ports = dict[tuple[Shape, Shape], float]


class Trunk(NamedTuple):
    """`arrows` differ only in their source, and `paths` has one for each."""

    arrows: list[Arrow]
    label: Shape
    paths: list[str]
    head: str


class Picture(NamedTuple):
    left: float
    width: float
    height: float
    boxes: list[tuple[Box, Shape]]
    boundaries: list[Shape]
    trunks: list[Trunk]


def picture_of(sketch: Sketch) -> Picture | None:
    too_large = len(sketch.boxes) > MOST_BOXES or len(sketch.arrows) > MOST_ARROWS
    return None if too_large else _Layout(sketch).picture()


class _Layout:
    def __init__(self, sketch: Sketch) -> None:
        self._sketch = sketch
        self._boxes = {alias: _box_shape(box) for alias, box in sketch.boxes.items()}
        self._rows: list[list[Shape]] = []
        self._bands: dict[str, tuple[int, int]] = {}
        self._place_boxes()
        self._routes = {
            arrow: route for trunk in self._trunks() for arrow, route in self._route(trunk).items()
        }
        downward = (sorted(route, key=lambda shape: shape.row) for route in self._routes.values())
        self._edges = list(dict.fromkeys(edge for route in downward for edge in pairwise(route)))

    def picture(self) -> Picture:
        layers = Layers(self._rows, self._edges)
        layers.untangle()
        centres = layers.centres(_room)
        longest = (max((self._routes[arrow] for arrow in arrows), key=len) for arrows in self._trunks())
        stems = [list(reversed(route[1:])) for route in longest]
        # Each line that is straightened makes room for the next.
        for target, label, *points in stems * _STRAIGHTENINGS:
            layers.straighten([label], target, centres, _room)
            layers.straighten(points, label, centres, _room)
        for shape, x in centres.items():
            shape.x = round(x)
        height = self._stack_rows()
        ports = self._ports()
        trunks = [self._drawn(arrows, ports) for arrows in self._trunks()]
        boxes = [(box, self._boxes[alias]) for alias, box in self._sketch.boxes.items()]
        boundaries = [self._boundary(alias, ports) for alias in self._bands]
        left = min(shape.x - shape.width / 2 for shape in (*centres, *boundaries)) - _PADDING
        right = max(shape.x + shape.width / 2 for shape in (*centres, *boundaries)) + _PADDING
        return Picture(left, right - left, height, boxes, boundaries, trunks)

    def _place_boxes(self) -> None:
        edges = [(arrow.source, arrow.target) for arrow in self._sketch.arrows]
        sources, targets = {source for source, _ in edges}, {target for _, target in edges}
        boundaries = list(self._sketch.boundaries)

        def band(box: Box) -> int:
            if box.boundary:
                return 1 + boundaries.index(box.boundary)
            if box.role == "person" or box.alias in sources - targets:
                return -1 if box.role == "person" or box.is_external else 0
            return len(boundaries) + 1 if boundaries or box.is_external else 0

        bands = defaultdict[int, list[str]](list)
        for box in self._sketch.boxes.values():
            bands[band(box)].append(box.alias)
        for _, members in sorted(bands.items()):
            first = len(self._rows)
            for row in rows_of(members, edges, _BOXES_IN_A_ROW):
                self._rows += [[], []]
                for alias in row:
                    self._put(self._boxes[alias], len(self._rows) - 2)
            if boundary := self._sketch.boxes[members[0]].boundary:
                self._bands[boundary] = first, len(self._rows) - 2
        self._rows.pop()

    def _trunks(self) -> list[list[Arrow]]:
        trunks = defaultdict[tuple[object, ...], list[Arrow]](list)
        for arrow in self._sketch.arrows:
            is_down = self._boxes[arrow.source].row < self._boxes[arrow.target].row
            trunks[arrow.target, arrow.label, arrow.note, is_down].append(arrow)
        return list(trunks.values())

    def _route(self, trunk: list[Arrow]) -> dict[Arrow, list[Shape]]:
        """Each arrow's shapes, from its source through the trunk and the label to its target."""
        target = self._boxes[trunk[0].target]
        reach = {arrow: self._boxes[arrow.source].row - target.row for arrow in trunk}
        furthest = max(reach.values(), key=abs)
        step = 1 if furthest > 0 else -1
        stem = [target, self._put(_label_shape(trunk[0]), target.row + step)]
        stem += (self._put(Shape(), target.row + away) for away in range(2 * step, furthest, step))
        return {arrow: [self._boxes[arrow.source], *stem[: abs(reach[arrow])][::-1]] for arrow in trunk}

    def _put(self, shape: Shape, row: int) -> Shape:
        shape.row = row
        self._rows[row].append(shape)
        return shape

    def _stack_rows(self) -> float:
        y = float(_MARGIN)
        for at, row in enumerate(self._rows):
            if any(first == at for first, _ in self._bands.values()):
                y += _BAND
            height = max((shape.height for shape in row), default=0)
            for shape in row:
                sunk = round(height - shape.height) // 2
                shape.lines = [line._replace(y=line.y + sunk) for line in shape.lines]
                shape.top, shape.height = y, height
            y += height
            if any(last == at for _, last in self._bands.values()):
                y += _BAND / 2
            # A line that has far to go sideways needs more room, or it would lie flat.
            sideways = max(
                (abs(upper.x - other.x) for upper, other in self._edges if upper.row == at), default=0
            )
            y += round(min(22 + sideways / 12, 64))
        return y

    def _ports(self) -> _Ports:
        """Where each line meets a shape. They are spread along a box's side, in the order of their far ends."""
        sides = defaultdict[tuple[Shape, bool], list[Shape]](list)
        for upper, lower in self._edges:
            sides[upper, False].append(lower)
            sides[lower, True].append(upper)
        ports: _Ports = {}
        for (shape, _), others in sides.items():
            gap = shape.width / (len(others) + 1) if shape in self._boxes.values() else 0
            for at, other in enumerate(sorted(others, key=lambda shape: shape.x)):
                ports[shape, other] = round(shape.x + gap * (at - (len(others) - 1) / 2))
        return ports

    def _drawn(self, arrows: list[Arrow], ports: _Ports) -> Trunk:
        *_, label, target = self._routes[arrows[0]]
        is_down = label.row < target.row
        tip = f"M{ports[target, label]:g} {target.top if is_down else target.bottom:g}"
        head = f"{tip}l-4.5 {-_HEAD if is_down else _HEAD}h9z"
        return Trunk(arrows, label, [_path(self._routes[arrow], ports) for arrow in arrows], head)

    def _boundary(self, alias: str, ports: _Ports) -> Shape:
        first, last = self._bands[alias]
        inside = [shape for row in self._rows[first : last + 1] for shape in row]
        name = _lettered(_BOX_WIDTH, 6, (self._sketch.boundaries[alias], "label", 1))
        # Its name stands to the left of the lines that come in at the top.
        entries = (x for (shape, _), x in ports.items() if shape.row in (first - 1, first))
        left = min(entries, default=inside[0].x) - name.width * _BOLD - 1.5 * _MARGIN
        left = min(left, *(shape.x - shape.width / 2 - _MARGIN for shape in inside))
        right = max(shape.x + shape.width / 2 for shape in inside) + _MARGIN
        top, bottom = inside[0].top - _BAND, inside[-1].bottom + _BAND / 2
        return Shape(round(right - left), bottom - top, name.lines, first, round((left + right) / 2), top)


def _room(shape: Shape) -> float:
    return shape.width + (28 if shape.lines else 14)


def _path(route: list[Shape], ports: _Ports) -> str:
    moves: list[str] = []
    for start, end in pairwise(route):
        is_down = start.row < end.row
        x1, x2 = ports[start, end], ports[end, start]
        y1, y2 = (start.bottom, end.top) if is_down else (start.top, end.bottom)
        if end is route[-1]:
            y2 += -_HEAD if is_down else _HEAD
        middle = (y1 + y2) / 2
        moves.append(
            f"{'L' if moves else 'M'}{x1:g} {y1:g}C{x1:g} {middle:g} {x2:g} {middle:g} {x2:g} {y2:g}"
        )
    return "".join(moves)


def _box_shape(box: Box) -> Shape:
    kind = f"External {box.role}" if box.is_external else box.role.capitalize()
    note = box.artifact if box.role == "component" else box.artifact or box.technology
    texts = (
        (box.name, "name", 3),
        (" · ".join(filter(None, (kind, note))), "note", 2),
        (box.description, "about", 5),
    )
    shape = _lettered(_BOX_WIDTH - 2 * _PADDING, _PADDING, *texts)
    shape.width = _BOX_WIDTH
    return shape


def _label_shape(arrow: Arrow) -> Shape:
    return _lettered(_LABEL_WIDTH, 2, (arrow.label, "label", 4), (arrow.note, "note", 1))


def _lettered(width: float, padding: int, *texts: tuple[str, str, int]) -> Shape:
    """A shape that just holds some texts, each with its style and the most lines that it may take."""
    shape = Shape(height=padding)
    for text, style, most_lines in texts:
        size, leading = _STYLES[style]
        for line in wrapped(text, size * (_BOLD if style == "name" else 1), width, most_lines):
            shape.height += leading
            descent = 5 if style == "note" else 4
            shape.lines.append(Line(line, style, round(shape.height) - descent))
            shape.width = max(shape.width, round(width_of(line, size)))
    shape.height += padding
    return shape
