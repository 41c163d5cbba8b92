"""Prints docs/settings.md. What a setting means is the docstring under its field."""

import ast
import inspect
import json
from collections.abc import Iterator
from itertools import pairwise
from types import NoneType
from typing import Any, Literal, get_args, get_origin, get_type_hints

import msgspec
from pydantic import BaseModel, SecretStr

from ...core.settings import Settings
from ...validators.team import TEAM_SETTINGS, TeamSettings

_PAGE = """\
# Settings

<!-- Made by `python -m gatework.cli.reference.settings > docs/settings.md`. -->

Both files are optional, and may begin with `format: 1`. A key that is not listed here is refused.

## Personal

These are read from `gatework/config.yaml` in your platform's config folder (`~/.config` on Linux), and never from a
project.

{personal}

## Team

These are read from `{team_file}`, which goes into git.

{team}"""
_WORDS: dict[object, str] = {
    str: "text",
    SecretStr: "a secret",
    bool: "`true` or `false`",
    int: "a whole number",
    float: "a number",
    list: "a list",
    dict: "a mapping",
}


def reference() -> str:
    return _PAGE.format(personal=_table(Settings), team=_table(TeamSettings), team_file=TEAM_SETTINGS)


def _table(model: type) -> str:
    return "\n".join(["| Key | Takes | Default | Means |", "|---|---|---|---|", *_rows(model, "")])


def _rows(model: type, prefix: str) -> Iterator[str]:
    meanings, hints = _meanings(model), get_type_hints(model)
    for name, default in _defaults(model).items():
        if name == "format":
            continue
        if name not in meanings:
            raise LookupError(f"{model.__name__}.{name} needs a docstring under it, for docs/settings.md")
        hint = hints[name]
        yield f"| `{prefix}{name}` | {_takes(hint)} | {_shown(default)} | {meanings[name]} |"
        if _is_model(inner := (get_args(hint) or [hint])[-1]):
            joint = {list: "[].", dict: ".NAME."}.get(get_origin(hint) or hint, ".")
            yield from _rows(inner, prefix + name + joint)


def _defaults(model: type[Any]) -> dict[str, object]:
    """That of a required key is `...`."""
    if issubclass(model, BaseModel):
        return {name: ... if one.is_required() else one.default for name, one in model.model_fields.items()}
    return {one.name: ... if one.required else one.default for one in msgspec.structs.fields(model)}


def _meanings(model: type) -> dict[str, str]:
    (definition,) = ast.parse(inspect.getsource(model)).body
    meanings: dict[str, str] = {}
    for pair in pairwise(ast.iter_child_nodes(definition)):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                meanings[name] = " ".join(text.split())
            case _:
                pass
    return meanings


def _takes(hint: Any) -> str:
    if get_origin(hint) is Literal:
        return ", ".join(f"`{one}`" for one in get_args(hint))
    if NoneType in get_args(hint):
        return _takes(get_args(hint)[0])
    return _WORDS[dict if _is_model(hint) else get_origin(hint) or hint]


def _shown(default: object) -> str:
    if isinstance(default, str):
        return default and f"`{default}`"
    if isinstance(default, int | float):
        return f"`{json.dumps(default).removesuffix('.0')}`"
    return "required" if default is ... else ""


def _is_model(hint: object) -> bool:
    return inspect.isclass(hint) and issubclass(hint, BaseModel | msgspec.Struct)


if __name__ == "__main__":
    print(reference())
