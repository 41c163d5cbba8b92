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
            if is_artifact(path):
                parsed = parse_artifact(path, files[path])
                (self.broken if isinstance(parsed, Broken) else self.artifacts).append(parsed)  # pyright: ignore[reportArgumentType]
            elif not path.startswith(f"{ROOT}/gatework/briefs/") and (
                conflict := conflict_in(self.text(path))
            ):
                if path.endswith("/index.yaml") or path == DEFINITION_OF_DONE:
                    conflict = conflict._replace(
                        fix="run `gatework check --fix` once the artifacts are mended"
                    )
                self.broken.append(Broken(path, None, files[path], [conflict]))
        self.artifacts.sort(key=lambda artifact: artifact.id)
        self.by_id = {artifact.id: artifact for artifact in self.artifacts}
        self.stages = {stage for path in (*files, *(unreadable or ())) if (stage := stage_of(path))}
        self._by_type = defaultdict[str, list[Any]](list)
        for artifact in self.artifacts:
            self._by_type[artifact.meta.type].append(artifact)

    @cached_property
    def in_doubt(self) -> set[str]:
        """IDs that a broken or duplicated file may stand for. They resolve, so one cause gives one finding."""
        twins = (one for one in self.artifacts if self.by_id[one.id] is not one)
        paths = [path for one in twins for path in (one.path, self.by_id[one.id].path)]
        named = map(
            id_in_name, (*paths, *(broken.path for broken in self.broken if is_artifact(broken.path)))
        )
        return set(filter(None, (*named, *self.renumbered, *(broken.id for broken in self.broken))))

    @cached_property
    def renumbered(self) -> dict[str, str]:
        """Each ID that others still link to, though the file named for it now declares another; and that other."""
        odd = (one for one in self.artifacts if not one.path.rpartition("/")[2].startswith(one.id))
        lost = {named: one.id for one in odd if (named := id_in_name(one.path)) and named not in self.by_id}
        fronts = (one.text.removesuffix(one.body) for one in self.artifacts if lost)
        linked = {found for front in fronts for found in ANY_ID.findall(front)}
        return {named: declared for named, declared in lost.items() if named in linked}

    @cached_property
    def ids(self) -> set[str]:
        return self.by_id.keys() | self.in_doubt

    def of(self, schema: type[M], type_name: str | None = None) -> list[Artifact[M]]:
        types = [
            name for name, kind in SCHEMAS.items() if issubclass(kind, schema) and type_name in (None, name)
        ]
        return sorted(
            (one for name in types for one in self._by_type[name]), key=lambda artifact: artifact.id
        )

    def live(self, schema: type[M], type_name: str | None = None) -> list[Artifact[M]]:
        return [artifact for artifact in self.of(schema, type_name) if artifact.meta.live]

    def in_stage(self, stage: StageName) -> Iterator[Artifact[Meta]]:
        folder = f"{ROOT}/{stage}/"
        return (artifact for artifact in self.artifacts if artifact.path.startswith(folder))

    def cited_by(self, schema: type[Meta]) -> set[str]:
        cited = {parent for artifact in self.of(schema) for parent in artifact.meta.traces_from}
        return (
            cited
            | self.maybe_cited_by(schema)
            | {new for old, new in self.renumbered.items() if old in cited}
        )

    def maybe_cited_by(self, schema: type[Meta]) -> set[str]:
        """Whatever a broken file of this kind mentions gets the benefit of the doubt."""
        theirs = (
            one
            for one in self.broken
            if one.id and issubclass(SCHEMAS[KINDS[prefix_of(one.id)].type], schema)
        )
        return {
            found for one in theirs for found in (self.ids if one.text is None else ANY_ID.findall(one.text))
        }

    def has(self, artifact_id: str, *prefixes: str) -> bool:
        return artifact_id in self.ids and prefix_of(artifact_id) in prefixes

    def is_sound(self, path: str) -> bool:
        return path in self.files and all(broken.path != path for broken in self.broken)

    def text(self, path: str) -> str:
        return unix(self.files.get(path, ""))


def is_artifact(path: str) -> bool:
    stage = stage_of(path)
    return stage is not None and path.endswith(".md") and path.rpartition("/")[2] not in NOT_ARTIFACTS[stage]
