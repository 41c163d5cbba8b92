"""Writes YAML, and changes one value of a file's front matter while leaving every other byte alone.

A text to be changed has plain line ends, and front matter that parses.
"""

import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import yaml

from ...validators.document import FRONT_MATTER, compose, entry_in, parse
from ...validators.kinds import ANY_ID

Keys = Sequence[str | int]
_COMMENT = re.compile(r"""\"[^\"\n]*\"|'[^'\n]*'|\s(#.*)""")


class _Dumper(yaml.SafeDumper):
    """One line per scalar, and lists indented under their key, which even a minimal parser can read."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_ids_inline(self, items: list[object]) -> yaml.Node:
        inline = all(isinstance(item, str) and ANY_ID.fullmatch(item) for item in items)
        return self.represent_sequence("tag:yaml.org,2002:seq", items, inline or self.default_flow_style)


_Dumper.add_representer(list, _Dumper.represent_ids_inline)


def dump(fields: Mapping[str, object]) -> str:
    return _yaml(dict(fields))


def document(fields: Mapping[str, object], *blocks: str) -> str:
    return f"---\n{dump(fields)}---\n\n" + "\n\n".join(filter(None, blocks)) + "\n"


def get(text: str, keys: Keys) -> Any:
    value: Any = parse(text).fields
    for key in keys:
        if not value:
            return None
        value = value[key] if isinstance(key, int) else value.get(key)
    return value


def put(text: str, keys: Keys, value: object) -> str:
    offset, parent = _node(text, keys[:-1])
    if parent is None:
        return put(text, keys[:-1], {keys[-1]: value})
    if (entry := entry_in(parent, keys[-1])) is None:
        if parent.flow_style:
            return put(text, keys[:-1], get(text, keys[:-1]) | {keys[-1]: value})
        return _with_lines_after(text, offset, parent, [f"{keys[-1]}: {_inline(value)}"])
    name, node = entry
    # An alias has the marks of its anchor, so a value is found from its key.
    start = text.index(":", offset + name.end_mark.index) + 1
    end = offset + _end(node) if node.start_mark.index >= name.end_mark.index else text.index("\n", start)
    comments = _COMMENT.findall(text, start, end) if isinstance(node, yaml.SequenceNode) else []
    line = text.rindex("\n", 0, start) + 1
    kept = "".join(f"{' ' * name.start_mark.column}{comment}\n" for comment in comments if comment)
    return f"{text[:line]}{kept}{text[line:start]} {_inline(value)}{text[end:]}"


def add(text: str, keys: Keys, ids: Sequence[str]) -> str:
    """Adds the entries that a list lacks, in the style in which it is written."""
    listed: list[str] = get(text, keys) or []
    if not (missing := [entry for entry in ids if entry not in listed]):
        return text
    offset, node = _node(text, keys)
    if not listed or node.flow_style:
        return put(text, keys, [*listed, *missing])
    return _with_lines_after(text, offset, node, [f"- {_inline(entry)}" for entry in missing])


def discard(text: str, keys: Keys, entry: str) -> str:
    listed: list[str] = get(text, keys)
    if len(listed) > 1 and not _node(text, keys)[1].flow_style:
        return remove(text, [*keys, listed.index(entry)])
    return put(text, keys, [other for other in listed if other != entry])


def remove(text: str, keys: Keys) -> str:
    """Takes out the lines of an entry in a block. A comment at their end stays."""
    offset, parent = _node(text, keys[:-1])
    entry = entry_in(parent, keys[-1])
    assert entry, "only an entry that is there is removed"
    name, node = entry
    start, end = text.rindex("\n", 0, offset + name.start_mark.index), offset + _end(node)
    line_end = text.index("\n", end)
    comment = text[end:line_end].strip()
    return text[:start] + (f"\n{comment}" if comment else "") + text[line_end:]


def _node(text: str, keys: Keys) -> tuple[int, Any]:
    """Where the YAML starts in the text, and the node that the keys lead to, if there is one."""
    match = FRONT_MATTER.match(text)
    assert match, "only a file that parses is patched"
    node = compose(match[1])
    for key in keys:
        _, node = entry_in(node, key) or (None, None)
    return match.start(1), node


def _with_lines_after(text: str, offset: int, block: Any, lines: list[str]) -> str:
    end = text.index("\n", offset + _end(block))
    return text[:end] + "".join(f"\n{' ' * block.start_mark.column}{line}" for line in lines) + text[end:]


def _end(node: Any) -> int:
    """Just past the node's last character. A block's own end mark lies beyond any comments that follow."""
    if isinstance(node, yaml.MappingNode) and not node.flow_style:
        name, value = node.value[-1]
        return max(_end(value), name.end_mark.index)
    if isinstance(node, yaml.SequenceNode) and not node.flow_style:
        return _end(node.value[-1])
    is_block_text = isinstance(node, yaml.ScalarNode) and node.style in ("|", ">")
    return node.end_mark.index - 1 if is_block_text else node.end_mark.index


def _inline(value: object) -> str:
    if isinstance(value, str):
        return dump({"key": value}).removeprefix("key: ").rstrip("\n")
    return _yaml(value, flow=True).removesuffix("...\n").rstrip("\n")


def _yaml(value: object, *, flow: bool = False) -> str:
    return yaml.dump(
        value, Dumper=_Dumper, default_flow_style=flow, allow_unicode=True, sort_keys=False, width=sys.maxsize
    )
