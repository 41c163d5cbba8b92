"""Everything under .sdlc, parsed once."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from .artifact import Artifact, Broken, M, Problem, conflict_in, id_in_name, parse_artifact
from .companions import DEFINITION_OF_DONE, NOT_ARTIFACTS
from .kinds import ANY_ID, KINDS, ROOT, StageName, prefix_of, stage_of
from .schemas import SCHEMAS, Meta
from .text import unix


class SpecSet:
    def __init__(self, files: Mapping[str, str], unreadable: Mapping[str, Problem] | None = None) -> None:
        """`files` maps project-relative paths to their text; `unreadable`, to the reason they have none."""
        self.files = files
        self.artifacts: list[Artifact[Meta]] = []
        self.broken = [
            Broken(path, id_in_name(path), None, [why]) for path, why in (unreadable or {}).items()
        ]
        for path in sorted(files):
            parsed = (
                parse_artifact(path, files[path]) if is_artifact(path) else _conflicted(path, files[path])
            )
            if isinstance(parsed, Broken):
                self.broken.append(parsed)
            elif parsed:
                self.artifacts.append(parsed)
        self.artifacts.sort(key=lambda artifact: artifact.id)
        self.by_id = {artifact.id: artifact for artifact in self.artifacts}
        self.stages = {stage for path in (*files, *(unreadable or ())) if (stage := stage_of(path))}
        self._by_type = defaultdict[str, list[Any]](list)
        for artifact in self.artifacts:
            self._by_type[artifact.meta.type].append(artifact)

    @cached_property
    def in_doubt(self) -> set[str]:
        """IDs that a broken or duplicated file may stand for. They resolve, so one cause gives one finding."""
        paths = [broken.path for broken in self.broken if is_artifact(broken.path)]
        for artifact in self.artifacts:
            if (namesake := self.by_id[artifact.id]) is not artifact:
                paths += [artifact.path, namesake.path]
        declared = (broken.id for broken in self.broken)
        return set(filter(None, (*map(id_in_name, paths), *declared, *self.renumbered)))

    @cached_property
    def renumbered(self) -> dict[str, str]:
        """Each ID that others still link to, though the file named for it now declares another; and that other."""
        misnamed = (artifact for artifact in self.artifacts if not artifact.file_name.startswith(artifact.id))
        lost: dict[str, str] = {}
        for artifact in misnamed:
            if (named := id_in_name(artifact.path)) and named not in self.by_id:
                lost[named] = artifact.id
        if not lost:
            return {}
        linked = {link for artifact in self.artifacts for link in ANY_ID.findall(artifact.front_matter)}
        return {named: declared for named, declared in lost.items() if named in linked}

    @cached_property
    def ids(self) -> set[str]:
        return self.by_id.keys() | self.in_doubt

    def of(self, schema: type[M], type_name: str | None = None) -> list[Artifact[M]]:
        types = [
            name for name, kind in SCHEMAS.items() if issubclass(kind, schema) and type_name in (None, name)
        ]
        artifacts = (artifact for name in types for artifact in self._by_type[name])
        return sorted(artifacts, key=lambda artifact: artifact.id)

    def live(self, schema: type[M], type_name: str | None = None) -> list[Artifact[M]]:
        return [artifact for artifact in self.of(schema, type_name) if artifact.meta.live]

    def in_stage(self, stage: StageName) -> Iterator[Artifact[Meta]]:
        folder = f"{ROOT}/{stage}/"
        return (artifact for artifact in self.artifacts if artifact.path.startswith(folder))

    def cited_by(self, schema: type[Meta]) -> set[str]:
        cited = {parent for artifact in self.of(schema) for parent in artifact.meta.traces_from}
        renumbered = {new for old, new in self.renumbered.items() if old in cited}
        return cited | renumbered | self.maybe_cited_by(schema)

    def maybe_cited_by(self, schema: type[Meta]) -> set[str]:
        """Whatever a broken file of this kind mentions gets the benefit of the doubt."""
        mentioned = set[str]()
        for broken in self.broken:
            if broken.id and issubclass(SCHEMAS[KINDS[prefix_of(broken.id)].type], schema):
                mentioned.update(self.ids if broken.text is None else ANY_ID.findall(broken.text))
        return mentioned

    def has(self, artifact_id: str, *prefixes: str) -> bool:
        return artifact_id in self.ids and prefix_of(artifact_id) in prefixes

    def is_sound(self, path: str) -> bool:
        return path in self.files and all(broken.path != path for broken in self.broken)

    def text(self, path: str) -> str:
        return unix(self.files.get(path, ""))

    def sound_text(self, path: str) -> str:
        """Empty for a broken file, which has a finding of its own."""
        return self.text(path) if self.is_sound(path) else ""


def is_artifact(path: str) -> bool:
    stage = stage_of(path)
    return stage is not None and path.endswith(".md") and path.rpartition("/")[2] not in NOT_ARTIFACTS[stage]


def _conflicted(path: str, text: str) -> Broken | None:
    """For a file that is no artifact. A brief is kept as it was given, whatever it holds."""
    if path.startswith(f"{ROOT}/gatework/briefs/") or not (conflict := conflict_in(unix(text))):
        return None
    if path.endswith("/index.yaml") or path == DEFINITION_OF_DONE:
        conflict = conflict._replace(fix="run `gatework check --fix` once the artifacts are mended")
    return Broken(path, None, text, [conflict])
