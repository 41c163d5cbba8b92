"""Parses anyone's Markdown. HTML is not recognised, so it stays text."""

from itertools import accumulate

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from ....validators.text import clean, one_line

_PARSER = MarkdownIt("commonmark", {"html": False, "maxNesting": 40}).enable(["table", "strikethrough"])
# Runs of * and _ can nest deeper than the parser's own limit, and than Python's stack.
_DEEPEST = 60


def blocks_of(markdown: str, level: int) -> list[SyntaxTreeNode]:
    """Without the top heading, which the caller has its own of. `##` becomes a heading of `level`."""
    tokens = _PARSER.parse(clean(markdown))
    tokens = tokens[3:] if tokens and tokens[0].tag == "h1" else tokens
    for token in tokens:
        if token.type.startswith("heading"):
            token.tag = f"h{min(max(int(token.tag[1]) - 2, 0) + level, 6)}"
    return _tree(tokens)


def spans_of(markdown: str) -> list[SyntaxTreeNode]:
    return _tree(_PARSER.parseInline(one_line(markdown)))


def is_web_address(address: str) -> bool:
    return address.lower().startswith(("https://", "http://"))


def _tree(tokens: list[Token]) -> list[SyntaxTreeNode]:
    for token in tokens:
        if _depth(token) > _DEEPEST:
            token.children = [Token("text", "", 0, content=token.content)]
    return SyntaxTreeNode(tokens).children


def _depth(token: Token) -> int:
    inside = token.children or []
    return max(accumulate(child.nesting for child in inside), default=0) + max(map(_depth, inside), default=0)
