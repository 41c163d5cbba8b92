"""Keeps its own account of a project, never reading the journal, and holds the engine to it."""

import re
from collections import Counter
from typing import NamedTuple

from gatework.core import Preview, Say, Sign, SignOff
from gatework.core.engine import events

_RECORD = re.compile(r"(?m)^diff: '?(\w+)")
_OF_CARDS = (".sdlc/gatework/cards/", ".sdlc/gatework/plans/")


class Version(NamedTuple):
    """A file's text, as signed in the diff with this digest, or with none as saved by hand."""

    path: str
    text: str | None
    digest: str = ""


class Witness:
    def __init__(self, project):
        self.project, self.run = project, ""
        self.versions, self.words, self.has_plan = [], [], False
        self.answered, self.paid, self.in_flight = set(), set(), set()
        self.started, self.cut_short = Counter(), 0

    def hear(self, event):
        step = self.run, getattr(event, "step", "")
        match event:
            case events.RunStarted():
                self.run = event.run_id
            case events.Asked():
                assert step not in self.answered, f"lost: {event.step} is asked again"
            case events.Answered():
                self.answered.add(step)
            case events.AgentStarted():
                assert step not in self.paid, f"paid for twice: {event.step}"
                self.started[event.role] += 1
                self.in_flight.add(step)
            case events.AgentFinished() | events.AgentRejected():
                self._note_paid(step)
            case events.ToolUsed():
                self._note_paid((self.run, event.step.rpartition("/")[0]))
            case events.RunStopped():
                self.in_flight.clear()

    def note_death(self):
        self.cut_short += len(self.in_flight)
        self.in_flight.clear()

    def note_answer(self, question, answer):
        if isinstance(answer, Sign) and isinstance(question, SignOff):
            changes = (change for item in question.items for change in item.changes)
            self.versions += [Version(one.path, one.after, answer.digest) for one in changes]
        self.has_plan |= isinstance(question, Preview)

    def note_filed(self, step, answer):
        """A second terminal was told that its answer is filed."""
        self.answered.add((self.run, step))
        if isinstance(answer, Say):
            self.words.append(answer.text)

    def note_edit(self, path, text, words):
        self.versions.append(Version(path, text))
        self.words.append(words)

    def note_moved_aside(self, path):
        """The edits in it are safe, and no longer the engine's to keep."""
        text = self.files()[path]
        last = next(one for one in reversed(self.versions) if one.path == path and not one.digest)
        assert text == last.text, f"lost: the edit to {path}"
        signed = "".join(one.text or "" for one in self.versions if one.path == path and one.digest)
        gone = [words for words in self.words if words in text and words not in signed]
        self.versions = [one for one in self.versions if one.digest or not _holds(one.text, gone)]
        self.words = [words for words in self.words if words not in gone]

    def files(self):
        paths = (path for path in self.project.glob(".sdlc/**/*") if path.is_file())
        return {str(path.relative_to(self.project)): path.read_text() for path in paths}

    def check_nothing_is_unsigned(self):
        known, digests = {one[:2] for one in self.versions}, {one.digest for one in self.versions}
        for path, text in self.files().items():
            if "/sign-offs/" in path and not path.endswith(".tmp"):
                assert _RECORD.search(text)[1] in digests, f"written unsigned: {path}"
            elif not (path.endswith(".tmp") or (self.has_plan and path.startswith(_OF_CARDS))):
                assert (path, text) in known, f"written unsigned: {path}"

    def check_nothing_is_lost(self, sign_offs):
        files = self.files()
        recorded = [_RECORD.search(text)[1] for path, text in files.items() if "/sign-offs/" in path]
        assert len(recorded) == sign_offs, "each stage is signed once"
        latest = {one.path: one.text for one in self.versions if one.digest in ("", *recorded)}
        for path, text in latest.items():
            assert files.get(path) == text, f"lost: the last version of {path}"
        for words in self.words:
            assert any(words in text for text in files.values()), f"lost: “{words}”"
        assert not [path for path in files if path.endswith(".tmp")]

    def check_the_bill(self, billed, metered):
        """`billed` counts the replies that the server began, by role. A kill may hide those in flight."""
        assert billed <= self.started, f"paid for unseen: {billed - self.started}"
        assert billed.total() - self.cut_short <= metered <= billed.total(), "lost: spend"

    def _note_paid(self, step):
        self.paid.add(step)
        self.in_flight.discard(step)


def _holds(text, phrases):
    return any(words in text for words in phrases)
