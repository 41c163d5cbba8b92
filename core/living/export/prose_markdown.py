"""Anyone's words as Markdown that holds no HTML, no image and no mention, wherever it is shown."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from textwrap import indent

from markdown_it.tree import SyntaxTreeNode

from ....validators.text import clean, one_line
from .prose import blocks_of, is_web_address

_CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)")
_MARKUP = re.compile(r"[\\`*\[\]<>~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#=+-]|(?<= )#(?=#*$)|!$")
_LIST_NUMBER = re.compile(r"^(\d+)([.)](?: |$))")
# GitHub would notify @someone, escaped or not. A word joiner stops that, and cannot be seen.
_MENTION = re.compile(r"(?<![^\W_])@(?=\w)")
# What Mermaid takes for HTML, an entity, a directive, a link or an icon.
_ACTIVE_MERMAID = re.compile(r"<|&\w+;|#\w+;|%%|\$|://|javascript:", re.IGNORECASE)
_MARKS = {"em": "*", "strong": "**", "s": "~~"}


def words(text: str) -> str:
    """One line that reads as it was typed, but for its code spans, which stay code."""
    pieces = _CODE_SPAN.split(one_line(text))
    spans = (f"{ticks}{code}{ticks}" for ticks, code in zip(pieces[1::3], pieces[2::3], strict=True))
    return "".join(_escaped(plain) + next(spans, "") for plain in pieces[::3])


def cell(text: str) -> str:
    return _in_table(words(text))


def code(text: str) -> str:
    text = one_line(text) or " "
    ticks, space = _ticks(text, 1), " " if "`" in text else ""
    return f"{ticks}{space}{text}{space}{ticks}"


def fenced(text: str, language: str = "text") -> str:
    ticks = _ticks(text, 3)
    return f"{ticks}{language}\n{clean(text).rstrip()}\n{ticks}"


def changes(before: str | None, after: str | None) -> str:
    """The lines that differ, and one on each side of them."""
    old, new = (text.split("\n") if text else [] for text in (before, after))
    hunks: list[str] = []
    for group in SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(1):
        lines: list[str] = []
        for action, start, end, first, last in group:
            lines += (f"{' ' if action == 'equal' else '-'} {line}" for line in old[start:end])
            lines += (f"+ {line}" for line in new[first:last] if action != "equal")
        hunks.append("\n".join(map(str.rstrip, lines)))
    return fenced("\n  …\n".join(hunks), "diff")


def swaps(before: str, after: str) -> str:
    """The few words that differ in a long line, which are hard to spot. Empty if there are many."""
    old, new = before.split(), after.split()
    swapped = ", ".join(
        f"{' '.join(old[start:end]) or 'nothing'} → {' '.join(new[first:last]) or 'nothing'}"
        for action, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes()
        if action != "equal"
    )
    return words(swapped) if len(swapped) < min(len(after) / 2, 80) else ""


def body(markdown: str, level: int) -> str:
    """It is parsed and written again, so that nothing is left open and nothing unknown gets through."""
    return _blocks(blocks_of(markdown, level))


def _blocks(nodes: Iterable[SyntaxTreeNode]) -> str:
    text = ""
    for node in nodes:
        is_tight = node.type.endswith("_list") and node.previous_sibling and node.previous_sibling.hidden
        if text:
            text += "\n" if is_tight else "\n\n"
        text += _block(node)
    return text


def _block(node: SyntaxTreeNode) -> str:
    match node.type:
        case "heading":
            return f"{'#' * int(node.tag[1])} {_spans(node.children)}"
        case "fence" | "code_block":
            return fenced(node.content, _language(node))
        case "bullet_list":
            return "\n".join(_item("- ", item) for item in node.children)
        case "ordered_list":
            numbered = enumerate(node.children, int(node.attrs.get("start", 1)))
            return "\n".join(_item(f"{number}. ", item) for number, item in numbered)
        case "blockquote":
            return indent(_blocks(node.children), "> ", lambda _: True)
        case "table":
            head, *rows = (
                [_spans(cell.children) for cell in row.children]
                for part in node.children
                for row in part.children
            )
            return "\n".join(
                f"| {' | '.join(map(_in_table, row))} |" for row in (head, ["---"] * len(head), *rows)
            )
        case "hr":
            return "***"
        case _:
            return _spans(node.children)


def _item(marker: str, item: SyntaxTreeNode) -> str:
    return marker + indent(_blocks(item.children), " " * len(marker)).lstrip(" ")


def _language(fence: SyntaxTreeNode) -> str:
    """A viewer draws some kinds of fence. Only a plain C4 diagram is let through to be drawn."""
    language = fence.info.strip()
    is_plain_c4 = fence.content.lstrip().startswith("C4") and not _ACTIVE_MERMAID.search(fence.content)
    return language if language == "gherkin" or (language == "mermaid" and is_plain_c4) else "text"


def _spans(nodes: Iterable[SyntaxTreeNode]) -> str:
    text = ""
    for span in map(_span, nodes):
        # Two code spans that touched would be read as one longer mark.
        text += f" {span}" if text.endswith("`") and span.startswith("`") else span
    return text


def _span(node: SyntaxTreeNode) -> str:
    inner = _spans(node.children)
    match node.type:
        case "text" | "text_special":
            return _escaped(re.sub(r"\s+", " ", clean(node.content)))
        case "code_inline":
            return code(node.content)
        case "softbreak" | "hardbreak":
            return " "
        case "image":
            return rf"\[image: {inner}\]"
        case "link" if is_web_address(address := str(node.attrs["href"])):
            return f"[{inner}]({address.replace('(', '%28').replace(')', '%29')})"
        case _:
            mark = _MARKS.get(node.type, "")
            return f"{mark}{inner}{mark}"


def _escaped(text: str) -> str:
    return _MENTION.sub("@\u2060", _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text)))


def _in_table(markdown: str) -> str:
    """A bar would end the cell, even in a code span."""
    return markdown.replace("|", r"\|")


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
