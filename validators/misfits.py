"""Says every way in which data does not fit a struct, and what to write instead. msgspec stops at the first."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple, cast

from msgspec import Struct, inspect

from .suggestions import choice_hint, close_to, did_you_mean
from .text import shorten

Keys = tuple[str | int, ...]
_KINDS: dict[type, str] = {
    type(None): "empty",
    str: "text",
    bool: "true or false",
    int: "a number",
    float: "a number",
    list: "a list",
    dict: "a mapping",
}


class Misfit(NamedTuple):
    keys: Keys
    problem: str
    fix: str = ""


def misfits(data: object, schema: type[Struct]) -> list[Misfit]:
    return list(_misfits(data, _shape(schema), ()))


@cache
def _shape(schema: type[Struct]) -> inspect.Type:
    return inspect.type_info(schema)


def _misfits(value: Any, shape: inspect.Type, keys: Keys, expected: str = "") -> Iterator[Misfit]:
    name = ".".join(key for key in keys if isinstance(key, str))
    match shape:
        case inspect.Metadata():
            described: dict[str, str] = cast("Any", shape).extra_json_schema or {}
            yield from _misfits(value, shape.type, keys, described.get("description", ""))
        case inspect.UnionType() if value is not None:
            yield from _misfits(value, shape.types[0], keys)
        case inspect.StructType() if isinstance(value, dict):
            yield from _in_mapping(cast("dict[object, object]", value), shape, keys, name)
        case inspect.StructType():
            fix = "write keys with their values, or {}"
            yield Misfit(keys, f"{name} is {_kind(value)}, not a mapping", fix)
        case inspect.ListType() if isinstance(value, list):
            items = cast("list[object]", value)
            if shape.min_length and not items:
                yield Misfit(keys, f"{name} is empty", "give at least one entry")
            for position, item in enumerate(items):
                yield from _misfits(item, shape.item_type, (*keys, position))
        case inspect.ListType():
            yield Misfit(keys, f"{name} is {_kind(value)}, not a list", f"write [{_shown(value or '')}]")
        case inspect.LiteralType() if value not in shape.values:
            choices = [str(choice) for choice in shape.values]
            yield Misfit(keys, _not_a_choice(name, value, choices), choice_hint(_shown(value), choices))
        case inspect.StrType() if value is None:
            yield Misfit(keys, f"{name} is empty, not text", "give it a value")
        case inspect.StrType() if not isinstance(value, str):
            fix = f"write {expected}" if expected else "put it in quotes"
            yield Misfit(keys, f"{name} is {_kind(value)}, not text", fix)
        case inspect.StrType() if shape.min_length and not value:
            yield Misfit(keys, f"{name} is empty", "give it a value")
        case inspect.StrType() if shape.pattern and not re.search(shape.pattern, str(value)):
            yield Misfit(keys, f"{name}: '{_shown(value)}' is malformed", f"write {expected}")
        case inspect.IntType() if type(value) is not int:
            yield Misfit(keys, f"{name} is {_kind(value)}, not a whole number")
        case _:
            pass


def _in_mapping(
    data: dict[object, object], shape: inspect.StructType, keys: Keys, parent: str
) -> Iterator[Misfit]:
    where = f" under {parent}" if parent else ""
    fields = {field.name: field for field in shape.fields}
    absent = [name for name in fields if name not in data]
    for key, value in data.items():
        if isinstance(key, str) and key in fields:
            yield from _misfits(value, fields[key].type, (*keys, key))
        else:
            # A misspelt key is one fault, not an unknown key and a missing one.
            meant = close_to(str(key), absent)
            absent = [name for name in absent if name not in meant]
            fix = did_you_mean(meant) or "remove it"
            yield Misfit((*keys, str(key)), f"'{_shown(key)}' is not a known key{where}", fix)
    if missing := [name for name in absent if fields[name].required]:
        yield Misfit(keys, f"{', '.join(missing)} {'are' if len(missing) > 1 else 'is'} missing{where}")


def _not_a_choice(name: str, value: object, choices: list[str]) -> str:
    if value is None:
        return f"{name} cannot be empty"
    if _shown(value).lower() in choices:
        return f"{name}: '{value}' is not in lower case"
    return f"{name} cannot be {_shown(value)!r}"


def _kind(value: object) -> str:
    return _KINDS.get(type(value), "of another kind")


def _shown(value: object) -> str:
    return shorten(str(value), 60) if isinstance(value, str | int | float) else "…"
