"""What was signed, from the sidecars. `check` reads this, so it does without pydantic."""

from functools import cached_property, lru_cache
from typing import Annotated, Generic, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import msgspec
from msgspec import Struct

from ...validators.artifact import Artifact
from ...validators.document import Unparseable, load_mapping
from ...validators.fingerprint import fingerprint
from ...validators.kinds import ROOT
from ...validators.schemas import Meta
from ...validators.specset import SpecSet

SIDECARS = f"{ROOT}/gatework/sidecars/"
T = TypeVar("T")


class KnownFormat(Struct, frozen=True, kw_only=True):
    """The part of a stored record that a quick command needs. A newer format is refused."""

    format: Annotated[int, msgspec.Meta(le=1)] = 1


class Seal(KnownFormat, frozen=True, kw_only=True):
    """The part of a sidecar that says what was signed."""

    id: str
    signed: str = ""
    adopted: str = ""
    parents: dict[str, str] = {}
    proved_as: dict[str, str] = {}


def version_of(artifact: Artifact[Meta]) -> str:
    """Status is no part of a fingerprint, but retiring an artifact is a change like any other."""
    version = fingerprint(artifact)
    return f"{version}-obsolete" if artifact.meta.status == "obsolete" else version


class Records(NamedTuple, Generic[T]):
    """Both are by path."""

    readable: dict[str, T]
    unreadable: dict[str, Unparseable]


def records_in(spec: SpecSet, folder: str, kind: type[T]) -> Records[T]:
    """A file in conflict is in neither, since it has a finding of its own."""
    conflicted = {broken.path for broken in spec.broken}
    paths = {path for path in spec.files if path.startswith(folder) and path.endswith(".yaml")}
    records = Records[T]({}, {})
    for path in sorted(paths - conflicted):
        try:
            records.readable[path] = _record(spec.text(path), kind)
        except Unparseable as error:
            records.unreadable[path] = error
    return records


class Baseline:
    def __init__(self, spec: SpecSet) -> None:
        self._artifacts, self._versions = spec.by_id, dict[str, str]()
        seals, self.unreadable = records_in(spec, SIDECARS, Seal)
        self.seals = {seal.id: seal for seal in seals.values()}
        damaged = (
            *self.unreadable,
            *(broken.path for broken in spec.broken if broken.path.startswith(SIDECARS)),
        )
        # Nothing can be said of these until their files are mended.
        self.unknown = spec.in_doubt | {path.removeprefix(SIDECARS).removesuffix(".yaml") for path in damaged}

    @staticmethod
    def of(spec: SpecSet) -> "Baseline":
        return _BASELINES.get(spec) or _BASELINES.setdefault(spec, Baseline(spec))

    @cached_property
    def exists(self) -> bool:
        return any(seal.signed for seal in self.seals.values())

    def version(self, artifact_id: str) -> str:
        """As it now stands; empty if it is gone."""
        if artifact_id not in self._versions:
            artifact = self._artifacts.get(artifact_id)
            self._versions[artifact_id] = version_of(artifact) if artifact else ""
        return self._versions[artifact_id]

    def signed(self, artifact_id: str) -> str:
        return seal.signed if (seal := self.seals.get(artifact_id)) else ""

    def agreed(self, artifact_id: str) -> str:
        """As signed. In a set that has no baseline, whatever is there counts as agreed."""
        return self.signed(artifact_id) if self.exists else self.version(artifact_id)

    def is_as_signed(self, artifact_id: str) -> bool:
        return self.signed(artifact_id) == self.version(artifact_id)

    def still_proves(self, requirement: str, version: str) -> bool:
        """Whether work on that version of a requirement stands for the present one."""
        seal = self.seals.get(requirement)
        return self.version(requirement) in (version, seal and seal.proved_as.get(version))

    @cached_property
    def adopted(self) -> dict[str, bool]:
        """Each requirement that was drawn from existing code, and whether it still says what it said then."""
        return {
            name: self.still_proves(name, seal.adopted) for name, seal in self.seals.items() if seal.adopted
        }


_BASELINES = WeakKeyDictionary[SpecSet, Baseline]()


# Seals and sources are two views of one sidecar. Converting copies what it takes, so they share nothing.
_loaded = lru_cache(maxsize=32768)(load_mapping)


# A sign-off looks at the same sidecars again after every decision.
@lru_cache(maxsize=8192)
def _record(text: str, kind: type[T]) -> T:
    try:
        return msgspec.convert(_loaded(text), kind)
    except msgspec.ValidationError as error:
        raise Unparseable("it is of a newer Gatework" if "$.format" in str(error) else str(error)) from None
