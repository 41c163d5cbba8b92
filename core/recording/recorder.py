"""Makes a recording after the fact, from a run's journal and the commits that it names."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...agents.backends.base import Turn
from ...validators.team import TEAM_SETTINGS
from ..cards.records import cards_in
from ..engine.journal import Call, Journal, Record
from ..engine.questions import Accept, KeepDraft, Pick, Sign
from ..errors import GateworkError
from ..rstack.runs import RunFolder
from ..sdlc.store import read_set
from ..workspace.git import GitError, git, user_name
from ..workspace.repository import LINK, SUBMODULE, Repository
from .answers import given_in
from .file import RecordedAnswer, RecordedReply, Recording
from .keys import dispatch_of, names_of, stem_of
from .scrubbing import Scrubber

_WRITERS = ("test-author", "builder", "documenter")
_COMMITTING = re.compile(r"[^/]+/\d+-\w+/(?:commit|first-run)")


async def record(project: Path, folder: RunFolder) -> Recording:
    journal, spec = Journal(folder.journal_path), read_set(project).parsed()
    brief = folder.brief_path.read_text(encoding="utf-8") if folder.brief_path.exists() else ""
    scrubber = Scrubber((project, Path(folder.manifest.project_root)), await _names(project), brief)
    events = list(folder.events())
    finished = {event.get("step") for event in events if event.get("type") == "agent_finished"}
    steps = [one for one in journal.steps() if one.key in finished or not one.call]
    if not (replies := await _Replies(project, scrubber, steps).all()):
        raise GateworkError(f"the run {folder.id} has no reply to record")
    team = spec.text(TEAM_SETTINGS)
    return Recording(
        written_by=" and ".join(sorted({_author(one.call) for one in steps if one.call})),
        brief=scrubber.text(brief),
        starts_with={TEAM_SETTINGS: scrubber.text(team)} if team else {},
        cards={card.id: scrubber.text(card.title) for card in cards_in(spec).values()},
        answers=list(_answers(journal, events, scrubber)),
        replies=replies,
    )


async def _names(project: Path) -> list[str]:
    names = [await user_name(project), os.environ.get("USER", "")]
    with suppress(GitError):
        names.insert(0, await git(project, "config", "user.email"))
    return names


def _author(call: Call) -> str:
    match call.backend:
        case "offline":
            return "offline rules, with no model"
        case "replay":
            return call.model.partition("written by ")[2]
        case _:
            return f"a model ({call.model or 'through host'})"


def _answers(journal: Journal, events: list[dict[str, Any]], scrubber: Scrubber) -> Iterator[RecordedAnswer]:
    answered = {event.get("step"): event for event in events if event.get("type") == "answered"}
    for key, given in given_in(journal).items():
        if isinstance(answer := given.answer, Accept):
            continue
        if isinstance(answer, Sign | KeepDraft):
            answer = type(answer)(digest="")
        event = answered.get(key, {})
        yield RecordedAnswer(
            step=stem_of(key),
            question=scrubber.data(event.get("question", "")),
            said=scrubber.data(event.get("answer", "")) if isinstance(answer, Pick) else "",
            answer=scrubber.data(answer.model_dump()),
            unattended=given.unattended,
        )


@dataclass
class _Replies:
    project: Path
    scrubber: Scrubber
    steps: Sequence[Record]
    # By card, what its earlier attempts changed, which a later one may have put back.
    touched: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict[str, set[str]](set))

    async def all(self) -> list[RecordedReply]:
        kept: dict[str, tuple[Record, str | None]] = {}
        for place, step in enumerate(self.steps):
            commit = self._commit_after(place) if _writes(step) else None
            # Work that was never committed is not to be had, and its reply would claim what is not there.
            if step.call and (commit or not _writes(step)):
                kept[dispatch_of(step.key)] = step, commit
        replies: list[RecordedReply] = []
        for key, name in names_of(kept).items():
            step, commit = kept[key]
            content = self.scrubber.data(json.loads(Turn.model_validate(step.result).text))
            reply = RecordedReply(step=name, reply=content)
            replies.append(reply)
            if commit:
                await self._add_files(reply, commit)
        return replies

    def _commit_after(self, place: int) -> str | None:
        card = self.steps[place].key.partition("/")[0]
        for step in (one for one in self.steps[place + 1 :] if one.key.startswith(f"{card}/")):
            if _COMMITTING.fullmatch(step.key):
                return step.result if isinstance(step.result, str) else step.result["commit"]
            if _writes(step):
                break
        return None

    async def _add_files(self, reply: RecordedReply, commit: str) -> None:
        repository = await Repository.of(self.project)
        if await repository.find(commit) is None:
            raise GateworkError(f"git no longer has {commit[:10]}, which holds the work of {reply.step}")
        touched, entries = self.touched[reply.step.partition("/")[0]], await repository.files(commit)
        changed = await repository.changed(f"{commit}^", commit)
        reply.files = dict.fromkeys(sorted({*touched, *changed}))
        if "/build/" in reply.step:
            touched.update(changed)
        for path in sorted(reply.files.keys() & entries.keys()):
            if entries[path].mode in (LINK, SUBMODULE):
                raise GateworkError(f"{reply.step} left {path}, and only plain files can be recorded")
            content = await repository.content(entries[path].blob)
            try:
                reply.files[path] = self.scrubber.text(content.decode())
            except UnicodeDecodeError:
                reply.files[path] = content
            if entries[path].mode.endswith("755"):
                reply.executable.append(path)


def _writes(step: Record) -> bool:
    return step.call is not None and step.call.role in _WRITERS
