"""All that an export says, in the order in which it is read."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ....validators.artifact import Artifact
from ....validators.companions import DRIVERS, GATED_HEADINGS, GLOSSARY, NOTES, QA_STRATEGY
from ....validators.kinds import prefix_of
from ....validators.schemas import Meta
from ....validators.specset import SpecSet
from ....validators.text import comparable_markdown
from ...cards.records import Evidence, card_order, evidence_in
from ...sdlc.c4_model import model_of
from ...sdlc.records import SignOffRecord
from ...spec.history import History
from ..baseline import Baseline
from ..chain import Chain, Node, Step
from ..chain_builder import chain_of
from .matrix import Row, matrix_of

_CHAPTERS = {
    "Requirements": {
        "FR": "What it does",
        "NFR": "How well it does it",
        "BR": "Business rules",
        "CON": "Constraints",
        "UC": "Use cases",
    },
    "Design": {"DIA": "Diagrams", "CMP": "Components", "IF": "Interfaces", "ADR": "Design decisions"},
    "Testing": {"TS": "Test strategies"},
    "Retired": {"obsolete": "No longer in force"},
}
_COMPANIONS = {
    "Requirements": {NOTES["requirements"]: "Assumptions and questions", GLOSSARY: "Glossary"},
    "Design": {DRIVERS: "Drivers and trade-offs", NOTES["design"]: "Design assumptions"},
    "Testing": {QA_STRATEGY: "The overall strategy"},
}
# The fields that are shown beside a title, and how each reads.
_FACTS = {
    "priority": "{}",
    "decision_status": "{}",
    "boundary": "{}",
    "test_level": "{} level",
    "risk_level": "{} risk",
    "verification_method": "checked by {}",
}
# A body usually repeats these. Where it does not, they are shown too.
_REPEATED = {
    "responsibility": "Responsibility",
    "rationale": "Rationale",
    "fit_criterion": "Fit criterion",
    "chosen_option": "Chosen option",
    "risk_rationale": "Risk",
    "error_modes": "Error mode",
}
_RELATIVES = {
    ("up", "traces from"): "Rests on",
    ("up", "is provided by"): "Provided by",
    ("up", "uses"): "Uses",
    ("up", "follows"): "Follows",
    ("down", "traces from"): "Leads to",
    ("down", "is provided by"): "Provides",
    ("down", "uses"): "Used by",
    ("down", "follows"): "Shapes",
    ("down", "draws"): "Drawn in",
    ("down", "proves"): "Cards",
    ("down", "builds"): "Cards",
}


class Entry(NamedTuple):
    """`lead` is the description and `extras` are other fields, where the body does not say them."""

    node: Node
    facts: list[str]
    lead: str
    body: str
    extras: list[tuple[str, str]]
    sources: list[Node]
    relatives: dict[str, list[Step]]


class Group(NamedTuple):
    """Artifacts of one kind, or the `text` of a companion file."""

    title: str
    entries: list[Entry]
    text: str = ""


class Work(NamedTuple):
    """A card, with its evidence once it has landed."""

    node: Node
    evidence: Evidence | None
    serves: list[Step]
    files: list[Node]


@dataclass(frozen=True)
class Report:
    project: Path
    spec: SpecSet

    @cached_property
    def chain(self) -> Chain:
        return chain_of(self.spec, self.project)

    @cached_property
    def matrix(self) -> list[Row]:
        return matrix_of(self.spec, self.chain)

    @cached_property
    def rows(self) -> dict[str, Row]:
        return {row.requirement.id: row for row in self.matrix}

    @cached_property
    def product(self) -> str:
        model = model_of(self.spec)
        return self._history.product or (model.system_name if model else self.project.name)

    @cached_property
    def about(self) -> str:
        return model.system_description.strip("-") if (model := model_of(self.spec)) else ""

    @cached_property
    def open_questions(self) -> dict[str, str]:
        return self._history.open_questions("qa")

    @property
    def sign_offs(self) -> list[SignOffRecord]:
        stages = {"requirements": 0, "design": 1, "qa": 2}
        return sorted(
            self._history.sign_offs, key=lambda record: (record.date, stages.get(record.stage, len(stages)))
        )

    @cached_property
    def left_out(self) -> list[str]:
        conflicted = (broken.path for broken in self.spec.broken if broken.path in GATED_HEADINGS)
        return sorted({*self.chain.unreadable, *conflicted})

    @property
    def has_baseline(self) -> bool:
        return Baseline.of(self.spec).exists

    @cached_property
    def doubts(self) -> list[str]:
        return list(dict.fromkeys(doubt for node in self.chain.nodes.values() for doubt in node.doubts))

    @cached_property
    def chapters(self) -> dict[str, list[Group]]:
        """Only the chapters and groups that hold something."""
        entries = defaultdict[str, list[Entry]](list)
        for artifact in self.spec.by_id.values():
            group = "obsolete" if artifact.meta.status == "obsolete" else prefix_of(artifact.id)
            entries[group].append(self._entry(artifact))
        chapters = defaultdict[str, list[Group]](list)
        for chapter, titles in _CHAPTERS.items():
            for group, title in titles.items():
                if entries[group]:
                    chapters[chapter].append(Group(title, entries[group]))
            for path, title in _COMPANIONS.get(chapter, {}).items():
                if self.spec.text(path) and path not in self.left_out:
                    chapters[chapter].append(Group(title, [], self.spec.text(path)))
        return dict(chapters)

    @cached_property
    def work(self) -> list[Work]:
        evidence = evidence_in(self.spec)
        cards = (node for node in self.chain.nodes.values() if node.kind == "card")
        return [
            Work(
                card,
                evidence.get(card.id),
                self.chain.parents(card.id),
                [step.node for step in self.chain.children(card.id) if step.node.kind == "file"],
            )
            for card in sorted(cards, key=lambda card: card_order(card.id))
        ]

    @cached_property
    def _history(self) -> History:
        return History(self.spec)

    def _standing(self, meta: Meta) -> str:
        """A file goes on saying `verified` after its evidence has lapsed."""
        row = self.rows.get(meta.id)
        return row.state if row and row.state in ("stale", "partly proved") else meta.status

    def _entry(self, artifact: Artifact[Meta]) -> Entry:
        meta, body = artifact.meta, comparable_markdown(artifact.body)
        facts = [form.format(getattr(meta, key)) for key, form in _FACTS.items() if getattr(meta, key, None)]
        facts.append(self._standing(meta))
        if meta.confidence == "low":
            facts.append("low confidence")
        return Entry(
            node=self.chain.nodes[meta.id],
            facts=facts,
            lead="" if comparable_markdown(meta.description) in body else meta.description,
            body=artifact.body,
            extras=[
                (label, text)
                for label, text in _repeated_fields(meta)
                if comparable_markdown(text) not in body
            ],
            sources=[step.node for step in self.chain.parents(meta.id) if step.node.kind == "source"],
            relatives=self._relatives(meta.id),
        )

    def _relatives(self, name: str) -> dict[str, list[Step]]:
        relatives: dict[str, list[Step]] = {}
        for way, steps in (("up", self.chain.parents(name)), ("down", self.chain.children(name))):
            for step in steps:
                label = _RELATIVES.get((way, step.link.relation))
                if label and step.node.kind != "test":
                    relatives.setdefault(label, []).append(step)
        return relatives


def _repeated_fields(meta: Meta) -> Iterator[tuple[str, str]]:
    for key, label in _REPEATED.items():
        value: str | list[str] = getattr(meta, key, None) or []
        yield from ((label, text) for text in ([value] if isinstance(value, str) else value))
