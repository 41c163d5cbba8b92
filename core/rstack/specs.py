"""The run's specs/ and plan.md: the spec and the evidence, in the files that RStack's readers look for."""

import json
from collections.abc import Sequence
from typing import Any

import msgspec

from ...validators.artifact import Artifact
from ...validators.document import section
from ...validators.kinds import reading_order
from ...validators.schemas import Component, Decision, Diagram, Interface, Meta, Requirement, Strategy
from ...validators.text import one_line
from ..cards.card import Card
from ..cards.criteria import criteria_of
from ..cards.reports import CardReport
from ..cards.uncarded import without_a_card
from ..engine.files import FORMAT
from ..lifecycle.view import View
from ..sdlc.markdown import bullets, inline, under
from ..spec.additions import area_title


def specs_of(view: View, cards: Sequence[CardReport]) -> dict[str, str | None]:
    """None for a file that has nothing to hold yet."""
    return {
        "product-brief.md": _brief(view),
        "requirements.json": _requirements(view),
        "architecture.md": _architecture(view),
        "qa-report.json": _qa(view, cards),
        "security-review.md": _security(view),
        "release-readiness.json": _release(view),
    }


def plan_of(view: View, cards: Sequence[CardReport]) -> str | None:
    if not cards:
        return None
    entries = (_planned(view.cards[card.id], is_done=card.status == "done") for card in cards)
    missing = (
        f"{criterion}: {why}" for criterion, why in without_a_card(view.spec, view.cards).left_out.items()
    )
    return _page(view, "Plan", {"Cards": "\n".join(entries), "Left out": bullets(missing)})


def _planned(card: Card, *, is_done: bool) -> str:
    about = f"{card.size}, {card.risk} risk"
    if card.depends_on:
        about += f"; after {', '.join(card.depends_on)}"
    lines = (f"{line.text} ({', '.join(line.traces)})" if line.traces else line.text for line in card.dod)
    tick = "x" if is_done else " "
    return f"- [{tick}] **{card.id}** {inline(card.title)} ({about})\n{bullets(lines, '  ')}"


def _brief(view: View) -> str | None:
    given = view.folder and view.folder.brief_path
    parts = {"As given": _quoted(given.read_text(encoding="utf-8")) if given and given.exists() else ""}
    interviews = [interview for interview in view.history.interviews if interview.stage == "requirements"]
    known = (
        f"{area_title(area.area)}: {area.known}"
        for interview in interviews
        for area in interview.areas
        if area.known
    )
    answers = (
        f"{reply.question} → {reply.answer}" for interview in interviews for reply in interview.answers
    )
    still_open = (f"{key}: {text}" for key, text in view.history.open_questions("qa").items())
    parts |= {"Settled": bullets(known), "Answers": bullets(answers), "Open questions": bullets(still_open)}
    return _page(view, "Product brief", parts) if any(parts.values()) else None


def _requirements(view: View) -> str | None:
    entries = [
        _fields(view, requirement)
        | {"acceptance_criteria": [criterion.model_dump() for criterion in criteria_of(requirement)]}
        for requirement in sorted(
            view.spec.live(Requirement), key=lambda artifact: reading_order(artifact.id)
        )
    ]
    return _document(view, requirements=entries) if entries else None


def _architecture(view: View) -> str | None:
    spec = view.spec
    parts = {
        "Components": bullets(
            f"{component.id} {component.meta.title} ({component.meta.boundary}): {component.meta.responsibility}"
            for component in spec.live(Component)
        ),
        "Interfaces": bullets(
            f"{interface.id} {interface.meta.title}, by {interface.meta.provider}: "
            + ", ".join(operation.name for operation in interface.meta.operations)
            for interface in spec.live(Interface)
        ),
        "Decisions": bullets(
            f"{decision.id} {decision.meta.title} ({decision.meta.decision_status}): "
            + one_line(section(decision.body, "## Decision Outcome").partition("###")[0])
            for decision in spec.live(Decision)
        ),
        "Diagrams": bullets(
            f"{diagram.id} {diagram.meta.title}: `{diagram.path}`" for diagram in spec.live(Diagram)
        ),
    }
    return _page(view, "Architecture", parts) if any(parts.values()) else None


def _qa(view: View, cards: Sequence[CardReport]) -> str | None:
    strategies = [_fields(view, strategy) for strategy in view.spec.live(Strategy)]
    if not (strategies or cards):
        return None
    results = [card.model_dump(include={"id", "status", "dod", "open_should_fix", "notes"}) for card in cards]
    lines = [line for card in cards for line in card.dod]
    totals = {"lines": len(lines), "met": sum(bool(line.met) for line in lines)}
    return _document(view, strategies=strategies, totals=totals, cards=results)


def _security(view: View) -> str | None:
    if not view.readiness:
        return None
    review = view.readiness.security
    asked = {item.id: item.text for item in review.asked}
    parts = {
        "Reviewer": review.by or "Nobody: no model was used, so nothing here is verified.",
        "Boundaries and requirements": bullets(
            f"{check.id} ({asked[check.id]}): {check.result}. {check.evidence}" for check in review.checked
        ),
        "Findings": bullets(map(str, review.findings)) or "None.",
        "Accepted": "A person has accepted the blocking findings above." if review.accepted else "",
        "Cards for earlier blockers": ", ".join(review.cards),
        "Stale": "The code or the spec has changed since this review." if view.readiness.is_stale else "",
    }
    return _page(view, "Security review", parts)


def _release(view: View) -> str | None:
    if not (readiness := view.readiness):
        return None
    signed = view.signed_release.signed_as if view.signed_release else "not signed"
    fields = readiness.model_dump(mode="json", exclude={"security"})
    return _document(view, summary=readiness.summary, sign_off=signed, stale=readiness.is_stale, **fields)


def _fields(view: View, artifact: Artifact[Meta]) -> dict[str, Any]:
    """With the status and the links that finished cards have filled in."""
    fields: dict[str, Any] = msgspec.to_builtins(artifact.meta)
    built = view.built.by_id.get(artifact.id)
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
