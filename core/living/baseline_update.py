"""Brings the sidecars up to date with what a sign-off approves, and with no more than that."""

from collections.abc import Collection, Iterable

import msgspec

from ...validators.artifact import Artifact
from ...validators.schemas import Meta
from ...validators.specset import SpecSet
from ..sdlc.records import OURS, Cleared, Sidecar
from .baseline import Baseline, Seal, version_of


def sealed(
    before: SpecSet, after: SpecSet, read: Collection[str], cleared: Iterable[Cleared] = ()
) -> dict[str, str | None]:
    """The sidecars that change. `read` are the artifacts that the signer saw whole, or saw to be gone.

    What changes in any other artifact is signed too, unless somebody had edited it unsigned before.
    A set that has no baseline gets one.
    """
    stored = Baseline.of(after)
    seals = {
        name: _seal(artifact, before, after, is_read=name in read) for name, artifact in after.by_id.items()
    }
    _excuse_new_links(seals, before, after)
    _clear(seals, cleared, stored)
    gone = (name for name in stored.seals.keys() - after.ids if name in read or name in before.by_id)
    sidecars: dict[str, str | None] = dict.fromkeys(map(Sidecar.path, gone))
    for name, seal in seals.items():
        if seal != stored.seals.get(name) and seal.signed and name not in stored.unknown:
            sidecars[Sidecar.path(name)] = _sidecar(after, seal)
    return sidecars


def sealed_into(
    files: dict[str, str], before: SpecSet, read: Collection[str], cleared: Iterable[Cleared] = ()
) -> dict[str, str]:
    merged = files | sealed(before, SpecSet(files), read, cleared)
    return {path: text for path, text in merged.items() if text is not None}


def _seal(artifact: Artifact[Meta], before: SpecSet, after: SpecSet, *, is_read: bool) -> Seal:
    old, new = Baseline.of(before), Baseline.of(after)
    name, stored = artifact.id, new.seals.get(artifact.id) or Seal(id=artifact.id)
    is_signed = is_read or not old.exists or not old.version(name) or old.is_as_signed(name)
    # A parent's version is taken when the link is signed, and stays until somebody clears it.
    earlier = before.by_id[name].meta.traces_from if name in before.by_id else ()
    links = {
        parent: stored.parents.get(parent) or (old if parent in earlier else new).version(parent)
        for parent in artifact.meta.traces_from
    }
    return Seal(
        id=name,
        signed=new.version(name) if is_signed else stored.signed,
        parents={parent: was for parent, was in links.items() if was} if is_signed else dict(stored.parents),
        adopted=stored.adopted,
        proved_as=dict(stored.proved_as),
    )


def _excuse_new_links(seals: dict[str, Seal], before: SpecSet, after: SpecSet) -> None:
    """Gaining a link is no reason to doubt what rests on an artifact."""
    old, new = Baseline.of(before), Baseline.of(after)
    relinked = {
        name: old.version(name)
        for name, artifact in after.by_id.items()
        if old.version(name) not in ("", new.version(name)) and says_the_same(before.by_id[name], artifact)
    }
    has_cards = any(path.startswith(f"{OURS}/cards/") for path in after.files)
    for name, seal in seals.items():
        for parent, was in seal.parents.items():
            if relinked.get(parent) == was:
                seal.parents[parent] = new.version(parent)
        if name in relinked and (has_cards or seal.adopted):
            _carry_proofs(seal, relinked[name], new.version(name))


def _clear(seals: dict[str, Seal], cleared: Iterable[Cleared], now: Baseline) -> None:
    for doubt in cleared:
        subject, cause = doubt.subject, doubt.cause
        if doubt.kind == "link" and subject in seals and cause in seals[subject].parents:
            seals[subject].parents[cause] = now.version(cause)
        elif doubt.kind == "requirement" and cause in seals:
            _carry_proofs(seals[cause], doubt.was, now.version(cause))


def _carry_proofs(seal: Seal, was: str, now: str) -> None:
    carried = [earlier for earlier, later in seal.proved_as.items() if later == was]
    seal.proved_as.update(dict.fromkeys([*carried, was], now))


def says_the_same(old: Artifact[Meta], new: Artifact[Meta]) -> bool:
    """Whether they differ in nothing but their links."""
    links = {
        key: getattr(old.meta, key)
        for key in ("traces_from", "depends_on")
        if hasattr(new.meta, key) and hasattr(old.meta, key)
    }
    return version_of(new._replace(meta=msgspec.structs.replace(new.meta, **links))) == version_of(old)


def _sidecar(spec: SpecSet, seal: Seal) -> str:
    stored = Sidecar.named(spec, seal.id) or Sidecar(id=seal.id)
    return stored.model_copy(update=msgspec.structs.asdict(seal)).text()
