"""All that an export says, in the order in which it is read."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ....validators.artifact import Artifact
from ....validators.companions import DRIVERS, GATED_HEADINGS, GLOSSARY, NOTES, QA_STRATEGY
from ....validators.kinds import prefix_of
from ....validators.schemas import Meta
from ....validators.specset import SpecSet
from ....validators.text import comparable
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
        return sorted(self._history.sign_offs, key=lambda one: (one.date, stages.get(one.stage, len(stages))))

    @cached_property
    def left_out(self) -> list[str]:
        conflicted = (one.path for one in self.spec.broken if one.path in GATED_HEADINGS)
        return sorted({*self.chain.unreadable, *conflicted})

    @property
    def has_baseline(self) -> bool:
        return Baseline.of(self.spec).exists

    @cached_property
    def doubts(self) -> list[str]:
        return list(dict.fromkeys(doubt for node in self.chain.nodes.values() for doubt in node.doubts))

    @cached_property
    def chapters(self) -> dict[str, list[Group]]:
        artifacts, chapters = self.spec.by_id.values(), dict[str, list[Group]]()
        current = [one for one in artifacts if one.meta.status != "obsolete"]
        for chapter, kinds in _CHAPTERS.items():
            chapters[chapter] = [
                Group(title, [self._entry(one) for one in current if prefix_of(one.id) == prefix])
                for prefix, title in kinds.items()
            ] + [
                Group(title, [], self.spec.text(path) * (path not in self.left_out))
                for path, title in _COMPANIONS[chapter].items()
            ]
        retired = [self._entry(one) for one in artifacts if one.meta.status == "obsolete"]
        chapters["Retired"] = [Group("No longer in force", retired)]
        filled = {
            name: [one for one in groups if one.entries or one.text] for name, groups in chapters.items()
        }
        return {name: groups for name, groups in filled.items() if groups}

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
        meta, said = artifact.meta, _gist(artifact.body)
        facts = [form.format(value) for key, form in _FACTS.items() if (value := getattr(meta, key, None))]
        extras = [
            (label, text)
            for key, label in _REPEATED.items()
            for value in [getattr(meta, key, None) or list[str]()]
            for text in ([value] if isinstance(value, str) else value)
            if _gist(text) not in said
        ]
        parents, relatives = self.chain.parents(meta.id), dict[str, list[Step]]()
        for way, steps in (("up", parents), ("down", self.chain.children(meta.id))):
            for step in (one for one in steps if one.node.kind != "test"):
                if label := _RELATIVES.get((way, step.link.relation)):
                    relatives.setdefault(label, []).append(step)
        return Entry(
            self.chain.nodes[meta.id],
            [*facts, self._standing(meta), *["low confidence"] * (meta.confidence == "low")],
            meta.description * (_gist(meta.description) not in said),
            artifact.body,
            extras,
            [step.node for step in parents if step.node.kind == "source"],
            relatives,
        )


def _gist(text: str) -> str:
    return comparable(text.replace("\\", ""))
