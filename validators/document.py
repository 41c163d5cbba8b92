"""A Markdown file with YAML front matter, and the sections of its body."""

import re
from dataclasses import dataclass
from typing import Any, cast

import yaml

from .text import unix

FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)---[ \t]*(?:\n|\Z)", re.DOTALL)


class Loader(yaml.CSafeLoader):
    """Safe YAML in which a date stays the text that was written."""


Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


class Unparseable(ValueError):
    def __init__(self, reason: str, line: int = 1) -> None:
        super().__init__(reason)
        self.line = line


@dataclass(frozen=True, slots=True)
class Document:
    fields: dict[str, Any]
    body: str


def load_mapping(text: str, first_line: int = 1) -> dict[str, Any]:
    try:
        loaded = yaml.load(text, Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        raise Unparseable(f"the YAML is broken: {error.problem}", first_line + line) from None
    except (yaml.YAMLError, ValueError) as error:
        raise Unparseable(f"the YAML is broken: {str(error).splitlines()[0]}", first_line) from None
    if not isinstance(loaded, dict | None):
        raise Unparseable("the YAML is not a mapping of keys to values", first_line)
    return cast("dict[str, Any]", loaded or {})


def parse(text: str) -> Document:
    text = unix(text)
    match = FRONT_MATTER.match(text)
    if match is None:
        opened = text.startswith("---")
        raise Unparseable("the front matter is never closed with ---" if opened else "it has no front matter")
    return Document(load_mapping(match[1], first_line=2), text[match.end() :])


def section_span(text: str, heading: str) -> tuple[int, int] | None:
    """Where the text under a heading such as `## Terms` lies: up to the next heading as high or higher."""
    found = re.search(rf"^{re.escape(heading)}[ \t]*(?:\n|\Z)", text, re.MULTILINE)
    if found is None:
        return None
    depth = heading.index(" ")
    following = re.compile(rf"^#{{1,{depth}}} ", re.MULTILINE).search(text, found.end())
    return found.end(), following.start() if following else len(text)


def section(text: str, heading: str) -> str:
    span = section_span(text, heading)
    return text[span[0] : span[1]].strip() if span else ""


def line_of(text: str, needle: str) -> int:
    """The line on which `needle` first stands, or else the first line."""
    return text.count("\n", 0, max(text.find(needle), 0) + needle.startswith("\n")) + 1
