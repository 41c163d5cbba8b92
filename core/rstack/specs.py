"""The run's specs/ and plan.md: the spec and the evidence, in the files that RStack's readers look for."""

import json
from collections.abc import Sequence
from typing import Any

import msgspec

from ...validators.document import section
from ...validators.kinds import reading_order
from ...validators.schemas import Component, Decision, Diagram, Interface, Requirement, Strategy
from ...validators.text import one_line
from ..cards.card import Card
from ..cards.criteria import criteria_of
from ..cards.handback import left_out
from ..cards.reports import CardReport
from ..engine.files import FORMAT
from ..lifecycle.view import View
from ..sdlc.markdown import bullets, inline, under
from ..spec.interview import area_title

NAMES = (
    *("product-brief.md", "requirements.json", "architecture.md", "qa-report.json"),
    *("security-review.md", "release-readiness.json"),
)


def specs_of(view: View, cards: Sequence[CardReport]) -> dict[str, str | None]:
    """None for a file that has nothing to hold yet."""
    made = (
        _brief(view),
        _requirements(view),
        _architecture(view),
        _qa(view, cards),
        _security(view),
        _release(view),
    )
    return dict(zip(NAMES, made, strict=True))


def plan_of(view: View, cards: Sequence[CardReport]) -> str | None:
    if not cards:
        return None
    entries = (_planned(view.cards[one.id], is_done=one.status == "done") for one in cards)
    missing = (f"{one}: {why}" for one, why in left_out(view.spec, view.cards).items())
    return _page(view, "Plan", {"Cards": "\n".join(entries), "Left out": bullets(missing)})


def _planned(card: Card, *, is_done: bool) -> str:
    about = f"{card.size}, {card.risk} risk" + f"; after {', '.join(card.depends_on)}" * bool(card.depends_on)
    lines = (line.text + f" ({', '.join(line.traces)})" * bool(line.traces) for line in card.dod)
    return (
        f"- [{'x' if is_done else ' '}] **{card.id}** {inline(card.title)} ({about})\n{bullets(lines, '  ')}"
    )


def _brief(view: View) -> str | None:
    given = view.folder and view.folder.brief_path
    parts = {"As given": _quoted(given.read_text(encoding="utf-8")) if given and given.exists() else ""}
    interviews = [one for one in view.history.interviews if one.stage == "requirements"]
    known = (
        f"{area_title(area.area)}: {area.known}" for one in interviews for area in one.areas if area.known
    )
    answers = (f"{reply.question} → {reply.answer}" for one in interviews for reply in one.answers)
    still_open = (f"{key}: {text}" for key, text in view.history.open_questions("qa").items())
    parts |= {"Settled": bullets(known), "Answers": bullets(answers), "Open questions": bullets(still_open)}
    return _page(view, "Product brief", parts) if any(parts.values()) else None


def _requirements(view: View) -> str | None:
    found = sorted(view.spec.live(Requirement), key=lambda one: reading_order(one.id))
    entries = [
        _fields(view, one.id, one.meta)
        | {"acceptance_criteria": [said.model_dump() for said in criteria_of(one)]}
        for one in found
    ]
    return _document(view, requirements=entries) if entries else None


def _architecture(view: View) -> str | None:
    spec = view.spec
    parts = {
        "Components": bullets(
            f"{one.id} {one.meta.title} ({one.meta.boundary}): {one.meta.responsibility}"
            for one in spec.live(Component)
        ),
        "Interfaces": bullets(
            f"{one.id} {one.meta.title}, by {one.meta.provider}: {', '.join(each.name for each in one.meta.operations)}"
            for one in spec.live(Interface)
        ),
        "Decisions": bullets(
            f"{one.id} {one.meta.title} ({one.meta.decision_status}): "
            + one_line(section(one.body, "## Decision Outcome").partition("###")[0])
            for one in spec.live(Decision)
        ),
        "Diagrams": bullets(f"{one.id} {one.meta.title}: `{one.path}`" for one in spec.live(Diagram)),
    }
    return _page(view, "Architecture", parts) if any(parts.values()) else None


def _qa(view: View, cards: Sequence[CardReport]) -> str | None:
    strategies = [_fields(view, one.id, one.meta) for one in view.spec.live(Strategy)]
    results = [one.model_dump(include={"id", "status", "dod", "open_should_fix", "notes"}) for one in cards]
    lines = [line for one in cards for line in one.dod]
    totals = {"lines": len(lines), "met": sum(bool(line.met) for line in lines)}
    return (
        _document(view, strategies=strategies, totals=totals, cards=results) if strategies or cards else None
    )


def _security(view: View) -> str | None:
    if not view.readiness:
        return None
    review = view.readiness.security
    asked = {one.id: one.text for one in review.asked}
    parts = {
        "Reviewer": review.by or "Nobody: no model was used, so nothing here is verified.",
        "Boundaries and requirements": bullets(
            f"{one.id} ({asked[one.id]}): {one.result}. {one.evidence}" for one in review.checked
        ),
        "Findings": bullets(map(str, review.findings)) or "None.",
        "Accepted": "A person has accepted the blocking findings above." * review.accepted,
        "Cards for earlier blockers": ", ".join(review.cards),
        "Stale": "The code or the spec has changed since this review." * view.readiness.is_stale,
    }
    return _page(view, "Security review", parts)


def _release(view: View) -> str | None:
    if not (readiness := view.readiness):
        return None
    signed = next((one.signed_as for one in view.releases if one.readiness.state == view.state), "not signed")
    fields = readiness.model_dump(mode="json", exclude={"security"})
    return _document(view, summary=readiness.summary, sign_off=signed, stale=readiness.is_stale, **fields)


def _fields(view: View, artifact_id: str, on_disk: object) -> dict[str, Any]:
    """With the status and the links that finished cards have filled in."""
    fields: dict[str, Any] = msgspec.to_builtins(on_disk)
    built = view.built.by_id.get(artifact_id)
    if built and built.meta.status in ("implemented", "verified"):
        later = msgspec.to_builtins(built.meta)
        fields |= {key: later[key] for key in ("status", "traces_to")}
    return fields


def _document(view: View, **fields: object) -> str:
    assert view.folder, "only a run has specs"
    about = {"format": FORMAT, "run_id": view.folder.id, "goal": view.folder.manifest.goal}
    return json.dumps(about | fields, ensure_ascii=False, indent=2) + "\n"


def _page(view: View, title: str, parts: dict[str, str]) -> str:
    name = view.history.product or (view.folder.manifest.goal if view.folder else "")
    blocks = [f"# {title}: {inline(name)}", "<!-- Made from .sdlc. Edits here are lost. -->"]
    return "\n\n".join([*blocks, *(under(heading, text) for heading, text in parts.items() if text)]) + "\n"


def _quoted(text: str) -> str:
    return "\n".join(f"    {line}".rstrip() for line in text.strip().splitlines())
