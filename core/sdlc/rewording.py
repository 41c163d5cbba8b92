"""What an edit implies: a field that the body repeats follows whichever copy changed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...validators.artifact import Artifact
from ...validators.bodies import scenario_parts
from ...validators.body_copies import TITLE, copies, places, span_of, words_of
from ...validators.companions import OPEN_POINTS
from ...validators.document import Unparseable, parse
from ...validators.kinds import KINDS, prefix_of
from ...validators.schemas import Meta
from ...validators.words import ears_pattern
from .front_matter import put
from .markdown import bullets, inline, lines_of, paragraph, with_section, without_section

_DRAFTED_KINDS = {KINDS[prefix].type: prefix for prefix in ("FR", "NFR", "CON", "BR")}
_MEASURE = re.compile(r"^(- \*\*Response measure:\*\*).*", re.MULTILINE)


class Rewording(NamedTuple):
    """A copy that did not change is None."""

    field: str
    in_front_matter: str | None
    in_body: str | None


class ChangeOfKind(NamedTuple):
    prefix: str
    words: str


def change_of_kind(item_id: str, saved: str) -> ChangeOfKind | None:
    """If the edit gave a requirement the type of another kind of requirement."""
    try:
        fields = parse(saved).fields
    except Unparseable:
        return None
    prefix, words = _DRAFTED_KINDS.get(str(fields.get("type"))), fields.get("description")
    if prefix and prefix != prefix_of(item_id) and isinstance(words, str) and words.strip():
        return ChangeOfKind(prefix, " ".join(words.split()))
    return None


def rewordings(before: Artifact[Meta], after: Artifact[Meta]) -> Iterator[Rewording]:
    if before.meta.type != after.meta.type:
        return
    for field, place in places(after).items():
        front, body = copies(after, field, place)
        old_front, old_body = copies(before, field, place)
        if body and front != body and (front, body) != (old_front, old_body):
            yield Rewording(field, front if front != old_front else None, body if body != old_body else None)


def reworded(artifact: Artifact[Meta], text: str, field: str, words: str) -> str:
    """`text` is the artifact's, perhaps with other fields already reworded."""
    text = _with_body_copy(put(text, [field], words), places(artifact)[field], words)
    if field == "description" and artifact.meta.type == "functional":
        text = put(text, ["ears_pattern"], ears_pattern(words))
    return text


def with_one_measure(before: Artifact[Meta], after: Artifact[Meta], text: str) -> str:
    """A quality's fit criterion and its response measure may differ. If they were the same, they stay so."""
    (old_fit, old_measure), (fit, measure) = _measures(before), _measures(after)
    if not (fit and measure) or old_fit != old_measure:
        return text
    if measure == old_measure != fit:
        return _MEASURE.sub(lambda line: f"{line[1]} {inline(fit)}", text, count=1)
    return put(text, ["fit_criterion"], measure) if fit == old_fit != measure else text


def without_doubt(text: str, doubt: str) -> str:
    text = put(text, ["confidence"], "high")
    if points := [line for line in lines_of(text, OPEN_POINTS) if line != bullets([doubt])]:
        return with_section(text, OPEN_POINTS, "\n".join(points))
    return without_section(text, OPEN_POINTS)


def _measures(artifact: Artifact[Meta]) -> tuple[str, str]:
    fit: str = getattr(artifact.meta, "fit_criterion", "")
    return " ".join(fit.split()), words_of(scenario_parts(artifact.body).get("Response measure", ""))


def _with_body_copy(text: str, place: str, words: str) -> str:
    """A body that has no copy is given none."""
    start, end = span_of(text, place) or (0, 0)
    old = text[start:end].strip()
    if not old or words_of(old) == words:
        return text
    new = inline(words) if place == TITLE else paragraph(words)
    return text[:start] + text[start:].replace(old, new, 1)
