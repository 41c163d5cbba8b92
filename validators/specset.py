"""Everything under .sdlc, parsed once."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from pydantic import ValidationError

from .companions import NOT_ARTIFACTS
from .document import Unparseable, line_of, parse
from .kinds import ANY_ID, KINDS, StageName, stage_of
from .problems import describe
from .schemas import SCHEMAS, Meta
from .text import unix

M = TypeVar("M", bound=Meta, covariant=True)


@dataclass(frozen=True, slots=True)
class Artifact(Generic[M]):
    path: str
    text: str
    meta: M
    body: str

    @property
    def id(self) -> str:
        return self.meta.id

    def line(self, key: str) -> int:
        return line_of(self.text, f"\n{key}:")


class Broken(NamedTuple):
    """A file that should be an artifact. `parsed` tells a wrong field from unreadable front matter."""

    path: str
    id: str | None
    parsed: bool
    problems: list[tuple[int, str]]


class SpecSet:
    def __init__(self, files: Mapping[str, str], unreadable: Mapping[str, str] | None = None) -> None:
        """`files` maps project-relative paths to their text; `unreadable`, to the reason they have none."""
        self.files = files
        self.artifacts: list[Artifact[Meta]] = []
        self.broken = [
            Broken(path, _id_in_name(path), False, [(1, reason)])
            for path, reason in (unreadable or {}).items()
        ]
        for path in sorted(filter(_is_artifact, files)):
            parsed = parse_artifact(path, files[path])
            if isinstance(parsed, Broken):
                self.broken.append(parsed)
            else:
                self.artifacts.append(parsed)
        self.artifacts.sort(key=lambda artifact: artifact.id)
        self.by_id = {artifact.id: artifact for artifact in self.artifacts}
        # A broken file's ID still resolves, so that one cause does not give a cascade of findings.
        self.ids = self.by_id.keys() | {broken.id for broken in self.broken if broken.id}
        self.stages = {stage for path in (*files, *(unreadable or ())) if (stage := stage_of(path))}

    def of(self, schema: type[M], type_name: str | None = None) -> list[Artifact[M]]:
        return [
            artifact  # pyright: ignore[reportReturnType]  # isinstance cannot narrow the type parameter
            for artifact in self.artifacts
            if isinstance(artifact.meta, schema) and type_name in (None, artifact.meta.type)
        ]

    def live(self, schema: type[M], type_name: str | None = None) -> list[Artifact[M]]:
        return [artifact for artifact in self.of(schema, type_name) if artifact.meta.live]

    def in_stage(self, stage: StageName) -> Iterator[Artifact[Meta]]:
        return (artifact for artifact in self.artifacts if stage_of(artifact.path) == stage)

    def cited_by(self, schema: type[Meta]) -> set[str]:
        return {parent for artifact in self.of(schema) for parent in artifact.meta.traces_from}

    def has(self, artifact_id: str, *prefixes: str) -> bool:
        return artifact_id in self.ids and artifact_id.partition("-")[0] in prefixes

    def text(self, path: str) -> str:
        return unix(self.files.get(path, ""))


# A sign-off renders the same set again after every decision, with one file changed.
@lru_cache(maxsize=8192)
def parse_artifact(path: str, text: str) -> Artifact[Meta] | Broken:
    text = unix(text)
    try:
        document = parse(text)
    except Unparseable as error:
        return Broken(path, _id_in_name(path), False, [(error.line, str(error))])
    declared, type_name = document.fields.get("id"), document.fields.get("type")
    known_as = declared if isinstance(declared, str) and ANY_ID.fullmatch(declared) else _id_in_name(path)
    if not isinstance(type_name, str) or type_name not in SCHEMAS:
        types = ", ".join(kind.type for kind in KINDS.values() if stage_of(path) in (kind.stage, None))
        return Broken(path, known_as, True, [(line_of(text, "\ntype:"), f"type should be one of {types}")])
    try:
        return Artifact(path, text, SCHEMAS[type_name].model_validate(document.fields), document.body)
    except ValidationError as error:
        problems = [
            (line_of(text, f"\n{detail['loc'][0]}:") if detail["loc"] else 1, describe(detail))
            for detail in error.errors()
        ]
        return Broken(path, known_as, True, problems)


def _is_artifact(path: str) -> bool:
    stage = stage_of(path)
    return stage is not None and path.endswith(".md") and path.rpartition("/")[2] not in NOT_ARTIFACTS[stage]


def _id_in_name(path: str) -> str | None:
    found = ANY_ID.match(path.rpartition("/")[2])
    return found[0] if found else None
