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
from ...validators.text import one_line, shorten
from ..errors import GateworkError

LONGEST_STATEMENT = 2_000
LONGEST_HEADING = 200
DEEPEST_NESTING = 50

# People indent lists and prose freely, so only a fence makes code.
_MARKDOWN = (
    MarkdownIt("commonmark", {"maxNesting": DEEPEST_NESTING})
    .enable("table")
    .disable(["code", "reference", "inline"])
)
_SENTENCE_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\b[A-Z])(?<!\b[DM]r)(?<!\bMrs)[.!?][)\"”'*]*\s+(?=[^\sa-z])|[。！？]\s*(?![」）)])"
)
_CODE_SPAN = re.compile(r"`[^`]*`|\"[^\"]*\"|“[^”]*”")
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


def passages(text: str) -> list[Passage]:
    on_line = Counter[int]()
    found: list[Passage] = []
    for piece in _with_scenarios_joined(_Reader().document(_tree(text))):
        for part in (
            textwrap.wrap(piece.text, LONGEST_STATEMENT) if piece.text[LONGEST_STATEMENT:] else [piece.text]
        ):
            if any(character.isalnum() for character in part):
                on_line[piece.first] += 1
                name = f"L{piece.first}" + (f".{on_line[piece.first]}" if on_line[piece.first] > 1 else "")
                start = piece.lead_in_line or piece.first
                lines = str(start) + (f"-{piece.last}" if piece.last > start else "")
                found.append(
                    Passage(Statement(id=name, section=piece.section, text=part, form=piece.form), lines)
                )
    return found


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
            following = node.next_sibling
            if node.type == "heading":
                yield from self._enter(node)
            elif node.type == "paragraph":
                self._headings.pop(7, None)
                pieces = list(self._block(node))
                if pieces and following and following.type.endswith(("list", "table")):
                    if following.type != "table" and _CLAUSE.fullmatch(pieces[-1].text):
                        lead_in = pieces.pop()
                    elif _LEAD_IN.fullmatch(label := node.children[0].content) and not _OBLIGES.search(label):
                        self._headings[7], pieces = one_line(label).strip("*_:： "), []
                yield from pieces
            else:
                yield from (_continued(lead_in, piece) if lead_in else piece for piece in self._block(node))
                lead_in = None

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
        elif is_opening and _LEAD_IN.fullmatch(item.text) and not _OBLIGES.search(item.text):
            label = item.text.strip("*_: ")
            yield from (
                replace(part, section=f"{part.section} › {label}".removeprefix(" › ")) for part in parts
            )
        else:
            yield item
            yield from parts

    def _table(self, node: SyntaxTreeNode) -> Iterator[_Piece]:
        header, *rows = [row for group in node.children for row in group.children]
        columns = shorten(_cells(header), LONGEST_HEADING)
        for row in rows or [header]:
            piece = self._piece(row, _cells(row), "row")
            yield replace(piece, section=f"{piece.section} › columns: {columns}".removeprefix(" › "))

    def _prose(self, node: SyntaxTreeNode, text: str) -> Iterator[_Piece]:
        whole, lines = self._piece(node, "", "prose"), [line.strip() for line in text.split("\n")]
        is_one_per_line = not any(
            line[:1].islower() or _UNFINISHED.search(line) or _TYPED_BULLET.match(line) for line in lines
        )
        groups: list[list[str]] = []
        for line in lines:
            if is_one_per_line or not groups or _TYPED_BULLET.match(line):
                groups.append([])
            groups[-1].append(line)
        first = whole.first
        for group in groups:
            joined = "\n".join(group)
            if _TYPED_BULLET.match(joined):
                yield _Piece(whole.section, _without_bullet(joined), "item", first, first + len(group) - 1)
            else:
                for start, end in _sentences(joined):
                    at = first + joined.count("\n", 0, start)
                    sentence = joined[start:end].rstrip()
                    yield _Piece(whole.section, one_line(sentence), "prose", at, at + sentence.count("\n"))
            first += len(group)

    def _piece(
        self, node: SyntaxTreeNode, text: str, form: Literal["prose", "item", "row", "code"]
    ) -> _Piece:
        start, end = node.map or (0, 1)
        return _Piece(" › ".join(self._headings.values()), one_line(text), form, start + 1, end)


def _continued(lead_in: _Piece, piece: _Piece) -> _Piece:
    return replace(piece, text=f"{lead_in.text.removesuffix(':')} {piece.text}", lead_in_line=lead_in.first)


def _with_scenarios_joined(pieces: Iterator[_Piece]) -> list[_Piece]:
    """Given, When and Then on lines of their own make one statement."""
    joined: list[_Piece] = []
    for piece in pieces:
        before, step = joined[-1] if joined else None, _STEP.match(piece.text)
        opener = before and before.section == piece.section and _STEP.match(before.text)
        if before and step and opener and opener[1].lower() in ("given", "when"):
            awaits_when = opener[1].lower() == "given" and not _THEN.search(before.text)
            if step[1].lower() in ("then", "and", "but") or (step[1].lower() == "when" and awaits_when):
                joined[-1] = replace(
                    before, text=f"{before.text} {piece.text}", form="scenario", last=piece.last
                )
                continue
        is_whole = step and step[1].lower() == "given" and _THEN.search(piece.text)
        joined.append(replace(piece, form="scenario") if is_whole else piece)
    return joined


def _sentences(text: str) -> Iterator[tuple[int, int]]:
    unquoted = _CODE_SPAN.sub(lambda span: "X" * len(span[0]), text)
    ends = [found.end() for found in _SENTENCE_END.finditer(unquoted)]
    return zip([0, *ends], [*ends, len(text)], strict=True)


def _heading(node: SyntaxTreeNode) -> str:
    return one_line(node.children[0].content).strip("*_ ")


def _cells(row: SyntaxTreeNode) -> str:
    return " | ".join(cell.children[0].content for cell in row.children)


def _without_bullet(text: str) -> str:
    bullet = _TYPED_BULLET.match(text)
    return one_line(text[bullet.end() :] if bullet else text)
