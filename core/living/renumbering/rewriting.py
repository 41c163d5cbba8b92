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
    return ANY_ID.sub(lambda match: new_ids.get(match[0], match[0]), text)


def rewritten_artifacts(attribution: Attribution) -> Iterator[Rewritten]:
    """One whose sides disagree on more than their links is left out, and so stays in conflict."""
    moving = {pair.moves.path: {pair.moves.id: pair.new_id} for pair in attribution.twins.values()}
    for artifact in attribution.spec.artifacts:
        path = renumbered(artifact.path, moving.get(artifact.path, {}))
        if now := _parsed(path, _with_shared_links(attribution, artifact)):
            yield Rewritten([artifact], now)
    for broken in attribution.spec.broken:
        if not broken.id:
            continue
        parsed = (_parsed(broken.path, half) for half in halves(attribution.spec.text(broken.path)))
        was = [side for side in parsed if side]
        if len(was) == 2 and (now := _joined(was[0], was[1], attribution.new_ids)):
            yield Rewritten(was, now)


def rewritten_text(attribution: Attribution, path: str) -> str:
    """Where both sides mention an ID, a line that only theirs has is about their artifact."""
    text = with_both(attribution.spec.text(path), lambda theirs: renumbered(theirs, attribution.new_ids))
    if text != attribution.spec.text(path) and not attribution.sides.from_git:
        return text
    meant = attribution.meant_in(path, text)
    everywhere = {name: attribution.new_ids[name] for name in meant if meant[name] == "moves"}
    on_their_lines = {name: attribution.new_ids[name] for name in meant if meant[name] != "stays"}
    ours, theirs = (set(side.text(path).split("\n")) for side in attribution.sides.both)
    only_theirs = theirs - ours
    return "\n".join(
        renumbered(line, on_their_lines if line in only_theirs else everywhere) for line in text.split("\n")
    )


def _with_shared_links(attribution: Attribution, artifact: Artifact[Meta]) -> str:
    """A list that named an ID for both twins now names each."""
    text = rewritten_text(attribution, artifact.path)
    for name, meant in attribution.meant_in(artifact.path, artifact.text).items():
        for keys in _LINK_LISTS if meant == "both" else ():
            if name in (front_matter.get(artifact.text, keys) or ()):
                text = front_matter.add(text, keys, [name, attribution.new_ids[name]])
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
        text = front_matter.add(text, keys, [new_ids.get(name, name) for name in listed])
    return _parsed(ours.path, text)


def _parsed(path: str, text: str) -> Artifact[Meta] | None:
    parsed = parse_artifact(path, text)
    return None if isinstance(parsed, Broken) else parsed
