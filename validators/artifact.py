"""One file of a stage: an artifact, or the reasons why it is none."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Generic, NamedTuple, TypeVar, cast

import msgspec

from .document import FRONT_MATTER, Document, Repeat, Unparseable, line_at, line_of, parse
from .kinds import ANY_ID, KINDS, prefix_of, stage_of
from .older_shapes import MIGRATE, older_shape
from .schemas import SCHEMAS, Meta
from .suggestions import close_to, did_you_mean
from .text import unix

M = TypeVar("M", bound=Meta, covariant=True)

_TRACE_KEYS = ("design", "adr", "diagrams", "tests", "code")
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)


class Artifact(NamedTuple, Generic[M]):
    id: str
    path: str
    text: str
    meta: M
    body: str
    repeats: Sequence[Repeat] = ()

    def line(self, key: str, entry: str = "") -> int:
        """The line of a key in the front matter, or of an entry under it."""
        start = self.text.find(f"\n{key}:") + 1
        return line_of(self.text[: len(self.text) - len(self.body)], entry, start)


class Problem(NamedTuple):
    rule: str
    line: int
    message: str
    fix: str = ""


class Broken(NamedTuple):
    """`text` is None if the file could not be read at all."""

    path: str
    id: str | None
    text: str | None
    problems: list[Problem]


# A sign-off renders the same set again after every decision, with one file changed.
@lru_cache(maxsize=8192)
def parse_artifact(path: str, text: str) -> Artifact[Meta] | Broken:
    text = unix(text)
    if conflict := conflict_in(text):
        return Broken(path, _id_in(path, text), text, [conflict])
    try:
        document = parse(text)
    except Unparseable as error:
        return Broken(
            path, _id_in(path, text), text, [Problem("index-unparseable", error.line, str(error), error.fix)]
        )
    meta = _validated(document)
    if meta is None:
        return Broken(path, _id_in(path, text), text, list(_problems(path, text, document)))
    return Artifact(meta.id, path, text, meta, document.body, document.repeats)


def conflict_in(text: str) -> Problem | None:
    if ("<<<<<<<" in text or ">>>>>>>" in text) and (marker := _CONFLICT.search(text)):
        line = line_of(text, "", marker.start())
        return Problem(
            "conflict-marker",
            line,
            "a merge conflict is not resolved",
            "keep one side, and remove the markers",
        )
    return None


def id_in_name(path: str) -> str | None:
    found = ANY_ID.match(path.rpartition("/")[2])
    return found[0] if found else None


def _id_in(path: str, text: str) -> str | None:
    declared = re.search(rf"^id:\W*({ANY_ID.pattern})", text, re.MULTILINE)
    return declared[1] if declared else id_in_name(path)


def _validated(document: Document) -> Meta | None:
    try:
        meta = msgspec.convert(document.fields, SCHEMAS[document.fields["type"]])
    except (msgspec.ValidationError, KeyError, TypeError):
        return None
    is_ambiguous = any(repeat.differs for repeat in document.repeats)
    return None if is_ambiguous or any(meta.conflicts()) or any(_unsound(document.fields)) else meta


def _unsound(fields: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """What the schemas cannot say: an optional key is never null, and a list never has an entry twice."""
    for key, value in (*fields.items(), *fields["traces_to"].items()):
        if value is None and key != "parent_scope":
            yield key, f"{key} is empty; give it a value, or leave the key out"
        elif type(value) is list and key != "operations":
            entries = cast("list[str]", value)
            if len(set(entries)) < len(entries):
                seen = set[str]()
                yield key, f"{key} lists {next(one for one in entries if one in seen or seen.add(one))} twice"


def _problems(path: str, text: str, document: Document) -> Iterator[Problem]:
    from .misfits import misfits

    fields, front = document.fields, "".join(FRONT_MATTER.findall(text)[:1])
    if differing := [repeat for repeat in document.repeats if repeat.differs]:
        for key, line, _ in differing:
            yield Problem("repeated-key", line, f"{key} is given twice, with different values", "keep one")
    elif not isinstance(type_name := fields.get("type"), str) or type_name not in SCHEMAS:
        types = [kind.type for kind in KINDS.values() if stage_of(path) in (kind.stage, None)]
        fix = did_you_mean(close_to(str(type_name), types)) or f"use one of {', '.join(types)}"
        problem = (
            f"type cannot be '{type_name}'"
            if isinstance(type_name, str)
            else "type is missing, or is not text"
        )
        yield Problem("invalid-field", line_at(front, ["type"], 2), problem, fix)
    elif (
        (named := id_in_name(path))
        and (meant := KINDS[prefix_of(named)].type) != type_name
        and _validated(document._replace(fields=fields | {"type": meant}))
    ):
        yield Problem("wrong-prefix", line_at(front, ["type"], 2), f"{named} should have type {meant}")
    elif fields.get("traces_to", {}) is None and (loose := [key for key in _TRACE_KEYS if key in fields]):
        yield Problem(
            "invalid-field", line_at(front, loose[:1], 2), f"{loose[0]} is not under traces_to", "indent it"
        )
    elif older := older_shape(fields):
        yield Problem("older-shape", line_at(front, [older[0]], 2), older[1], MIGRATE)
    elif found := misfits(fields, SCHEMAS[type_name])[:20]:
        yield from (
            Problem("invalid-field", line_at(front, keys, 2), problem, fix) for keys, problem, fix in found
        )
    else:
        for key, problem in [*_unsound(fields)] or msgspec.convert(fields, SCHEMAS[type_name]).conflicts():
            yield Problem(
                "invalid-field", line_at(front, [key] if key in fields else ["traces_to", key], 2), problem
            )
