"""An imported requirement as the parts of an artifact. What the source lacks is said, and never made up."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from ....agents.backends.offline.classifying import FIGURE, quality_of
from ....agents.backends.offline.phrasing import title_of
from ....validators.companions import OPEN_POINTS
from ....validators.kinds import KINDS
from ....validators.schemas import Confidence, Priority
from ....validators.text import shorten
from ....validators.words import ears_pattern
from ...sdlc.artifacts import bounded
from ...sdlc.front_matter import document
from ...sdlc.markdown import bullets, inline, paragraph, under
from .ledger import Tracked
from .readers.outline import plain
from .readers.sections import questions_in
from .reading import Entry, Scenario

NOT_STATED = "Not stated in the source."
_MODALS: dict[Priority, str] = {
    "must": r"(?i:shall|must)|DEBE\w*|DEVE\w*",
    "should": "(?i:should)",
    "could": "MAY",
}
_LEAD = re.compile(r"\*\*([^*]{3,80}?)(?:[:：.]\*\*|\*\*[:：])")
_GAPS = {
    "scenario": "It has no scenario in the source.",
    "measure": "The source gives no figure to measure it by.",
    "conditions": "The source has no quality scenario; its characteristic was chosen by keyword.",
    "rationale": "The source gives no reason for it.",
    "priority": "The source gives no priority; `must` stands in for one.",
}
_SERIOUS_GAPS = frozenset({"answer", "measure"})


@dataclass(frozen=True)
class Parts:
    """The fields and sections that follow from the source. A section that is empty is left out."""

    fields: dict[str, str]
    sections: dict[str, str]

    def as_file(self, artifact_id: str, status: str, date: str) -> str:
        fields = {"id": artifact_id, "type": KINDS[artifact_id.partition("-")[0]].type, **self.fields}
        traces: dict[str, object] = {"traces_from": [], "traces_to": {"design": [], "tests": [], "code": []}}
        return document(
            {
                **fields,
                "status": status,
                "created_at": date,
                **traces,
                "scope": "project",
                "parent_scope": None,
            },
            f"# {artifact_id} — {inline(self.fields['title'])}",
            *(under(heading, text) for heading, text in self.sections.items() if text),
        )


def gaps(entry: Entry) -> list[str]:
    lacks = {
        "answer": questions_in(entry),
        "scenario": entry.prefix == "FR" and not entry.scenarios,
        "measure": entry.prefix == "NFR" and not entry.fit_criterion and not FIGURE.search(entry.text),
        "conditions": entry.prefix == "NFR",
        "rationale": not entry.rationale,
        "priority": not _priority(entry),
    }
    return [gap for gap, is_lacking in lacks.items() if is_lacking]


def review_reason(entry: Entry) -> str:
    """Why a person should look at it first, if there is a reason."""
    is_serious = _SERIOUS_GAPS.intersection(gaps(entry))
    return _open_points(entry)[0] if is_serious else ""


def _open_points(entry: Entry) -> list[str]:
    asked = [f"The source asks: {question}" for question in questions_in(entry)]
    return [*asked, *(_GAPS[gap] for gap in gaps(entry) if gap in _GAPS)]


def parts_of(tracked: Tracked, prefix: str) -> Parts:
    """`prefix` is the artifact's, which stays though the source may later call it another kind."""
    entry = tracked.entry
    fields = {
        "tier": entry.tier,
        "title": _title(entry),
        "description": entry.text,
        "rationale": entry.rationale or NOT_STATED,
        "fit_criterion": _fit_criterion(entry),
        "priority": _priority(entry) or "must",
        "confidence": _confidence(entry),
        "verification_method": entry.method or ("inspection" if "measure" in gaps(entry) else "test"),
    }
    if prefix == "FR":
        fields["ears_pattern"] = ears_pattern(entry.text)
    mentions = (f"The source's {theirs} is {ours} here." for theirs, ours in tracked.mentions.items())
    sections = _opening(entry, prefix, fields["fit_criterion"]) | {
        "Rationale": paragraph(fields["rationale"]),
        "Acceptance Criteria": "\n\n".join(
            _criterion(at, scenario) for at, scenario in enumerate(entry.scenarios, 1)
        ),
        "Fit Criterion": "" if prefix == "NFR" else paragraph(fields["fit_criterion"]),
        "Details": "\n\n".join(_details(entry)),
        OPEN_POINTS: bullets([*_open_points(entry), *mentions]),
    }
    return Parts(fields, sections)


def _opening(entry: Entry, prefix: str, measure: str) -> dict[str, str]:
    statement = paragraph(entry.text)
    if prefix == "NFR":
        scenario = dict.fromkeys(("Source of stimulus", "Stimulus", "Environment", "Artifact"), NOT_STATED)
        scenario |= {"Response": entry.text, "Response measure": measure}
        return {
            "ISO 25010 Characteristic": " → ".join(quality_of(f"{entry.topic} {entry.text}")),
            "Quality Attribute Scenario": "\n".join(
                f"- **{part}:** {inline(text)}" for part, text in scenario.items()
            ),
        }
    if prefix == "CON":
        return {"Statement": statement, "Category": NOT_STATED, "Bounds / Implemented by": bounded([])}
    if prefix == "BR":
        return {"Statement": statement, "Implemented by": bounded([])}
    return {"Description": statement}


def _title(entry: Entry) -> str:
    lead = _LEAD.match(entry.text)
    if given := entry.title or (lead and lead[1]):
        return shorten(given, 100)
    return title_of(plain(re.sub(r"\s*\[NEEDS CLARIFICATION.*", "", entry.text)) or entry.text)


def _fit_criterion(entry: Entry) -> str:
    if entry.fit_criterion:
        return entry.fit_criterion
    if entry.prefix == "NFR" and "measure" not in gaps(entry):
        return entry.text
    if entry.scenarios:
        return "Its acceptance criteria hold."
    # Cards prove this when there is no scenario, so it has to say what is wanted.
    return f"None is stated, beyond this: {entry.text}"


def _priority(entry: Entry) -> Priority | None:
    if entry.priority:
        return entry.priority
    for priority, modal in _MODALS.items():
        if re.search(rf"(?<![A-Za-z])(?:{modal})(?![A-Za-z])", entry.text):
            return priority
    return None


def _confidence(entry: Entry) -> Confidence:
    lacking = gaps(entry)
    if _SERIOUS_GAPS.intersection(lacking):
        return "low"
    return "medium" if "scenario" in lacking else "high"


def _criterion(number: int, scenario: Scenario) -> str:
    heading = f"### AC-{number} — {inline(scenario.name) or 'As stated'}"
    return "\n".join([heading, "", "```gherkin", *scenario.steps, "```"])


def _details(entry: Entry) -> Iterator[str]:
    """Code is indented, not fenced, so that no line of it passes for a heading."""
    for detail in entry.details:
        is_code = "\n" in detail
        yield textwrap.indent(detail.rstrip().replace("```", "'''"), "    ") if is_code else paragraph(detail)
