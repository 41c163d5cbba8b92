"""Writes YAML, and changes one value of a file's front matter while leaving every other byte alone."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

import yaml

from ...validators.document import FRONT_MATTER, Loader, parse
from ...validators.kinds import ANY_ID


class _Dumper(yaml.SafeDumper):
    """One line per scalar, and lists indented under their key, which even a minimal parser can read."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_ids_inline(self, items: list[object]) -> yaml.Node:
        inline = all(isinstance(item, str) and ANY_ID.fullmatch(item) for item in items)
        return self.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=inline)


_Dumper.add_representer(list, _Dumper.represent_ids_inline)


def dump(fields: Mapping[str, object]) -> str:
    return _yaml(dict(fields))


def document(fields: Mapping[str, object], *blocks: str) -> str:
    return f"---\n{dump(fields)}---\n\n" + "\n\n".join(filter(None, blocks)) + "\n"


def get(text: str, keys: Sequence[str]) -> Any:
    value: Any = parse(text).fields
    for key in keys:
        value = value.get(key) if value else None
    return value


def put(text: str, keys: Sequence[str], value: object) -> str:
    """Sets the value at a path of keys. The text has plain line ends, and front matter that parses."""
    offset, node = _root(text)
    for depth, key in enumerate(keys):
        if (child := _child(node, key)) is None:
            for inner in reversed(keys[depth + 1 :]):
                value = {inner: value}
            if node.flow_style:
                return put(text, keys[:depth], get(text, keys[:depth]) | {key: value})
            end = text.index("\n", offset + _end(node))
            return f"{text[:end]}\n{' ' * node.start_mark.column}{key}: {_inline(value)}{text[end:]}"
        node = child
    start, end = offset + node.start_mark.index, offset + _end(node)
    if not getattr(node, "flow_style", True):
        start = text.rindex(":", 0, start) + 1
    space = "" if text[start - 1] == " " else " "
    return text[:start] + space + _inline(value) + text[end:]


def add(text: str, keys: Sequence[str], ids: Sequence[str]) -> str:
    """Adds the IDs that a list lacks, in the style in which it is written."""
    listed: list[str] = get(text, keys) or []
    if not (missing := [one for one in ids if one not in listed]):
        return text
    offset, node = _root(text)
    for key in keys:
        node = node and _child(node, key)
    if not listed or node.flow_style:
        return put(text, keys, [*listed, *missing])
    end = text.index("\n", offset + _end(node))
    return text[:end] + "".join(f"\n{' ' * node.start_mark.column}- {one}" for one in missing) + text[end:]


def _root(text: str) -> tuple[int, Any]:
    match = FRONT_MATTER.match(text)
    assert match, "only a file that parses is patched"
    return match.start(1), yaml.compose(match[1], Loader)  # pyright: ignore[reportUnknownMemberType]


def _child(mapping: Any, key: str) -> Any:
    return next((value for name, value in reversed(mapping.value) if name.value == key), None)


def _end(node: Any) -> int:
    """Just past the node's last character. A block's own end mark lies beyond any comments that follow."""
    if isinstance(node, yaml.MappingNode) and not node.flow_style:
        return _end(node.value[-1][1])
    if isinstance(node, yaml.SequenceNode) and not node.flow_style:
        return _end(node.value[-1])
    return node.end_mark.index - (getattr(node, "style", None) in ("|", ">"))


def _inline(value: object) -> str:
    if isinstance(value, str):
        return dump({"key": value}).removeprefix("key: ").rstrip("\n")
    return _yaml(value, flow=True).rstrip("\n")


def _yaml(value: object, *, flow: bool = False) -> str:
    return yaml.dump(
        value, Dumper=_Dumper, default_flow_style=flow, allow_unicode=True, sort_keys=False, width=sys.maxsize
    )
