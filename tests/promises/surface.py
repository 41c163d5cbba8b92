"""Prints what a program may rely on today, one promise to a line. A release adds these to surface.txt."""

import dataclasses
import inspect
import re

import gatework.core
from gatework.cli.arguments import parser_of
from gatework.cli.arguments.tree import commands_under
from tests.support.runs import REPOSITORY

PAGE = REPOSITORY / "docs/library.md"
_TYPE_ROW = re.compile(r"(?m)^\| `([A-Z]\w+)` \| ([^|]*)\|")


def methods():
    return {name: one for name, one in inspect.getmembers(gatework.core.Workbench) if name[0] != "_"}


def documented_attributes():
    return {name: re.findall(r"`(\w+)`", cell) for name, cell in _TYPE_ROW.findall(PAGE.read_text())}


def surface():
    yield from (f"gatework.core.{name}" for name in gatework.core.__all__ if hasattr(gatework.core, name))
    yield from _call("Workbench", gatework.core.Workbench)
    for name, method in methods().items():
        yield f"Workbench.{name} is {'async' if inspect.iscoroutinefunction(method) else 'plain'}"
        yield from _call(f"Workbench.{name}", method)
    for answer in gatework.core.Answer.__args__:
        fields = answer.model_fields
        yield f"{answer.__name__} needs ({', '.join(name for name in fields if fields[name].is_required())})"
        yield from (f"{answer.__name__} takes {name}" for name in fields)
    for name, attributes in documented_attributes().items():
        yield from (f"{name}.{one}" for one in attributes if _has(getattr(gatework.core, name), one))
    for command in commands_under(parser_of()):
        yield from _command(f"gatework {command.name}", command.arguments)


def _call(name, function):
    parameters = [one for one in inspect.signature(function).parameters.values() if one.name != "self"]
    needed = (one.name for one in parameters if one.default is one.empty and one.kind != one.VAR_POSITIONAL)
    yield f"{name} needs ({', '.join(needed)})"
    for position, one in enumerate(parameters, 1):
        if one.kind != one.KEYWORD_ONLY:
            yield f"{name} takes {one.name} in place {position}"
        yield f"{name} takes {one.replace(annotation=one.empty)}"


def _has(kind, attribute):
    fields = [one.name for one in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else ()
    return attribute in (*fields, *getattr(kind, "model_fields", ()), *dir(kind))


def _command(name, arguments):
    positionals = [one for one in arguments if not one.option_strings]
    places = {one: f"argument {position}" for position, one in enumerate(positionals, 1)}
    needed = (
        places.get(one) or one.option_strings[0] for one in arguments if one.required and one.nargs != "*"
    )
    yield f"{name} needs ({', '.join(needed)})"
    for argument in arguments:
        for word in argument.option_strings or [places[argument]]:
            has_value = argument.option_strings and argument.nargs != 0
            yield f"{name} takes {word}{' VALUE' * bool(has_value)}{'…' * (argument.nargs in ('*', '+'))}"
            yield from (f"{name} takes {word} {choice}" for choice in argument.choices or ())


if __name__ == "__main__":
    print(*surface(), sep="\n")
