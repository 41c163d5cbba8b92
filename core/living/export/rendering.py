"""Fills the templates. HTML ones escape by themselves; Markdown ones put each value through a filter."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from ....validators.text import clean, count, dollars
from . import prose_markdown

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
    filters = (prose_markdown.words, prose_markdown.cell, prose_markdown.code, prose_markdown.body, dollars)
    environment.filters.update(
        {one.__name__: one for one in filters}, of=count, changes=prose_markdown.changes
    )  # pyright: ignore[reportUnknownMemberType]
    return environment
