"""A Markdown file as a flat run of blocks, and what its reader has taken from it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from .....validators.document import FRONT_MATTER
from .....validators.text import one_line
from ....errors import GateworkError

DEEPEST_NESTING = 40

# People indent freely, so only a fence makes code; and a tag must not hide the lines under it.
_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False, "maxNesting": DEEPEST_NESTING + 10})
    .enable("table")
    .disable(["code", "reference", "inline"])
)
_CODE_OR_COMMENT = re.compile(r"(?ms)(^[ \t]*(```|~~~).*?^[ \t]*\2|`[^`\n]+`)|<!--(?:(?!<!--).)*?-->")
_NUMBER = r"\d+(?:\.\d+)+[a-z]?\.?(?= +[^a-z ])|\d+[a-z]?[.)．](?= )|\d+[.．、](?=[^\x00-\x7f])"
_TYPED_MARKER = re.compile(
    rf"(?:(\*\*)?(?P<number>{_NUMBER})(?(1)\*\*)|\*\*(?P<bold>[\d.]+)\*\*|[•◦▪●・])\s*"
)
# Markdown takes these for the rest of the paragraph above. Their authors do not.
_FRESH_START = re.compile(
    rf"{_TYPED_MARKER.pattern}|\*\*[^*]+(?:[:：]\*\*|\*\* ?[:：])|(?:\*\*)?(?:[A-Z]+-\d+\w*[:：]|(?:FROM|TO):)"
)
_TICK = re.compile(r"^\[[ xX]\]\*? +")
_EMPHASIS = re.compile(r"(`[^`]*`)|\*\*")
_HEADING_TRIMMINGS = re.compile(r"^[^\w`\[(<\"'.@/$-]+|\s*[*_]\(.*\)[*_]$")
_FIELD = re.compile(r"\*\*([^*]{1,60}?)(?: ?[:：]\*\*|\*\* ?[:：]|\*\*$)\s*(.*)|([\w ]{1,24})[:：]\s*(.*)")

Kind = Literal["heading", "paragraph", "item", "row", "code"]


@dataclass(frozen=True)
class Block:
    """`depth` is a heading's level, or how many lists are around it. `headings` leave out the title."""

    kind: Kind
    text: str
    first: int
    last: int
    depth: int = 0
    number: str = ""
    headings: tuple[str, ...] = ()
    cells: tuple[tuple[str, str], ...] = ()

    @property
    def field(self) -> tuple[str, str]:
        """The two sides of `**Label**: value`. A heading is a label alone."""
        if self.kind == "heading":
            return self.text, ""
        if self.kind != "code" and (match := _FIELD.fullmatch(self.text)):
            return match[1] or match[3], match[2] or match[4] or ""
        return "", self.text

    @property
    def is_label(self) -> bool:
        return self.kind in ("heading", "paragraph") and not self.field[1]


class Outline:
    def __init__(self, file: str, text: str) -> None:
        self.file = file
        self._headings: dict[int, str] = {}
        self._has_heading = False
        text = _CODE_OR_COMMENT.sub(lambda match: match[1] or _blank(match[0]), text)
        if (front := FRONT_MATTER.match(text)) and "\n## " not in front[0]:
            text = _blank(front[0]) + text[front.end() :]
        self._lines = text.split("\n")
        self.blocks = list(self._blocks(SyntaxTreeNode(_MARKDOWN.parse(text)), 0))
        self._positions = {id(block): position for position, block in enumerate(self.blocks)}
        self._taken: set[int] = set()

    @property
    def headings(self) -> list[Block]:
        return [block for block in self.blocks if block.kind == "heading"]

    @property
    def title(self) -> str:
        return next((heading.text for heading in self.headings[:1] if heading.depth == 1), "")

    def after(self, block: Block, belongs: Callable[[Block], object]) -> list[Block]:
        following = range(self._positions[id(block)] + 1, len(self.blocks))
        return list(takewhile(belongs, (self.blocks[position] for position in following)))

    def inside(self, block: Block) -> list[Block]:
        """A heading's section, an item's sub-items, or the list that a line ending in a colon introduces."""
        if block.kind == "heading":
            return self.after(block, lambda later: later.kind != "heading" or later.depth > block.depth)
        nested = self.after(block, lambda later: later.kind != "heading" and later.depth > block.depth)
        if block.kind == "item" and (nested or not block.text.endswith((":", "："))):
            return nested
        if block.kind == "paragraph" and block.text.rstrip("*").endswith((":", "：")):
            return self.after(
                block, lambda later: later.kind != "heading" and (later.depth or later.kind != "paragraph")
            )
        return self.after(block, lambda later: block.kind == "item" and later.kind in ("code", "row"))

    def take(self, *blocks: Block) -> None:
        self._taken.update(map(id, blocks))

    def is_taken(self, block: Block) -> bool:
        return id(block) in self._taken

    def left(self) -> Iterator[Block]:
        """Lazy, so what is taken on the way is passed over."""
        return (block for block in self.blocks if not self.is_taken(block))

    def _blocks(self, parent: SyntaxTreeNode, depth: int) -> Iterator[Block]:
        for node in parent.children:
            first, last = node.map or (0, 0)
            headings = tuple(self._headings.values())
            if node.level > DEEPEST_NESTING:
                raise GateworkError(
                    f"{self.file}:{first + 1}: lists or quotes are nested too deep; flatten them"
                )
            if node.type == "heading" and not _is_stray_rule(node):
                yield self._heading(node, first + 1)
            elif node.type in ("paragraph", "heading"):
                yield from self._paragraph(node, depth)
            elif node.type == "fence":
                yield Block("code", node.content.strip("\n"), first + 1, last, depth + 1, headings=headings)
            elif node.type == "table":
                yield from self._rows(node, depth)
            elif node.type == "list_item" and not node.children:
                yield Block("item", "", first + 1, first + 1, depth + 1, node.info, headings)
            else:
                yield from self._blocks(node, depth + 1 if node.type == "list_item" else depth)

    def _heading(self, node: SyntaxTreeNode, line: int) -> Block:
        level, text = int(node.tag[1]), _HEADING_TRIMMINGS.sub("", plain(one_line(node.children[0].content)))
        above = {depth: name for depth, name in self._headings.items() if depth < level}
        is_title, self._has_heading = level == 1 and not self._has_heading, True
        self._headings = {} if is_title else above | {level: text}
        return Block("heading", text, line, line, level, headings=tuple(above.values()))

    def _paragraph(self, node: SyntaxTreeNode, depth: int) -> Iterator[Block]:
        """Cut wherever a line starts afresh."""
        lines = [line.strip() for line in node.children[0].content.split("\n")]
        top, _ = node.map or (0, 0)
        starts = [0, *(at for at in range(1, len(lines)) if _FRESH_START.match(lines[at]))]
        for start, end in pairwise([*starts, len(lines)]):
            text = _TICK.sub("", one_line(" ".join(line.removesuffix("\\") for line in lines[start:end])))
            if start == 0 and node.parent and node.parent.type == "list_item" and not node.previous_sibling:
                kind, level, number = "item", depth, node.parent.info
            else:
                # A line at the margin has left the list. An indented one is inside its item.
                is_in_an_item = depth > 0 and self._lines[top + start][:1].isspace()
                kind, level, number = "paragraph", depth + 1 if is_in_an_item else 0, ""
            if typed := _TYPED_MARKER.match(text):
                kind, level, text = "item", max(level, 1), text[typed.end() :]
                number = (typed["number"] or typed["bold"] or "").rstrip(".)．、")
            yield Block(kind, text, top + start + 1, top + end, level, number, tuple(self._headings.values()))

    def _rows(self, table: SyntaxTreeNode, depth: int) -> Iterator[Block]:
        rows = [row for part in table.children for row in part.children]
        header, *values = ([one_line(cell.children[0].content) for cell in row.children] for row in rows)
        for row, cells in zip(rows[1:], values, strict=True):
            named = tuple((plain(name), cell) for name, cell in zip(header, cells, strict=True) if cell)
            text, line = " | ".join(f"{name}: {cell}" for name, cell in named), (row.map or (0, 0))[1]
            yield Block("row", text, line, line, depth + 1, "", tuple(self._headings.values()), named)


def plain(text: str) -> str:
    return _EMPHASIS.sub(lambda match: match[1] or "", text).strip()


def prose(blocks: Iterable[Block], opening: str = "") -> str:
    """Paragraphs and lists on one line. A semicolon stands where a bullet did."""
    text, previous = opening, None
    for block in blocks:
        if block.kind not in ("paragraph", "item") or not block.text:
            continue
        is_open = text and not text.rstrip("*").endswith((*".:;,!?。：；，、",))
        separator = "; " if is_open and "item" in (block.kind, previous) else " "
        text += separator + block.text
        previous = block.kind
    return text.strip()


def exhibits(blocks: Iterable[Block]) -> list[str]:
    """The code and the table rows, which `prose` leaves out."""
    return [
        f"{block.text}\n" if block.kind == "code" else block.text
        for block in blocks
        if block.kind in ("code", "row")
    ]


def span(blocks: Sequence[Block]) -> str:
    first, last = blocks[0].first, blocks[-1].last
    return f"{first}-{last}" if last > first else str(first)


def _blank(text: str) -> str:
    return "\n" * text.count("\n")


def _is_stray_rule(heading: SyntaxTreeNode) -> bool:
    """`---` right under a sentence makes it a heading, which nobody means."""
    text = heading.children[0].content
    return heading.markup == "-" and bool(len(text) > 60 or re.search(r"\n|^\*\*|[.。]$|SHALL|MUST", text))
