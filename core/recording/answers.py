"""The person's side of a recording: what they answered next, at the point that a run has reached."""

from dataclasses import dataclass

from ..engine.journal import Journal
from ..engine.questions import Accept, Answer, Correct, Drop, Edit, Given, KeepDraft, Sign
from .file import RecordedAnswer, Recording
from .keys import stem_of

# Consent to run with one's own rights is for one person on one machine.
_NEVER_RECORDED = ("sandbox",)
_TOLD_TO_NO_AGENT = ("/commit/", "release/sign-off", "memory/keep")


def given_in(journal: Journal) -> dict[str, Given]:
    """Of the steps with an input, only an answer has no call and is not a tool's result."""
    return {
        step.key: Given.model_validate(step.result)
        for step in journal.steps()
        if step.input and not step.call and "answer" in step.result and step.key not in _NEVER_RECORDED
    }


@dataclass(frozen=True)
class Answers:
    recording: Recording
    journal: Journal

    def at(self, key: str) -> RecordedAnswer | None:
        """A sign-off takes several answers, of which the last closes it. One may have come out of turn."""
        if key in _NEVER_RECORDED:
            return None
        closed, made = self._progress(key)
        for recorded in self._recorded_at(key):
            if closed:
                closed -= _closes(recorded.answer)
            elif _gist(recorded.answer) in made:
                made.remove(_gist(recorded.answer))
            else:
                return recorded
        return None

    def departs(self, key: str, answer: Answer) -> bool:
        """Whether this tells the agents something that the recorded ones were never told."""
        if isinstance(answer, Accept | Sign | KeepDraft) or any(part in key for part in _TOLD_TO_NO_AGENT):
            return False
        recorded = [one.answer for one in self._recorded_at(key)]
        return answer not in recorded if recorded else not _closes(answer)

    def _recorded_at(self, key: str) -> list[RecordedAnswer]:
        stem = stem_of(key)
        return [recorded for recorded in self.recording.answers if recorded.step == stem]

    def _progress(self, key: str) -> tuple[int, list[tuple[str, str]]]:
        """How often this run has closed the same question before, and the decisions that it has made since."""
        closed, made = 0, list[tuple[str, str]]()
        for earlier, given in given_in(self.journal).items():
            if earlier == key:
                break
            if stem_of(earlier) != stem_of(key):
                continue
            if _closes(given.answer):
                closed, made = closed + 1, []
            else:
                made.append(_gist(given.answer))
        return closed, made


def _closes(answer: Answer) -> bool:
    return not isinstance(answer, Accept | Correct | Edit | Drop)


def _gist(answer: Answer) -> tuple[str, str]:
    return answer.kind, getattr(answer, "item", "")
