"""A new number changes fingerprints and no meaning, so what was signed or proved carries over, and no more."""

import re
from collections.abc import Iterator, Sequence

from ....validators.artifact import Artifact
from ....validators.schemas import Meta
from ...sdlc.records import Sidecar, SignOffRecord
from ..baseline import version_of
from ..baseline_update import says_the_same
from .rewriting import Rewritten
from .sides import halves
from .twins import Attribution

_VERSION = re.compile(r"\b[0-9a-f]{16}(?:-obsolete)?\b")


class Carrier:
    def __init__(self, who: Attribution, artifacts: Sequence[Rewritten]) -> None:
        self._who, self._artifacts = who, artifacts
        self._now = {version_of(old): one.now for one in artifacts for old in self._earlier(one)}
        self._old_ids = {new: old for old, new in who.new_ids.items()}
        self._on_record = {
            one for record in SignOffRecord.all_in(who.spec) for one in record.artifacts.values()
        }

    def with_new_versions(self, text: str) -> str:
        return _VERSION.sub(lambda found: self._version(found[0]), text)

    def sidecars(self) -> Iterator[Sidecar]:
        for was, now in self._artifacts:
            found, version = self._who.sidecars_of(was[0]), version_of(was[0])
            if not found and was[0].id in self._who.twins and version in self._on_record:
                # Its sidecar was lost in the merge, but its sign-off was not.
                found = [Sidecar(id=now.id, signed=version)]
            if found:
                yield self._merged(found, was[0], now)

    def _earlier(self, one: Rewritten) -> list[Artifact[Meta]]:
        """Also as each side had it, if the merge has done no more to it than to join their links."""
        first = one.was[0]
        theirs = [old for side in self._who.sides[:2] for old in side.artifacts if old.path == first.path]
        linked = {parent for old in theirs for parent in old.meta.traces_from}
        is_joined = linked.issuperset(first.meta.traces_from)
        return [*one.was, *(old for old in theirs if is_joined and says_the_same(old, first))]

    def _version(self, was: str) -> str:
        return version_of(self._now[was]) if was in self._now else was

    def _merged(self, found: Sequence[Sidecar], was: Artifact[Meta], now: Artifact[Meta]) -> Sidecar:
        first, is_twin = found[0], was.id in self._who.twins
        sidecar = first.model_copy(deep=True, update={"id": now.id, "adopted": self._version(first.adopted)})
        sidecar.signed = self._current([one.signed for one in found], now.id)
        sidecar.proved_as = {self._version(old): self._version(new) for old, new in first.proved_as.items()}
        parents = {
            parent: self._current(
                [one.parents.get(self._old_ids.get(parent, parent), "") for one in found], parent
            )
            for parent in now.meta.traces_from
        }
        kept = {name: version for name, version in first.parents.items() if name not in self._who.twins}
        sidecar.parents = kept | {name: version for name, version in parents.items() if version}
        if is_twin or halves(self._who.spec.text(Sidecar.path(was.id)))[1:]:
            self._join_links(sidecar, found, now)
        return sidecar

    def _join_links(self, sidecar: Sidecar, found: Sequence[Sidecar], now: Artifact[Meta]) -> None:
        new_ids, used = self._who.new_ids, getattr(now.meta, "depends_on", ())
        bounded = {one.now.id for one in self._artifacts if now.id in one.now.meta.traces_from}
        for one in found:
            sidecar.sources += [source for source in one.sources if source not in sidecar.sources]
            for need, met_by in one.capabilities.items():
                is_theirs = met_by not in used or need not in found[0].capabilities
                sidecar.capabilities[need] = new_ids.get(met_by, met_by) if is_theirs else met_by
        named = (name for one in found for old in one.applies_to for name in (old, new_ids.get(old, old)))
        sidecar.applies_to = [name for name in dict.fromkeys(named) if name in bounded]

    def _current(self, versions: Sequence[str], name: str) -> str:
        """The artifact's new version if one of these stood for it. Otherwise the doubt stays as it was."""
        fitting = (one for one in versions if one in self._now and self._now[one].id == name)
        stale = (one for one in versions if one and one not in self._now)
        return self._version(next(fitting, "")) or next(stale, "")
