"""Splits a brief into statements: the units that a requirement cites, or that are shown as unused."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from ...agents.contracts.common import Statement
from ...validators.sentences import sentence_spans
from ...validators.text import one_line, shorten
from ..errors import GateworkError

LONGEST_STATEMENT = 2_000
LONGEST_HEADING = 200
DEEPEST_NESTING = 50
# A paragraph such as "Non-goals:" heads the list below it, one level under any real heading.
_LABEL_LEVEL = 7

# People indent lists and prose freely, so only a fence makes code.
_MARKDOWN = (
    MarkdownIt("commonmark", {"maxNesting": DEEPEST_NESTING})
    .enable("table")
    .disable(["code", "reference", "inline"])
)
_TYPED_BULLET = re.compile(r"(?:[•◦▪‣·・–—●■]\s*|(?:[-*+]|\d{1,2}[.)]|\[[ xX]\])\s+)+")
_UNFINISHED = re.compile(r"(?:[,、]|\b(?:an?|the|of|and|or|to|in|on|for|with|by|is|are|as|from|that|than))$")
_STEP = re.compile(r"[*_]*(given|when|then|and|but)\b", re.IGNORECASE)
_THEN = re.compile(r"\bthen\b", re.IGNORECASE)
_OBLIGES = re.compile(r"\b(?:shall|must|should)\b(?![ -]haves?\W*$)", re.IGNORECASE)
# "Guests must not:" is no heading. Each item under it would mean the opposite alone.
_CLAUSE = re.compile(
    r"(?:\S+ ){0,11}(?:can(?:not|['’]t)?|must|shall|should|will|may|not|never|to|by|with|(?:not|n['’]t) \w+):",
    re.I,
)
_LEAD_IN = re.compile(r"(?:\S+ ){0,5}\S+[:：]\**|\*\*[^*.]{1,60}\*\*")


class Passage(NamedTuple):
    statement: Statement
    lines: str


@dataclass(frozen=True)
class _Piece:
    section: str
    text: str
    form: Literal["prose", "item", "row", "scenario", "code"]
    first: int
    last: int
    lead_in_line: int = 0

    @property
    def lines(self) -> str:
        start = self.lead_in_line or self.first
        return f"{start}-{self.last}" if self.last > start else str(start)

    def parts(self) -> list[str]:
        """Its text in lengths that a statement can hold, without any that has no word."""
        is_long = len(self.text) > LONGEST_STATEMENT
        parts = textwrap.wrap(self.text, LONGEST_STATEMENT) if is_long else [self.text]
        return [part for part in parts if any(character.isalnum() for character in part)]

    def under(self, label: str) -> "_Piece":
        return replace(self, section=f"{self.section} › {label}" if self.section else label)


def passages(text: str) -> list[Passage]:
    on_line = Counter[int]()
    result: list[Passage] = []
    for piece in _with_scenarios_joined(_Reader().document(_tree(text))):
        for part in piece.parts():
            on_line[piece.first] += 1
            name = f"L{piece.first}" + (f".{on_line[piece.first]}" if on_line[piece.first] > 1 else "")
            statement = Statement(id=name, section=piece.section, text=part, form=piece.form)
            result.append(Passage(statement, piece.lines))
    return result


def first_heading(text: str) -> str:
    """The title, if the brief opens with one."""
    opening = [node for node in _tree(text).children[:3] if node.type == "heading"]
    return _heading(opening[0]) if opening and opening[0].tag == "h1" else ""


def _tree(text: str) -> SyntaxTreeNode:
    tokens = _MARKDOWN.parse(text)
    # The parser would skip the rest in silence.
    if too_deep := next((one.map for one in tokens if one.map and one.level >= DEEPEST_NESTING - 1), None):
        raise GateworkError(f"the brief's lists or quotes are nested too deeply at line {too_deep[0] + 1}")
    return SyntaxTreeNode(tokens)


class _Reader:
    def __init__(self) -> None:
        self._headings: dict[int, str] = {}

    def document(self, root: SyntaxTreeNode) -> Iterator[_Piece]:
        lead_in: _Piece | None = None
        for node in root.children:
            if node.type == "heading":
                yield from self._enter(node)
            elif node.type == "paragraph":
                pieces, lead_in = self._paragraph(node)
                yield from pieces
            else:
                yield from (_continued(lead_in, piece) if lead_in else piece for piece in self._block(node))
                lead_in = None

    def _paragraph(self, node: SyntaxTreeNode) -> tuple[list[_Piece], _Piece | None]:
        """Also gives its last clause, if each item of the list below completes that."""
        self._headings.pop(_LABEL_LEVEL, None)
        pieces, below = list(self._block(node)), node.next_sibling
        if not (pieces and below and below.type.endswith(("list", "table"))):
            return pieces, None
        if below.type != "table" and _CLAUSE.fullmatch(pieces[-1].text):
            return pieces[:-1], pieces[-1]
        if _is_label(text := node.children[0].content):
            self._headings[_LABEL_LEVEL] = one_line(text).strip("*_:： ")
            return [], None
        return pieces, None

    def _enter(self, heading: SyntaxTreeNode) -> Iterator[_Piece]:
        """A heading is a statement too, if it would otherwise be lost."""
        level, text, following = int(heading.tag[1]), _heading(heading), heading.next_sibling
        self._headings = {depth: name for depth, name in self._headings.items() if depth < level}
        is_empty = not following or (following.type == "heading" and following.tag <= heading.tag)
        if is_empty or _OBLIGES.search(text) or len(text) > LONGEST_HEADING:
            yield self._piece(heading, text, "item")
        self._headings[level] = shorten(text, LONGEST_HEADING)

    def _block(self, node: SyntaxTreeNode) -> Iterator[_Piece]:
        if node.type == "paragraph":
            yield from self._prose(node, node.children[0].content)
        elif node.type == "list_item":
            yield from self._item(node)
        elif node.type == "table":
            yield from self._table(node)
        elif node.type == "heading":
            yield self._piece(node, _heading(node), "prose")
        elif node.type == "fence" or node.content.lstrip().startswith("<!--"):
            yield replace(self._piece(node, "", "code"), text=node.content.strip("\n"))
        elif node.type == "html_block":
            yield from self._prose(node, re.sub(r"<[^<>\n]*>", " ", node.content))
        else:
            for child in node.children:
                yield from self._block(child)

    def _item(self, node: SyntaxTreeNode) -> Iterator[_Piece]:
        if not node.children or node.children[0].type != "paragraph":
            yield from (piece for child in node.children for piece in self._block(child))
            return
        head, *rest = node.children
        # Oddly indented bullets reach here as further lines of the first.
        item, *parts = self._prose(head, f"• {head.children[0].content}")
        parts += [piece for child in rest for piece in self._block(child)]
        is_opening = parts and item.text.rstrip("*").endswith(":")
        if is_opening and not _STEP.match(item.text) and _CLAUSE.fullmatch(item.text):
            yield from (_continued(item, part) for part in parts)
        elif is_opening and (_STEP.match(item.text) or all(len(part.text.split()) <= 3 for part in parts)):
            listed = "; ".join(one_line(part.text) for part in parts)
            yield replace(item, text=f"{item.text} {listed}", last=parts[-1].last)
        elif is_opening and _is_label(item.text):
            yield from (part.under(item.text.strip("*_: ")) for part in parts)
        else:
            yield item
            yield from parts

    def _table(self, node: SyntaxTreeNode) -> Iterator[_Piece]:
        header, *rows = [row for group in node.children for row in group.children]
        columns = shorten(_cells(header), LONGEST_HEADING)
        for row in rows or [header]:
            yield self._piece(row, _cells(row), "row").under(f"columns: {columns}")

    def _prose(self, node: SyntaxTreeNode, text: str) -> Iterator[_Piece]:
        whole = self._piece(node, "", "prose")
        first = whole.first
        for group in _line_groups(text):
            joined = "\n".join(group)
            if _TYPED_BULLET.match(joined):
                yield _Piece(whole.section, _without_bullet(joined), "item", first, first + len(group) - 1)
            else:
                for start, end in sentence_spans(joined):
                    at = first + joined.count("\n", 0, start)
                    sentence = joined[start:end].rstrip()
                    yield _Piece(whole.section, one_line(sentence), "prose", at, at + sentence.count("\n"))
            first += len(group)

    def _piece(
        self, node: SyntaxTreeNode, text: str, form: Literal["prose", "item", "row", "code"]
    ) -> _Piece:
        start, end = node.map or (0, 1)
        return _Piece(" › ".join(self._headings.values()), one_line(text), form, start + 1, end)


def _is_label(text: str) -> bool:
    return bool(_LEAD_IN.fullmatch(text)) and not _OBLIGES.search(text)


def _line_groups(text: str) -> list[list[str]]:
    """The lines that belong together. Some people write one statement to a line, with no full stop."""
    lines = [line.strip() for line in text.split("\n")]
    if not any(line[:1].islower() or _UNFINISHED.search(line) or _TYPED_BULLET.match(line) for line in lines):
        return [[line] for line in lines]
    groups: list[list[str]] = []
    for line in lines:
        if not groups or _TYPED_BULLET.match(line):
            groups.append([])
        groups[-1].append(line)
    return groups


def _continued(lead_in: _Piece, piece: _Piece) -> _Piece:
    return replace(piece, text=f"{lead_in.text.removesuffix(':')} {piece.text}", lead_in_line=lead_in.first)


def _with_scenarios_joined(pieces: Iterator[_Piece]) -> list[_Piece]:
    """Given, When and Then on lines of their own make one statement."""
    joined: list[_Piece] = []
    for piece in pieces:
        if joined and _is_next_step(joined[-1], piece):
            start = joined.pop()
            joined.append(replace(start, text=f"{start.text} {piece.text}", form="scenario", last=piece.last))
        elif _keyword(piece) == "given" and _THEN.search(piece.text):
            joined.append(replace(piece, form="scenario"))
        else:
            joined.append(piece)
    return joined


def _is_next_step(start: _Piece, piece: _Piece) -> bool:
    if start.section != piece.section or _keyword(start) not in ("given", "when"):
        return False
    if _keyword(piece) == "when":
        return _keyword(start) == "given" and not _THEN.search(start.text)
    return _keyword(piece) in ("then", "and", "but")


def _keyword(piece: _Piece) -> str:
    step = _STEP.match(piece.text)
    return step[1].lower() if step else ""


def _heading(node: SyntaxTreeNode) -> str:
    return one_line(node.children[0].content).strip("*_ ")


def _cells(row: SyntaxTreeNode) -> str:
    return " | ".join(cell.children[0].content for cell in row.children)


def _without_bullet(text: str) -> str:
    bullet = _TYPED_BULLET.match(text)
    return one_line(text[bullet.end() :] if bullet else text)
