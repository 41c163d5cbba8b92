"""Writes YAML, and changes one value of a file's front matter while leaving every other byte alone.

A text to be changed has plain line ends, and front matter that parses.
"""

import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import yaml

from ...validators.document import FRONT_MATTER, Loader, parse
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
        value = (value[key] if isinstance(key, int) else value.get(key)) if value else None
    return value


def put(text: str, keys: Keys, value: object) -> str:
    offset, parent = _node(text, keys[:-1])
    if parent is None:
        return put(text, keys[:-1], {keys[-1]: value})
    if (entry := _entry(parent, keys[-1])) is None:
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
    if not (missing := [one for one in ids if one not in listed]):
        return text
    offset, node = _node(text, keys)
    if not listed or node.flow_style:
        return put(text, keys, [*listed, *missing])
    return _with_lines_after(text, offset, node, [f"- {_inline(one)}" for one in missing])


def discard(text: str, keys: Keys, entry: str) -> str:
    listed: list[str] = get(text, keys)
    if len(listed) > 1 and not _node(text, keys)[1].flow_style:
        return remove(text, [*keys, listed.index(entry)])
    return put(text, keys, [one for one in listed if one != entry])


def remove(text: str, keys: Keys) -> str:
    """Takes out the lines of an entry in a block. A comment at their end stays."""
    offset, parent = _node(text, keys[:-1])
    name, node = _entry(parent, keys[-1]) or (None, None)
    assert name and node, "only an entry that is there is removed"
    start, end = text.rindex("\n", 0, offset + name.start_mark.index), offset + _end(node)
    comment = text[end : text.index("\n", end)].strip()
    return text[:start] + (comment and f"\n{comment}") + text[text.index("\n", end) :]


def _node(text: str, keys: Keys) -> tuple[int, Any]:
    match = FRONT_MATTER.match(text)
    assert match, "only a file that parses is patched"
    node: Any = yaml.compose(match[1], Loader)  # pyright: ignore[reportUnknownMemberType]
    for key in keys:
        node = node and (entry := _entry(node, key)) and entry[1]
    return match.start(1), node


def _entry(node: Any, key: str | int) -> tuple[Any, Any] | None:
    if isinstance(key, int):
        return node.value[key], node.value[key]
    return next(((name, value) for name, value in reversed(node.value) if name.value == key), None)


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
    return node.end_mark.index - (getattr(node, "style", None) in ("|", ">"))


def _inline(value: object) -> str:
    if isinstance(value, str):
        return dump({"key": value}).removeprefix("key: ").rstrip("\n")
    return _yaml(value, flow=True).removesuffix("...\n").rstrip("\n")


def _yaml(value: object, *, flow: bool = False) -> str:
    return yaml.dump(
        value, Dumper=_Dumper, default_flow_style=flow, allow_unicode=True, sort_keys=False, width=sys.maxsize
    )
