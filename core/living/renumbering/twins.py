"""Which of two artifacts with one ID gives way, and which of them each mention of that ID means."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ....validators.artifact import Artifact
from ....validators.kinds import ANY_ID, prefix_of
from ....validators.schemas import Meta
from ....validators.specset import SpecSet
from ...errors import GateworkError
from ...sdlc.records import Sidecar
from ...spec.history import History
from ..baseline import version_of
from .sides import Sides, halves

Meant = Literal["stays", "moves", "both"]


class Twins(NamedTuple):
    stays: Artifact[Meta]
    moves: Artifact[Meta]
    new_id: str


def duplicates(spec: SpecSet) -> list[list[Artifact[Meta]]]:
    by_id = defaultdict[str, list[Artifact[Meta]]](list)
    for artifact in spec.artifacts:
        by_id[artifact.id].append(artifact)
    for name, holders in by_id.items():
        if len(holders) > 2:
            raise GateworkError(
                f"{len(holders)} artifacts are {name}; merge one branch at a time, and renumber each"
            )
    return [holders for holders in by_id.values() if len(holders) == 2]


@dataclass
class Attribution:
    """Which twin each mention means. `unsure` are the mentions that nothing decided. They keep the old ID."""

    spec: SpecSet
    sides: Sides
    twins: dict[str, Twins] = field(default_factory=dict[str, Twins])
    unsure: set[tuple[str, str]] = field(default_factory=set[tuple[str, str]])

    def __post_init__(self) -> None:
        histories, given = [History(spec) for spec in (self.spec, *self.sides.both)], Counter[str]()
        for pair in duplicates(self.spec):
            stays, moves = sorted(pair, key=self._is_theirs)
            prefix = prefix_of(moves.id)
            given[prefix] += 1
            number = max(history.last_number(prefix) for history in histories) + given[prefix]
            self.twins[moves.id] = Twins(stays, moves, f"{moves.id.rpartition('-')[0]}-{number:03}")

    @property
    def new_ids(self) -> dict[str, str]:
        return {name: pair.new_id for name, pair in self.twins.items()}

    def sidecars(self, name: str) -> list[Sidecar]:
        """Every sidecar that this ID has on disk or on either side."""
        path = Sidecar.path(name)
        texts = dict.fromkeys([*halves(self.spec.text(path)), *(side.text(path) for side in self.sides.both)])
        sidecars = (Sidecar.named(SpecSet({path: text}), name) for text in texts if text)
        return [sidecar for sidecar in sidecars if sidecar]

    def sidecars_of(self, artifact: Artifact[Meta]) -> list[Sidecar]:
        """A twin's is the one that signed it, or else that of the only side which has its file."""
        if artifact.id not in self.twins:
            return self.sidecars(artifact.id)
        signed = [sidecar for sidecar in self.sidecars(artifact.id) if sidecar.signed == version_of(artifact)]
        homes = [side for side in self.sides.both if self.sides.from_git and artifact.path in side.files]
        if signed or not homes:
            return signed
        at_home = Sidecar.named(homes[0], artifact.id)
        return [at_home] if at_home else []

    def meant_in(self, path: str, text: str) -> dict[str, Meant]:
        meanings: dict[str, Meant] = {}
        for name in sorted(self.twins.keys() & set(ANY_ID.findall(text))):
            meant = (
                self._itself(path, name)
                or self._by_tree(path, name)
                or self._by_fingerprint(path, name)
                or self._by_elimination(path, name)
            )
            if not meant:
                self.unsure.add((path, name))
            meanings[name] = meant or "stays"
        return meanings

    def _is_theirs(self, twin: Artifact[Meta]) -> tuple[bool, bool, str]:
        """With nothing else to go by, the later one gives way."""
        ours, theirs, _ = self.sides
        sidecar = Sidecar.named(ours, twin.id)
        is_ours = sidecar is not None and sidecar.signed == version_of(twin)
        return twin.path in theirs.files.keys() - ours.files.keys(), not is_ours, str(twin.meta.created_at)

    def _itself(self, path: str, name: str) -> Meant | None:
        stays, moves, _ = self.twins[name]
        return _meant(path == stays.path, path == moves.path)

    def _by_tree(self, path: str, name: str) -> Meant | None:
        ours, theirs = (name in ANY_ID.findall(side.text(path)) for side in self.sides.both)
        return _meant(ours, theirs) if self.sides.from_git else None

    def _by_fingerprint(self, path: str, name: str) -> Meant | None:
        """An artifact's sidecar holds the version of each parent, and a card that of each requirement."""
        artifact = next((artifact for artifact in self.spec.artifacts if artifact.path == path), None)
        seen: Collection[str] = (
            [sidecar.parents.get(name, "") for sidecar in self.sidecars_of(artifact)]
            if artifact
            else self.spec.text(path).replace("'", " ").split()
        )
        stays, moves, _ = self.twins[name]
        return _meant(version_of(stays) in seen, version_of(moves) in seen)

    def _by_elimination(self, path: str, name: str) -> Meant | None:
        """Twins come from different sides, so where both link to one ID, they mean different artifacts."""
        for stays, moves, _ in self.twins.values():
            if other := {stays.path: moves.path, moves.path: stays.path}.get(path):
                meant = self._by_fingerprint(other, name)
                return _meant(meant == "moves", meant == "stays")
        return None


def _meant(stays: bool, moves: bool) -> Meant | None:
    if stays:
        return "both" if moves else "stays"
    return "moves" if moves else None
