"""Fills the templates. HTML ones escape by themselves; Markdown ones put each value through a filter."""

from functools import cache
from pathlib import Path
from typing import cast

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from ....validators.text import clean, count, dollars
from .prose_markdown import body, cell, changes, code, swaps, words

TEMPLATES = Path(__file__).parent / "templates"


def render(template: str, **values: object) -> str:
    return clean(_environment().get_template(template).render(values)).rstrip() + "\n"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    filters = cast("dict[str, object]", environment.filters)  # pyright: ignore[reportUnknownMemberType]
    filters |= {
        function.__name__: function for function in (words, cell, code, body, changes, swaps, dollars)
    }
    filters["of"] = count
    return environment
