"""A Markdown file with YAML front matter, and the sections of its body."""

import re
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, cast

import yaml

from .text import unix

FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)---[ \t]*(?:\n|\Z)", re.DOTALL)
DEEPEST_YAML = 32
MOST_ALIASED_VALUES = 100_000

_TEXT = "tag:yaml.org,2002:str"
_COLON_IN_VALUE = "mapping values are not allowed"
_NO_BREAK_SPACE = re.compile(r"(?::|^ *-?)\u00a0", re.MULTILINE)


class Unparseable(ValueError):
    def __init__(self, reason: str, line: int = 1, fix: str = "") -> None:
        super().__init__(reason)
        self.line, self.fix = line, fix

    def in_file(self, path: object) -> str:
        message = f"{path}:{self.line}: {self}"
        return f"{message}; {self.fix}" if self.fix else message


class Repeat(NamedTuple):
    """A key that a mapping has twice. YAML loaders keep the last value, in silence."""

    key: str
    line: int
    differs: bool


class Document(NamedTuple):
    fields: dict[str, Any]
    body: str
    repeats: Sequence[Repeat] = ()


class Loader(yaml.CSafeLoader):
    """Safe YAML in which a date stays the text that was written, and repeated keys are noted."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.repeats: list[Repeat] = []

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        # Most nodes are plain text, and the general path would take a third of a check.
        if node.tag == _TEXT and type(node.value) is str:
            return node.value
        return super().construct_object(node, deep=True)  # pyright: ignore[reportUnknownMemberType, reportUnknownVariableType]

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        own = [(key, value) for key, value in node.value if key.tag == _TEXT]
        mapping = super().construct_mapping(node, deep=True)
        if len(mapping) < len(node.value):
            seen: dict[str, object] = {}
            for key, value in own:
                loaded = self.construct_object(value)
                if key.value in seen:
                    self.repeats.append(Repeat(key.value, key.start_mark.line, loaded != seen[key.value]))
                seen[key.value] = loaded
        return mapping


Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def load(text: str, first_line: int = 1) -> Document:
    """A YAML mapping, as a document with no body."""
    try:
        _refuse_excess(text, first_line)
        loader = Loader(text)
        loaded = loader.get_single_data()
    except Unparseable:
        raise
    except yaml.MarkedYAMLError as error:
        raise _explained(error, text, first_line) from None
    except yaml.reader.ReaderError as error:
        line = first_line + text.encode(errors="replace").count(b"\n", 0, error.position)
        raise Unparseable("the YAML holds a control character", line, "remove it") from None
    except (ValueError, LookupError, AttributeError) as error:
        raise Unparseable(
            f"the YAML holds a value that cannot be read: {str(error)[:80]}", first_line
        ) from None
    if not isinstance(loaded, dict | None):
        raise Unparseable("the YAML is not a mapping of keys to values", first_line)
    repeats = [repeat._replace(line=repeat.line + first_line) for repeat in loader.repeats]
    return Document(cast("dict[str, Any]", loaded or {}), "", repeats)


def load_mapping(text: str) -> dict[str, Any]:
    """For settings and records, where nothing else would report a key given twice."""
    document = load(text)
    for repeat in document.repeats:
        if repeat.differs:
            raise Unparseable(f"'{repeat.key}' is given twice, with different values", repeat.line)
    return document.fields


def parse(text: str) -> Document:
    text = unix(text)
    if match := FRONT_MATTER.match(text):
        try:
            return load(match[1], first_line=2)._replace(body=text[match.end() :])
        except Unparseable:
            # A rule in the body can pass for the end of front matter that was never closed.
            if "\n\n# " not in match[1]:
                raise
    if text.startswith("---"):
        raise Unparseable("the front matter is never closed", 1, "end it with a line of ---")
    if text.lstrip().startswith("---"):
        raise Unparseable(
            "the front matter does not start at the first character", 1, "remove what is before ---"
        )
    raise Unparseable(
        "it has no front matter", 1, "every Markdown file in a stage is an artifact; move notes elsewhere"
    )


def line_at(text: str, keys: Sequence[str | int], first_line: int = 1) -> int:
    """The line of a value in YAML that loads, or of the nearest thing around it."""
    node, line = compose(text), 0
    for key in keys:
        if (entry := entry_in(node, key)) is None:
            break
        name, node = entry
        line = name.start_mark.line
    return first_line + line


def compose(text: str) -> Any:
    """The tree of YAML nodes, which know their place in the text."""
    return cast("Any", yaml).compose(text, Loader)


def entry_in(node: Any, key: str | int) -> tuple[Any, Any] | None:
    """The nodes of a key and its value. An item of a list is its own key."""
    if isinstance(node, yaml.MappingNode):
        return next(((name, value) for name, value in reversed(node.value) if name.value == key), None)
    if isinstance(node, yaml.SequenceNode) and isinstance(key, int) and key < len(node.value):
        return node.value[key], node.value[key]
    return None


def section_span(text: str, heading: str) -> tuple[int, int] | None:
    """Where the text under a heading such as `## Terms` lies: up to the next heading as high or higher."""
    opening, closing = _bounds(heading)
    if not (match := opening.search(f"\n{text}")):
        return None
    start = match.end() - 1
    following = closing.search(text, start - 1)
    return start, following.start() + 1 if following else len(text)


def section(text: str, heading: str) -> str:
    start, end = section_span(text, heading) or (0, 0)
    return text[start:end].strip()


def line_number(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def line_of(text: str, needle: str, start: int = 0) -> int:
    """The line on which `needle` first stands from `start` on, or else the line of `start`."""
    offset = max(text.find(needle, start), start)
    return line_number(text, offset + 1 if needle.startswith("\n") else offset)


@lru_cache(maxsize=256)
def _bounds(heading: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    # A pattern that opens with a literal is found far faster than one that opens with ^.
    level = heading.index(" ")
    return re.compile(rf"\n{re.escape(heading)}[ \t]*(?:\n|\Z)"), re.compile(rf"\n#{{1,{level}}} ")


def _refuse_excess(text: str, first_line: int) -> None:
    """Deep nesting would overflow the loader's stack, and aliases can stand for more than memory holds."""
    openers = text.count("[") + text.count("{") + text.count("- -") + text.count("? ")
    if openers <= DEEPEST_YAML and "&" not in text and " " * DEEPEST_YAML not in text:
        return
    open_sizes: list[tuple[str | None, int]] = []
    sizes: dict[str | None, int] = {}
    values = aliased = 0
    for event in cast("list[Any]", yaml.parse(text, Loader)):  # pyright: ignore[reportUnknownMemberType]
        values += 1
        if isinstance(event, yaml.CollectionStartEvent):
            open_sizes.append((event.anchor, values))
            # An alias inside its own anchor never ends.
            sizes[event.anchor] = MOST_ALIASED_VALUES
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = open_sizes.pop()
            sizes[anchor] = values - before
        elif isinstance(event, yaml.AliasEvent):
            values += sizes.get(event.anchor, 0)
            aliased += sizes.get(event.anchor, 0)
        line = first_line + cast("Any", event).start_mark.line
        if len(open_sizes) > DEEPEST_YAML:
            raise Unparseable(f"the YAML is nested more than {DEEPEST_YAML} deep", line)
        if aliased >= MOST_ALIASED_VALUES:
            raise Unparseable(f"the YAML's aliases stand for {MOST_ALIASED_VALUES:,} values or more", line)


def _explained(error: yaml.MarkedYAMLError, text: str, first_line: int) -> Unparseable:
    if space := _NO_BREAK_SPACE.search(text):
        line = first_line + text.count("\n", 0, space.start())
        return Unparseable("the YAML is broken: this has a no-break space", line, "type a plain space")
    problem, context = error.problem or "", error.context or ""
    # An unclosed bracket or quote, or a key with no colon, is noticed only on a later line.
    begins_earlier = any(kind in context for kind in ("flow", "quoted", "simple key"))
    mark = error.context_mark if begins_earlier else error.problem_mark
    line, fix = mark.line if mark else 0, ""
    line_text = "".join(text.split("\n")[line : line + 1])
    if "\t" in line_text[:8]:
        fix = "indent with spaces, not tabs"
    elif problem.startswith(_COLON_IN_VALUE):
        fix = "put a value that holds ': ' in quotes"
    elif begins_earlier:
        fix = "give the key a colon and a space" if "simple key" in context else "close the bracket or quote"
    return Unparseable(f"the YAML is broken: {problem}", first_line + line, fix)
