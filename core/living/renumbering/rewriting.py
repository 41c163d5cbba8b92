"""Gives each mention of a renumbered artifact its new ID, and settles the conflicts that need no judgement."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ....validators.artifact import Artifact, Broken, parse_artifact
from ....validators.kinds import ANY_ID
from ....validators.schemas import Diagram, Meta
from ...sdlc import front_matter
from ..baseline_update import says_the_same
from .sides import halves, with_both
from .twins import Attribution

_LINK_LISTS = (
    ("traces_from",),
    ("depends_on",),
    *(("traces_to", key) for key in ("adr", "diagrams", "design", "tests", "code")),
)


class Rewritten(NamedTuple):
    """`was` is the artifact as it stood: one, or a half for each side if it was in conflict."""

    was: list[Artifact[Meta]]
    now: Artifact[Meta]


def renumbered(text: str, new_ids: Mapping[str, str]) -> str:
    return ANY_ID.sub(lambda found: new_ids.get(found[0], found[0]), text)


def rewritten_artifacts(who: Attribution) -> Iterator[Rewritten]:
    """One whose sides disagree on more than their links is left out, and so stays in conflict."""
    moving = {one.moves.path: {one.moves.id: one.new_id} for one in who.twins.values()}
    for artifact in who.spec.artifacts:
        path = renumbered(artifact.path, moving.get(artifact.path, {}))
        if now := _parsed(path, _with_shared_links(who, artifact)):
            yield Rewritten([artifact], now)
    for broken in (one for one in who.spec.broken if one.id):
        was = [one for half in halves(who.spec.text(broken.path)) if (one := _parsed(broken.path, half))]
        if was[1:] and (now := _joined(was[0], was[1], who.new_ids)):
            yield Rewritten(was, now)


def rewritten_text(who: Attribution, path: str) -> str:
    """Where both sides mention an ID, a line that only theirs has is about their artifact."""
    text = with_both(who.spec.text(path), lambda theirs: renumbered(theirs, who.new_ids))
    if text != who.spec.text(path) and not who.sides.from_git:
        return text
    meant = who.meant_in(path, text)
    theirs, shared = (
        {one: who.new_ids[one] for one in meant if meant[one] == way} for way in ("moves", "both")
    )
    only_theirs = set(who.sides.theirs.text(path).split("\n")) - set(who.sides.ours.text(path).split("\n"))
    lines = text.split("\n")
    return "\n".join(renumbered(line, theirs | shared if line in only_theirs else theirs) for line in lines)


def _with_shared_links(who: Attribution, artifact: Artifact[Meta]) -> str:
    """A list that named an ID for both twins now names each."""
    text = rewritten_text(who, artifact.path)
    for name, meant in who.meant_in(artifact.path, artifact.text).items():
        for keys in _LINK_LISTS if meant == "both" else ():
            if name in (front_matter.get(artifact.text, keys) or ()):
                text = front_matter.add(text, keys, [name, who.new_ids[name]])
    return text


def _joined(
    ours: Artifact[Meta], theirs: Artifact[Meta], new_ids: Mapping[str, str]
) -> Artifact[Meta] | None:
    """A diagram is drawn again, so either side of it will do."""
    if ours.id in new_ids or not (isinstance(ours.meta, Diagram) or says_the_same(ours, theirs)):
        return None
    text = ours.text
    for keys in _LINK_LISTS:
        listed: list[str] = front_matter.get(theirs.text, keys) or []
        text = front_matter.add(text, keys, [new_ids.get(one, one) for one in listed])
    return _parsed(ours.path, text)


def _parsed(path: str, text: str) -> Artifact[Meta] | None:
    return None if isinstance(parsed := parse_artifact(path, text), Broken) else parsed
