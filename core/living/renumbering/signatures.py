"""A new number changes fingerprints and no meaning, so what was signed or proved carries over, and no more."""

import re
from collections.abc import Iterator, Sequence

from ....validators.artifact import Artifact
from ....validators.schemas import Meta
from ...sdlc.records import Sidecar, SignOffRecord
from ..baseline import version_of
from ..baseline_update import says_the_same
from .rewriting import Rewritten
from .sides import has_conflict
from .twins import Attribution

_VERSION = re.compile(r"\b[0-9a-f]{16}(?:-obsolete)?\b")


class Signatures:
    """`_successors` gives the artifact that each earlier version has become."""

    def __init__(self, attribution: Attribution, artifacts: Sequence[Rewritten]) -> None:
        self._attribution, self._artifacts = attribution, artifacts
        self._successors = {
            version_of(old): rewritten.now for rewritten in artifacts for old in self._earlier(rewritten)
        }
        self._old_ids = {new: old for old, new in attribution.new_ids.items()}
        self._on_record = {
            version
            for record in SignOffRecord.all_in(attribution.spec)
            for version in record.artifacts.values()
        }

    def with_new_versions(self, text: str) -> str:
        return _VERSION.sub(lambda match: self._version(match[0]), text)

    def sidecars(self) -> Iterator[Sidecar]:
        for was, now in self._artifacts:
            sidecars, version = self._attribution.sidecars_of(was[0]), version_of(was[0])
            if not sidecars and was[0].id in self._attribution.twins and version in self._on_record:
                # Its sidecar was lost in the merge, but its sign-off was not.
                sidecars = [Sidecar(id=now.id, signed=version)]
            if sidecars:
                yield self._merged(sidecars, was[0], now)

    def _earlier(self, rewritten: Rewritten) -> list[Artifact[Meta]]:
        """Also as each side had it, if the merge has done no more to it than to join their links."""
        first = rewritten.was[0]
        on_sides = [
            old for side in self._attribution.sides.both for old in side.artifacts if old.path == first.path
        ]
        linked = {parent for old in on_sides for parent in old.meta.traces_from}
        is_joined = linked.issuperset(first.meta.traces_from)
        return [*rewritten.was, *(old for old in on_sides if is_joined and says_the_same(old, first))]

    def _version(self, was: str) -> str:
        return version_of(self._successors[was]) if was in self._successors else was

    def _merged(self, sidecars: Sequence[Sidecar], was: Artifact[Meta], now: Artifact[Meta]) -> Sidecar:
        first, is_twin = sidecars[0], was.id in self._attribution.twins
        sidecar = first.model_copy(deep=True, update={"id": now.id, "adopted": self._version(first.adopted)})
        sidecar.signed = self._current([side.signed for side in sidecars], now.id)
        sidecar.proved_as = {self._version(old): self._version(new) for old, new in first.proved_as.items()}
        sidecar.parents = {
            name: seen for name, seen in first.parents.items() if name not in self._attribution.twins
        }
        for parent in now.meta.traces_from:
            old_id = self._old_ids.get(parent, parent)
            if version := self._current([side.parents.get(old_id, "") for side in sidecars], parent):
                sidecar.parents[parent] = version
        if is_twin or has_conflict(self._attribution.spec.text(Sidecar.path(was.id))):
            self._join_links(sidecar, sidecars, now)
        return sidecar

    def _join_links(self, sidecar: Sidecar, sidecars: Sequence[Sidecar], now: Artifact[Meta]) -> None:
        new_ids, used = self._attribution.new_ids, getattr(now.meta, "depends_on", ())
        bounded = {
            rewritten.now.id for rewritten in self._artifacts if now.id in rewritten.now.meta.traces_from
        }
        for side in sidecars:
            sidecar.sources += [source for source in side.sources if source not in sidecar.sources]
            for need, met_by in side.capabilities.items():
                is_theirs = met_by not in used or need not in sidecars[0].capabilities
                sidecar.capabilities[need] = new_ids.get(met_by, met_by) if is_theirs else met_by
        named = (
            name for side in sidecars for old in side.applies_to for name in (old, new_ids.get(old, old))
        )
        sidecar.applies_to = [name for name in dict.fromkeys(named) if name in bounded]

    def _current(self, versions: Sequence[str], name: str) -> str:
        """The artifact's new version if one of these stood for it. Otherwise the doubt stays as it was."""
        fitting = (
            version
            for version in versions
            if version in self._successors and self._successors[version].id == name
        )
        stale = (version for version in versions if version and version not in self._successors)
        return self._version(next(fitting, "")) or next(stale, "")
