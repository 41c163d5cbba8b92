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
    old, new = Baseline.of(before), Baseline.of(after)
    seals = {name: _sealed(one, before, old, new, name in read) for name, one in after.by_id.items()}
    # Gaining a link is no reason to doubt what rests on an artifact.
    relinked = {
        name: old.version(name)
        for name, one in after.by_id.items()
        if old.version(name) not in ("", new.version(name)) and says_the_same(before.by_id[name], one)
    }
    has_cards = any(path.startswith(f"{OURS}/cards/") for path in after.files)
    for name, seal in seals.items():
        seal.parents.update(
            {one: new.version(one) for one, was in seal.parents.items() if relinked.get(one) == was}
        )
        if name in relinked and (has_cards or seal.adopted):
            _carry_proofs(seal, relinked[name], new.version(name))
    for one in cleared:
        if one.kind == "link" and one.subject in seals and one.cause in seals[one.subject].parents:
            seals[one.subject].parents[one.cause] = new.version(one.cause)
        elif one.kind == "requirement" and one.cause in seals:
            _carry_proofs(seals[one.cause], one.was, new.version(one.cause))
    gone = (name for name in new.seals.keys() - after.ids if name in read or name in before.by_id)
    return {Sidecar.path(name): None for name in gone} | {
        Sidecar.path(name): _sidecar(after, seal)
        for name, seal in seals.items()
        if seal != new.seals.get(name)
        if seal.signed and name not in new.unknown
    }


def sealed_into(
    files: dict[str, str], before: SpecSet, read: Collection[str], cleared: Iterable[Cleared] = ()
) -> dict[str, str]:
    merged = files | sealed(before, SpecSet(files), read, cleared)
    return {path: text for path, text in merged.items() if text is not None}


def _sealed(artifact: Artifact[Meta], before: SpecSet, old: Baseline, new: Baseline, is_read: bool) -> Seal:
    name, stored = artifact.id, new.seals.get(artifact.id) or Seal(id=artifact.id)
    is_signed = is_read or not old.exists or not old.version(name) or old.is_as_signed(name)
    # A parent's version is taken when the link is signed, and stays until somebody clears it.
    earlier = before.by_id[name].meta.traces_from if name in before.by_id else ()
    links = {
        one: stored.parents.get(one) or (old if one in earlier else new).version(one)
        for one in artifact.meta.traces_from
    }
    return Seal(
        id=name,
        signed=new.version(name) if is_signed else stored.signed,
        parents={one: was for one, was in links.items() if was} if is_signed else dict(stored.parents),
        adopted=stored.adopted,
        proved_as=dict(stored.proved_as),
    )


def _carry_proofs(seal: Seal, was: str, now: str) -> None:
    seal.proved_as.update(
        {earlier: now for earlier, later in seal.proved_as.items() if later == was} | {was: now}
    )


def says_the_same(old: Artifact[Meta], new: Artifact[Meta]) -> bool:
    links = {
        key: getattr(old.meta, key)
        for key in ("traces_from", "depends_on")
        if hasattr(new.meta, key) and hasattr(old.meta, key)
    }
    return version_of(new._replace(meta=msgspec.structs.replace(new.meta, **links))) == version_of(old)


def _sidecar(spec: SpecSet, seal: Seal) -> str:
    stored = Sidecar.named(spec, seal.id) or Sidecar(id=seal.id)
    return stored.model_copy(update=msgspec.structs.asdict(seal)).text()
