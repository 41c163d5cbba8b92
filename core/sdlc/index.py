"""Each stage's index.yaml, with its review queue."""

from collections.abc import Mapping
from contextlib import suppress

from ...validators.document import Unparseable, load_mapping
from ...validators.kinds import ROOT, StageName
from ...validators.specset import SpecSet
from .front_matter import dump

_COLUMNS: dict[StageName, tuple[str, ...]] = {
    "requirements": ("id", "type", "tier", "title", "priority", "confidence", "status"),
    "design": ("id", "type", "title", "status", "confidence"),
    "qa": ("id", "type", "title", "verification_mode", "test_level", "risk_level", "status", "confidence"),
}


def index_path(stage: StageName) -> str:
    return f"{ROOT}/{stage}/index.yaml"


def review_reasons(spec: SpecSet, stage: StageName) -> dict[str, str]:
    """The index is the only place that holds these, so a rebuild must keep them."""
    reasons: dict[str, str] = {}
    with suppress(Unparseable, TypeError, KeyError):
        for entry in load_mapping(spec.text(index_path(stage)))["review_queue"]:
            reasons[entry["id"]] = str(entry["reason"])
    return reasons


def index(spec: SpecSet, stage: StageName, new_reasons: Mapping[str, str]) -> str:
    reasons = review_reasons(spec, stage) | dict(new_reasons)
    artifacts = list(spec.in_stage(stage))
    entries = [
        {column: value for column in _COLUMNS[stage] if (value := getattr(artifact.meta, column, None))}
        | {"path": artifact.path.removeprefix(f"{ROOT}/{stage}/")}
        for artifact in artifacts
    ]
    queue = [
        {
            "id": artifact.id,
            "confidence": "low",
            "reason": reasons.get(artifact.id) or "Marked low; no reason given.",
        }
        for artifact in artifacts
        if artifact.meta.confidence == "low"
    ]
    return dump({"requirements" if stage == "requirements" else "artifacts": entries, "review_queue": queue})
