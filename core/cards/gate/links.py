"""Whether the links in Markdown files lead to files and headings of the tree. The web is not asked."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from .exports import ExportedTree

if TYPE_CHECKING:
    from markdown_it.token import Token


def broken_links(paths: Sequence[str], export: ExportedTree) -> Iterator[str]:
    for path in paths:
        if not (files := export.under([path])):
            yield f"{path} is not there"
        elif not any(export.text(export.links.get(file, file)).strip() for file in files):
            yield f"{path} is empty"
    for path in export.under(paths):
        for line, link in _local_links(export, path):
            if not _resolves(link, path, export):
                yield f"{path}:{line}: the link to {unquote(link)} leads nowhere"


def _local_links(export: ExportedTree, path: str) -> Iterator[tuple[int, str]]:
    for block in _blocks(export, path):
        line = block.map[0] + 1 if block.map else 1
        for token in block.children or ():
            link = str(token.attrs.get("href") or token.attrs.get("src") or "")
            if link and not re.match(r"[A-Za-z][\w+.-]*:|//", link):
                yield line, link


def _resolves(link: str, origin: str, export: ExportedTree) -> bool:
    parts = urlsplit(link)
    relative = posixpath.join(posixpath.dirname(origin), unquote(parts.path))
    target = posixpath.normpath(relative).lstrip("/") if parts.path else origin
    if parts.fragment and target.endswith(".md"):
        return unquote(parts.fragment).lower() in _anchors(export, target)
    return target in (".", "") or any(f"{path}/".startswith(f"{target}/") for path in export.files)


def _anchors(export: ExportedTree, path: str) -> set[str]:
    """As GitHub makes them."""
    anchors, times = set[str](), Counter[str]()
    for opening, heading in pairwise(_blocks(export, path)):
        if opening.type == "heading_open":
            words = "".join(token.content for token in heading.children or ())
            anchor = re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
            anchors.add(f"{anchor}-{times[anchor]}" if times[anchor] else anchor)
            times[anchor] += 1
    return anchors | set(re.findall(r"""<\w+ [^>]*?(?:id|name)=["']([^"']+)""", export.text(path).lower()))


def _blocks(export: ExportedTree, path: str) -> "list[Token]":
    from markdown_it import MarkdownIt

    return MarkdownIt().enable("table").parse(export.text(path)) if path.endswith(".md") else []
