"""One file of a stage: an artifact, or the reasons why it is none."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Generic, NamedTuple, TypeVar, cast

import msgspec

from .document import FRONT_MATTER, Document, Repeat, Unparseable, line_at, line_number, line_of, parse
from .kinds import ANY_ID, KINDS, prefix_of, stage_of
from .older_shapes import MIGRATE, older_shape
from .schemas import SCHEMAS, Meta
from .suggestions import choice_hint
from .text import unix

M = TypeVar("M", bound=Meta, covariant=True)

_MOST_MISFITS = 20
_TRACE_KEYS = ("design", "adr", "diagrams", "tests", "code")
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)


class Artifact(NamedTuple, Generic[M]):
    id: str
    path: str
    text: str
    meta: M
    body: str
    repeats: Sequence[Repeat] = ()

    @property
    def body_start(self) -> int:
        return len(self.text) - len(self.body)

    @property
    def front_matter(self) -> str:
        return self.text[: self.body_start]

    @property
    def file_name(self) -> str:
        return self.path.rpartition("/")[2]

    def line(self, key: str, entry: str = "") -> int:
        """The line of a key in the front matter, or of an entry under it."""
        return line_of(self.front_matter, entry, self.text.find(f"\n{key}:") + 1)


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
        problem = Problem("index-unparseable", error.line, str(error), error.fix)
        return Broken(path, _id_in(path, text), text, [problem])
    meta = _validated(document)
    if meta is None:
        return Broken(path, _id_in(path, text), text, _problems(path, text, document))
    return Artifact(meta.id, path, text, meta, document.body, document.repeats)


def conflict_in(text: str) -> Problem | None:
    if ("<<<<<<<" in text or ">>>>>>>" in text) and (marker := _CONFLICT.search(text)):
        line, fix = line_number(text, marker.start()), "keep one side, and remove the markers"
        return Problem("conflict-marker", line, "a merge conflict is not resolved", fix)
    return None


def id_in_name(path: str) -> str | None:
    match = ANY_ID.match(path.rpartition("/")[2])
    return match[0] if match else None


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
                repeated, _ = Counter(entries).most_common(1)[0]
                yield key, f"{key} lists {repeated} twice"


def _problems(path: str, text: str, document: Document) -> list[Problem]:
    """Why front matter does not validate. The first cause that applies explains whatever follows from it."""
    from .misfits import misfits

    fields, front_matter = document.fields, FRONT_MATTER.findall(text)[0]

    def at(keys: Sequence[str | int], message: str, fix: str = "", rule: str = "invalid-field") -> Problem:
        return Problem(rule, line_at(front_matter, keys, first_line=2), message, fix)

    if differing := [repeat for repeat in document.repeats if repeat.differs]:
        return [
            Problem("repeated-key", line, f"{key} is given twice, with different values", "keep one")
            for key, line, _ in differing
        ]
    type_name = fields.get("type")
    if not isinstance(type_name, str):
        return [at(["type"], "type is missing, or is not text", _type_hint(path, str(type_name)))]
    if type_name not in SCHEMAS:
        return [at(["type"], f"type cannot be '{type_name}'", _type_hint(path, type_name))]
    if named := id_in_name(path):
        meant = KINDS[prefix_of(named)].type
        if meant != type_name and _validated(document._replace(fields=fields | {"type": meant})):
            return [at(["type"], f"{named} should have type {meant}", rule="wrong-prefix")]
    loose = next((key for key in _TRACE_KEYS if key in fields), None)
    if loose and fields.get("traces_to", {}) is None:
        return [at([loose], f"{loose} is not under traces_to", "indent it")]
    if older := older_shape(fields):
        key, message = older
        return [at([key], message, MIGRATE, rule="older-shape")]
    if faults := misfits(fields, SCHEMAS[type_name]):
        return [at(*fault) for fault in faults[:_MOST_MISFITS]]
    conflicts = list(_unsound(fields)) or msgspec.convert(fields, SCHEMAS[type_name]).conflicts()
    return [at([key] if key in fields else ["traces_to", key], message) for key, message in conflicts]


def _type_hint(path: str, typed: str) -> str:
    return choice_hint(typed, [kind.type for kind in KINDS.values() if stage_of(path) in (kind.stage, None)])
