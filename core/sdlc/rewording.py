"""After an edit, a field that the body repeats follows whichever copy changed."""

from collections.abc import Iterator
from typing import NamedTuple

from ...validators.artifact import Artifact
from ...validators.body_copies import TITLE, copies, places, span_of, words_of
from ...validators.schemas import Meta
from ...validators.words import ears_pattern
from .front_matter import put
from .markdown import inline, paragraph


class Rewording(NamedTuple):
    """A copy that did not change is None."""

    field: str
    in_front_matter: str | None
    in_body: str | None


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


def _with_body_copy(text: str, place: str, words: str) -> str:
    """A body that has no copy is given none."""
    start, end = span_of(text, place) or (0, 0)
    old = text[start:end].strip()
    if not old or words_of(old) == words:
        return text
    new = inline(words) if place == TITLE else paragraph(words)
    return text[:start] + text[start:].replace(old, new, 1)
