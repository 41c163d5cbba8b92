"""The `replay` back end: recorded replies meet the same checks, and everything else really runs."""

import asyncio
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NoReturn

from ...agents.backends.base import BackendError, Progress, Request, Turn
from ...agents.backends.connect import Player
from ...agents.role import UnfitReply
from ...validators.kinds import STAGES
from ...validators.text import shorten
from ..engine.events import Event, Narrated
from ..engine.journal import Journal
from ..engine.questions import Answer, Given, KeepDraft, Question, Sign
from .answers import Answers, given_in
from .file import RecordedAnswer, RecordedReply, Recording
from .keys import dispatch_of, names_of

_REVERSIBLE = re.compile(rf"(?:{'|'.join(STAGES)}|plan/[^/]+)/")
_FRAGMENT_SECONDS = 0.04
_FEWEST_FRAGMENTS, _MOST_FRAGMENTS = 20, 60
_SHORTEST_FRAGMENT = 60


@dataclass
class Replay:
    """With `is_watched`, a reply takes a second or two, and streams."""

    recording: Recording
    journal: Journal
    emit: Callable[[Event], None]
    is_watched: bool

    @property
    def player(self) -> Player:
        return Player("replay", name=self.recording.credit)

    @cached_property
    def _answers(self) -> Answers:
        return Answers(self.recording, self.journal)

    async def turn(self, request: Request, progress: Progress) -> Turn:
        recorded, workplace = self._reply_to(request), request.workplace
        worktree = workplace.folder if workplace and "write" in workplace.tools else None
        text = json.dumps(recorded.reply, ensure_ascii=False)
        try:
            request.role.accept(request.task, text)
        except UnfitReply as unfit:
            self._stop(
                request, f"the recorded reply to {recorded.step} does not fit ({shorten(str(unfit), 160)})"
            )
        if worktree and recorded.files is None:
            self._stop(request, f"the recording lacks the files of {recorded.step}")
        self._narrate(request.key, recorded)
        if worktree:
            _leave_files(recorded, worktree, progress)
        if self.is_watched:
            await _stream(text, progress)
        return Turn(text=text)

    async def close(self) -> None:
        pass

    def cue(self, key: str, question: Question) -> Given | None:
        if (recorded := self._answers.at(key)) is None:
            return None
        if isinstance(answer := recorded.answer, Sign | KeepDraft):
            answer = type(answer)(digest=question.identity())
        if question.objection(answer):
            return None
        self._narrate(key, recorded)
        return Given(answer=answer, unattended=recorded.unattended, recorded=True)

    def hear(self, key: str, answer: Answer) -> None:
        if self._answers.departs(key, answer):
            said = "That is not the recorded answer. The replies that follow were written without it."
            self.emit(Narrated(step=f"{key}/departure", text=said))

    def _reply_to(self, request: Request) -> RecordedReply:
        earlier = (dispatch_of(step.key) for step in self.journal.steps() if step.call)
        name = self._as_recorded(names_of([*earlier, request.key])[request.key], request)
        recorded = next((reply for reply in self.recording.replies if reply.step == name), None)
        return recorded or self._stop(request, f"the recording has no reply for {name}")

    def _as_recorded(self, name: str, request: Request) -> str:
        """A card goes by its title, as IDs move up when one is dropped."""
        card, _, rest = name.partition("/")
        title, titles = getattr(getattr(request.task, "context", None), "title", None), self.recording.cards
        if title is None or card.endswith("-merge") or titles.get(card) == title:
            return name
        if recorded := next((one for one in titles if titles[one] == title), None):
            return f"{recorded}/{rest}"
        return name if card not in titles else self._stop(request, f"the recording has no card “{title}”")

    def _stop(self, request: Request, why: str) -> NoReturn:
        """While a stage or a plan is unwritten, the answers that led away from the recording are taken back."""
        scope = _REVERSIBLE.match(request.key)
        strayed = [
            key
            for key, given in given_in(self.journal).items()
            if scope and key.startswith(scope[0]) and self._answers.departs(key, given.answer)
        ]
        self.journal.supersede(strayed)
        again = "What you answered differently is asked again when you resume; or go" if strayed else "Go"
        raise BackendError(f"{why}. {again} on with a live back end: `gatework resume --backend NAME`")

    def _narrate(self, key: str, step: RecordedReply | RecordedAnswer) -> None:
        if step.staged:
            said = f"This moment is staged: {step.staged}"
            self.emit(Narrated(step=f"{key}/staged", text=said, is_staged=True))
        if step.note:
            self.emit(Narrated(step=f"{key}/note", text=step.note))


def _leave_files(recorded: RecordedReply, folder: Path, progress: Progress) -> None:
    for path, content in (recorded.files or {}).items():
        place = folder / path
        if not place.resolve().is_relative_to(folder.resolve()):
            raise BackendError(f"{recorded.step} would write {path}, which leads out of its worktree")
        try:
            place.unlink(missing_ok=True)
            if content is not None:
                place.parent.mkdir(parents=True, exist_ok=True)
                place.write_bytes(content.encode() if isinstance(content, str) else content)
                place.chmod(0o755 if path in recorded.executable else 0o644)
        except OSError as error:
            raise BackendError(f"{recorded.step} cannot write {path}: {error.strerror}") from None
        progress.tool("remove" if content is None else "write", path)


async def _stream(text: str, progress: Progress) -> None:
    fragments = min(max(len(text) // _SHORTEST_FRAGMENT, _FEWEST_FRAGMENTS), _MOST_FRAGMENTS)
    size = len(text) // fragments + 1
    for start in range(0, len(text), size):
        progress.text(text[start : start + size])
        await asyncio.sleep(_FRAGMENT_SECONDS)
