"""The critic's rounds. Only the items at fault go back, and a finding keeps its ID."""

import itertools
from collections.abc import Iterable

from ...agents.contracts.common import Remark
from ...validators.text import count
from ..engine.questions import Choice, Option, Pick, Say
from .events import CriticFinding, Critiqued, FindingState
from .stage import SentBack, Stage, is_missing

ROUNDS = 3
_STOP = Pick(option=2)


class Findings:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._by_id: dict[str, CriticFinding] = {}

    @property
    def all(self) -> list[CriticFinding]:
        return list(self._by_id.values())

    @property
    def open(self) -> list[CriticFinding]:
        return [finding for finding in self.all if finding.state == "open"]

    @property
    def blocking(self) -> list[CriticFinding]:
        return [finding for finding in self.all if finding.blocks]

    @property
    def at_sign_off(self) -> list[CriticFinding]:
        """A finding counts as resolved for as long as its item is left out."""
        gone = self._stage.desk.gone
        return [_marked(finding, "resolved") if finding.item in gone else finding for finding in self.all]

    @property
    def standing(self) -> list[CriticFinding]:
        return [finding for finding in self.at_sign_off if finding.state != "resolved"]

    def against(self, item: str) -> list[CriticFinding]:
        return [finding for finding in self.standing if finding.item == item]

    async def judge(self, key: str, changed: set[str]) -> None:
        """One round. What stood against a reviewed item, and is not said again, is resolved."""
        earlier, drafts = self.open, self._stage.desk.drafts
        remarks = await self._stage.critique(key, changed, [_as_remark(finding) for finding in earlier])
        self._mark([one for one in earlier if one.item in changed or one.item not in drafts], "resolved")
        self._record(remarks, earlier)

    async def settle(self, key: str, item: str) -> None:
        """Follows a correction, with which the author was also given the item's findings.

        That answers a note. A fault that the author had already failed to mend takes the critic's word.
        """
        earlier = self.against(item)
        if item in self._stage.desk.drafts and any(finding.state == "on_record" for finding in earlier):
            remarks = await self._stage.critique(key, {item}, [_as_remark(finding) for finding in earlier])
        else:
            remarks = []
        self._mark(earlier, "resolved")
        self._record([remark for remark in remarks if remark.item == item], earlier)
        self.put_on_record()

    def put_on_record(self) -> None:
        self._mark(self.blocking, "on_record")

    def _record(self, remarks: Iterable[Remark], earlier: Iterable[CriticFinding]) -> None:
        unclaimed = {finding.id: finding for finding in earlier}
        for remark in remarks:
            alike = (finding.id for finding in unclaimed.values() if _gist(finding) == _gist(remark))
            finding_id = remark.id if remark.id in unclaimed else next(alike, f"F-{len(self._by_id) + 1}")
            unclaimed.pop(finding_id, None)
            self._by_id[finding_id] = CriticFinding(
                **remark.model_dump(exclude={"id"}),
                id=finding_id,
                state="open",
                author=self._stage.author_of(remark.item),
            )

    def _mark(self, findings: Iterable[CriticFinding], state: FindingState) -> None:
        self._by_id |= {finding.id: _marked(finding, state) for finding in findings}


async def critique_until_sound(stage: Stage) -> Findings:
    findings, changed = Findings(stage), set(stage.desk.drafts)
    for number in itertools.count(1):
        key = f"round-{number}"
        await findings.judge(key, changed)
        stage.run.emit(Critiqued(stage=stage.name, round=number, findings=findings.all))
        if not findings.blocking:
            break
        sent_back = _at_fault(findings)
        if number >= ROUNDS:
            guidance = await _guidance(stage, key, findings)
            if guidance is None:
                findings.put_on_record()
                stage.run.emit(Critiqued(stage=stage.name, round=number, findings=findings.all))
                break
            answer_id = stage.testimony.add_correction(
                "How should the critic's findings be settled?", guidance
            )
            for sent in sent_back:
                sent.add_correction(guidance, answer_id)
        before = {draft.id: draft.text for draft in stage.desk.live()}
        await stage.revise(key, sent_back)
        changed = {draft.id for draft in stage.desk.live() if draft.text != before.get(draft.id)}
        changed |= {sent.item for sent in sent_back}
    return findings


def with_findings(item: str, findings: list[CriticFinding]) -> SentBack:
    return SentBack(
        item,
        problems=[f"{finding.criterion}: {finding.problem} Fix: {finding.fix}" for finding in findings],
        about=[subject for finding in findings for subject in finding.about],
    )


def _at_fault(findings: Findings) -> list[SentBack]:
    """An item that goes back anyway takes its notes along."""
    missing = [finding for finding in findings.blocking if is_missing(finding.item)]
    items = dict.fromkeys(finding.item for finding in findings.blocking if finding not in missing)
    return [
        *(with_findings(item, [one for one in findings.open if one.item == item]) for item in items),
        *(with_findings(finding.item, [finding]) for finding in missing),
    ]


async def _guidance(stage: Stage, key: str, findings: Findings) -> str | None:
    """The person's words for the authors, or None to go on as it is."""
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
    step = stage.key(key, "stalemate")
    answer = (await stage.run.ask(step, question)).answer
    if answer == _STOP:
        stage.run.stop_at(step, "you stopped at the critic's findings")
    return answer.text if isinstance(answer, Say) else None


def _marked(finding: CriticFinding, state: FindingState) -> CriticFinding:
    return finding.model_copy(update={"state": state})


def _as_remark(finding: CriticFinding) -> Remark:
    return Remark(**finding.model_dump(exclude={"state", "author"}))


def _gist(finding: CriticFinding | Remark) -> tuple[str, str, list[str]]:
    return finding.item, finding.criterion, finding.about
