"""The fields of the front matter that the body repeats, and where each copy stands."""

import re

from .artifact import Artifact
from .document import FRONT_MATTER, section_span
from .schemas import Meta

TITLE, INTRODUCTION = "title", "introduction"
H1 = re.compile(r"^# (?:([A-Z]+(?:-[A-Z0-9]+)*-\d+)\s*[—–:-] )?(.*)\n?", re.MULTILINE)

_REASONS = {"rationale": "## Rationale", "fit_criterion": "## Fit Criterion"}
_PLACES = {
    "functional": {"description": "## Description", **_REASONS},
    "non_functional": {"rationale": "## Rationale"},
    "constraint": {"description": "## Statement", **_REASONS},
    "business_rule": {"description": "## Statement", **_REASONS},
    "component": {"description": INTRODUCTION, "responsibility": "## Responsibility"},
    "interface": {"description": INTRODUCTION},
    "test_strategy": {"risk_rationale": "## Risk Rationale"},
}
_ESCAPED = re.compile(r"^\\(?=\W)|^(\d+)\\(?=[.)])|\\(?=[<\[])")


def places(artifact: Artifact[Meta]) -> dict[str, str]:
    """Where in the body each repeated field stands."""
    return {"title": TITLE} | _PLACES.get(artifact.meta.type, {})


def span_of(text: str, place: str) -> tuple[int, int] | None:
    if place not in (TITLE, INTRODUCTION):
        return section_span(text, place)
    front = FRONT_MATTER.match(text)
    if not (heading := H1.search(text, front.end() if front else 0)):
        return None
    if place == TITLE:
        return heading.span(2)
    following = text.find("\n## ", heading.end() - 1)
    return heading.end(), len(text) if following < 0 else following + 1


def copies(artifact: Artifact[Meta], field: str, place: str) -> tuple[str, str]:
    """The words in the front matter, and those in the body."""
    start, end = span_of(artifact.body, place) or (0, 0)
    return " ".join(getattr(artifact.meta, field).split()), words_of(artifact.body[start:end])


def words_of(markdown: str) -> str:
    words = " ".join(markdown.split())
    return _ESCAPED.sub(r"\1", words) if "\\" in words else words
