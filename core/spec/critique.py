"""The critic's rounds. Only the items at fault go back, and a finding keeps its ID."""

from collections.abc import Iterable
from itertools import count as counting

from ...agents.contracts.common import Remark
from ...validators.text import count
from ..engine.questions import Choice, Option, Pick, Say
from .events import CriticFinding, Critiqued
from .stage import CORRECTION, SentBack, Stage

ROUNDS = 3


class Findings:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._by_id: dict[str, CriticFinding] = {}

    @property
    def all(self) -> list[CriticFinding]:
        return list(self._by_id.values())

    @property
    def blocking(self) -> list[CriticFinding]:
        return [finding for finding in self.all if finding.blocks]

    @property
    def standing(self) -> list[CriticFinding]:
        gone = self._stage.desk.gone
        return [finding for finding in self.all if finding.state != "resolved" and finding.item not in gone]

    def update(self, remarks: Iterable[Remark], reviewed: set[str]) -> None:
        """What stood against a reviewed item, and is not said again, is resolved."""
        earlier = {one.id: one for one in self.all if one.state == "open"}
        for finding in earlier.values():
            if finding.item in reviewed or finding.item not in self._stage.desk.drafts:
                self.mark([finding], "resolved")
        for remark in remarks:
            alike = (
                key
                for key, one in earlier.items()
                if (one.item, one.criterion, one.about) == (remark.item, remark.criterion, remark.about)
            )
            key = remark.id if remark.id in earlier else next(alike, f"F-{len(self._by_id) + 1}")
            earlier.pop(key, None)
            author = self._stage.author_of(remark.item)
            self._by_id[key] = CriticFinding(
                **remark.model_dump(exclude={"id"}), id=key, state="open", author=author
            )

    def mark(self, findings: Iterable[CriticFinding], state: str) -> None:
        self._by_id |= {finding.id: finding.model_copy(update={"state": state}) for finding in findings}


async def critique_until_sound(stage: Stage) -> Findings:
    findings, changed = Findings(stage), set(stage.desk.drafts)
    for number in counting(1):
        key = f"round-{number}"
        previous = [
            Remark(**one.model_dump(exclude={"state", "author"}))
            for one in findings.all
            if one.state == "open"
        ]
        findings.update(await stage.critique(key, changed, previous), changed)
        stage.run.emit(Critiqued(stage=stage.name, round=number, findings=findings.all))
        if not findings.blocking:
            break
        sent_back = _sent_back(findings.blocking, findings.all)
        if number >= ROUNDS and not await _is_guided(stage, key, findings, sent_back):
            findings.mark(findings.blocking, "on_record")
            stage.run.emit(Critiqued(stage=stage.name, round=number, findings=findings.all))
            break
        before = {draft.id: draft.text for draft in stage.desk.live()}
        await stage.revise(key, sent_back)
        changed = {draft.id for draft in stage.desk.live() if draft.text != before.get(draft.id)}
        changed |= {sent.item for sent in sent_back}
    return findings


def _sent_back(blocking: list[CriticFinding], everything: list[CriticFinding]) -> list[SentBack]:
    """An item that goes back anyway takes its notes along."""
    items = {finding.item: SentBack(finding.item, []) for finding in blocking if ":" not in finding.item}
    missing: list[SentBack] = []
    for finding in everything:
        said = f"{finding.criterion}: {finding.problem} Fix: {finding.fix}"
        if finding.state == "open" and finding.item in items:
            items[finding.item].problems.append(said)
            items[finding.item].about += finding.about
        elif finding.blocks:
            missing.append(SentBack(finding.item, [said], list(finding.about)))
    return [*items.values(), *missing]


async def _is_guided(stage: Stage, key: str, findings: Findings, sent_back: list[SentBack]) -> bool:
    question = Choice(
        topic="critique",
        prompt=f"The critic still has {count(len(findings.blocking), 'finding')}. Guide it in words, or choose.",
        why="Your words go to the specialists, and the critic then looks once more.",
        facts=[(f"{finding.id} {finding.item}", finding.problem) for finding in findings.blocking],
        options=[
            Option(
                label="Go on, with the findings on record", consequence="They are shown again at sign-off."
            ),
            Option(label="Stop here", consequence="The run is kept, and asks again on resume."),
        ],
        takes_words=True,
    )
    answer = (await stage.run.ask(stage.key(key, "stalemate"), question)).answer
    if answer == Pick(option=2):
        stage.run.stop_at(stage.key(key, "stalemate"), "you stopped at the critic's findings")
    if isinstance(answer, Say):
        said = stage.testimony.add_correction("How should the critic's findings be settled?", answer.text)
        for sent in sent_back:
            sent.problems.append(CORRECTION + answer.text)
            sent.about.append(said)
    return isinstance(answer, Say)
