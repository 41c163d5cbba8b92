"""Fields that the body repeats. After an edit, each follows whichever copy changed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...validators.document import FRONT_MATTER, section_span
from ...validators.schemas import Meta
from ...validators.specset import Artifact
from ...validators.words import ears_pattern
from .front_matter import put
from .markdown import inline, paragraph, words_of

_TITLE, _INTRODUCTION = "title", "introduction"
_REASONS = {"rationale": "## Rationale", "fit_criterion": "## Fit Criterion"}
_PLACES = {
    "functional": {"description": "## Description", **_REASONS},
    "non_functional": {"rationale": "## Rationale"},
    "constraint": {"description": "## Statement", **_REASONS},
    "business_rule": {"description": "## Statement", **_REASONS},
    "component": {"description": _INTRODUCTION, "responsibility": "## Responsibility"},
    "interface": {"description": _INTRODUCTION},
    "test_strategy": {"risk_rationale": "## Risk Rationale"},
}
_H1 = re.compile(r"^# (?:[A-Z]+(?:-[A-Z0-9]+)+(?: —|:) )?(.*)\n((?s:.*?))(?=^## |\Z)", re.MULTILINE)


class Rewording(NamedTuple):
    """A copy that did not change is None."""

    field: str
    in_front_matter: str | None
    in_body: str | None


def rewordings(before: Artifact[Meta], after: Artifact[Meta]) -> Iterator[Rewording]:
    if before.meta.type != after.meta.type:
        return
    for field in _places(after):
        front, body = _copies(after, field)
        old_front, old_body = _copies(before, field)
        if body and front != body and (front, body) != (old_front, old_body):
            yield Rewording(field, front if front != old_front else None, body if body != old_body else None)


def reworded(artifact: Artifact[Meta], text: str, field: str, words: str) -> str:
    """`text` is the artifact's, perhaps with other fields already reworded."""
    text = put(text, [field], words)
    place = _places(artifact)[field]
    if (span := _span(text, place)) and words_of(old := text[span[0] : span[1]]) != words:
        text = (
            text[: span[0]]
            + old.replace(old.strip(), (inline if place == _TITLE else paragraph)(words))
            + text[span[1] :]
        )
    if field == "description" and artifact.meta.type == "functional":
        text = put(text, ["ears_pattern"], ears_pattern(words))
    return text


def _places(artifact: Artifact[Meta]) -> dict[str, str]:
    return {"title": _TITLE} | _PLACES.get(artifact.meta.type, {})


def _copies(artifact: Artifact[Meta], field: str) -> tuple[str, str]:
    start, end = _span(artifact.text, _places(artifact)[field]) or (0, 0)
    return " ".join(getattr(artifact.meta, field).split()), words_of(artifact.text[start:end])


def _span(text: str, place: str) -> tuple[int, int] | None:
    if place not in (_TITLE, _INTRODUCTION):
        return section_span(text, place)
    front = FRONT_MATTER.match(text)
    found = _H1.search(text, front.end() if front else 0)
    return found.span(1 if place == _TITLE else 2) if found else None
