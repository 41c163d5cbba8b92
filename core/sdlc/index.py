"""Each stage's index.yaml, with its review queue."""

import re
from collections.abc import Mapping

from ...validators.document import Unparseable, load
from ...validators.kinds import ROOT, StageName
from ...validators.specset import SpecSet
from .front_matter import dump

_CONFLICT_MARKER = re.compile(r"^(?:<{7}|={7}|>{7}|\|{7}).*\n?", re.MULTILINE)
_AS_TYPED = re.compile(r"id: *([\w-]+).*?reason: *(.+)", re.DOTALL)
_ENTRY = re.compile(r"^(?= *- )", re.MULTILINE)
_COLUMNS: dict[StageName, tuple[str, ...]] = {
    "requirements": ("id", "type", "tier", "title", "priority", "confidence", "status"),
    "design": ("id", "type", "title", "status", "confidence"),
    "qa": ("id", "type", "title", "verification_mode", "test_level", "risk_level", "status", "confidence"),
}


def index_path(stage: StageName) -> str:
    return f"{ROOT}/{stage}/index.yaml"


def review_reasons(spec: SpecSet, stage: StageName) -> dict[str, str]:
    """The index is the only place that holds these, so a rebuild keeps them, even from a file that is broken."""
    queue = _CONFLICT_MARKER.sub("", spec.text(index_path(stage))).partition("review_queue:")[2]
    reasons: dict[str, str] = {}
    for entry in _ENTRY.split(queue.replace("review_queue:", "")):
        try:
            reasons |= {row["id"]: str(row["reason"]) for row in load(f"queue:\n{entry}").fields["queue"]}
        except (Unparseable, TypeError, KeyError):
            reasons |= {one: " ".join(why.split()) for one, why in _AS_TYPED.findall(entry)}
    return reasons


def entries(spec: SpecSet, stage: StageName) -> list[dict[str, str]]:
    return [
        {column: value for column in _COLUMNS[stage] if (value := getattr(artifact.meta, column, None))}
        | {"path": artifact.path.removeprefix(f"{ROOT}/{stage}/")}
        for artifact in spec.in_stage(stage)
    ]


def index(spec: SpecSet, stage: StageName, new_reasons: Mapping[str, str]) -> str:
    reasons, listed = review_reasons(spec, stage) | dict(new_reasons), entries(spec, stage)
    queue = [
        {
            "id": entry["id"],
            "confidence": "low",
            "reason": reasons.get(entry["id"]) or "Marked low; no reason given.",
        }
        for entry in listed
        if entry["confidence"] == "low"
    ]
    return dump({"requirements" if stage == "requirements" else "artifacts": listed, "review_queue": queue})
