"""Each stage's index.yaml, with its review queue."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from ...validators.document import Unparseable, load
from ...validators.kinds import ROOT, StageName
from ...validators.specset import SpecSet
from .front_matter import dump

_CONFLICT_MARKER = re.compile(r"^(?:<{7}|={7}|>{7}|\|{7}).*\n?", re.MULTILINE)
_AS_TYPED = re.compile(r"id: *([\w-]+).*?reason: *(.+)", re.DOTALL)
_ENTRY = re.compile(r"^(?= *- )", re.MULTILINE)
_NO_REASON = "Marked low; no reason given."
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
            reasons |= {name: " ".join(why.split()) for name, why in _AS_TYPED.findall(entry)}
    return reasons


def entries(spec: SpecSet, stage: StageName) -> list[dict[str, str]]:
    rows: list[dict[str, str]] = []
    for artifact in spec.in_stage(stage):
        cells = {column: getattr(artifact.meta, column, "") for column in _COLUMNS[stage]}
        cells["path"] = artifact.path.removeprefix(f"{ROOT}/{stage}/")
        rows.append({column: cell for column, cell in cells.items() if cell})
    return rows


def index(spec: SpecSet, stage: StageName, new_reasons: Mapping[str, str]) -> str:
    reasons, listed = review_reasons(spec, stage) | dict(new_reasons), entries(spec, stage)
    doubtful = [entry["id"] for entry in listed if entry["confidence"] == "low"]
    queue = [
        {"id": name, "confidence": "low", "reason": reasons.get(name) or _NO_REASON} for name in doubtful
    ]
    heading = "requirements" if stage == "requirements" else "artifacts"
    return _listing(heading, listed) + _listing("review_queue", queue)


def _listing(heading: str, rows: Sequence[Mapping[str, str]]) -> str:
    return f"{heading}:\n" + "".join(_row(*row.items()) for row in rows) if rows else dump({heading: []})


@lru_cache(maxsize=8192)
def _row(*cells: tuple[str, str]) -> str:
    """Each decision at a sign-off rebuilds the index, and leaves nearly every row as it was."""
    return dump({"rows": [dict(cells)]}).removeprefix("rows:\n")
