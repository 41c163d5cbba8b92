"""A stage's drafts, from the specialist's reply to the sign-off. Nothing here touches the disk."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from ...agents.contracts.common import Doubts, Withdrawal
from ...validators.artifact import Artifact, Broken, parse_artifact
from ...validators.kinds import prefix_of
from ...validators.schemas import Meta
from ..sdlc import front_matter
from ..sdlc.artifacts import Stamp, path_of
from ..sdlc.records import Cleared, Source
from ..sdlc.revising import H2, revised, with_added_sections
from .history import History
from .testimony import Testimony

_LINK_LISTS = (("traces_from",), ("depends_on",), ("traces_to", "adr"), ("traces_to", "diagrams"))


class Link(NamedTuple):
    """`value` belongs in a list in the front matter of `target`, which may be a draft or on disk."""

    target: str
    keys: tuple[str, ...]
    value: str


@dataclass
class Draft:
    id: str
    path: str
    text: str
    stamp: Stamp
    headings: list[str]
    # By the ID under which an agent cites each.
    sources: dict[str, Source] = field(default_factory=dict[str, Source])
    links: list[Link] = field(default_factory=list[Link])
    # An interface cannot stand without its provider.
    provider: str = ""
    edited: bool = False

    @property
    def parsed(self) -> Artifact[Meta] | Broken:
        return parse_artifact(self.path, self.text)

    @property
    def awaits_settling(self) -> bool:
        """It is still marked low after the person's edit, and waits on no open question."""
        if not self.edited or self.stamp.question_id or isinstance(parsed := self.parsed, Broken):
            return False
        return parsed.meta.confidence == "low"

    @property
    def reason(self) -> str:
        """Why it needs a look, if it does."""
        doubt, question_id = self.stamp.doubts.doubt, self.stamp.question_id
        return f"{doubt} See {question_id}.".lstrip() if question_id else doubt


class Desk:
    def __init__(self, history: History, testimony: Testimony, date: str) -> None:
        self.history, self.testimony, self.date = history, testimony, date
        self.base = history.spec
        self.drafts: dict[str, Draft] = {}
        # The person drops a draft, and can bring it back. Its author withdraws it for good.
        self.dropped: set[str] = set()
        self.withdrawn: set[str] = set()
        self._removed_links: set[Link] = set()
        # Edits to files that are not drafts, as (text shown, text saved), by path.
        self.edits: dict[str, list[tuple[str, str]]] = {}
        # A change also works on what is signed: it retires, clears links, and takes in edits made on disk.
        self.retired: dict[str, str] = {}
        self.cleared: list[Cleared] = []
        self.hand_edits: dict[str, list[str] | None] = {}
        # What is obsolete, and so is to be linked to no longer.
        self.unlinked: set[str] = set()
        self._signed_links: dict[str, list[Link]] = {}
        self._allocated = Counter[str]()

    def allocate(self, prefix: str) -> str:
        self._allocated[prefix] += 1
        return f"{prefix}-{self.history.last_number(prefix) + self._allocated[prefix]:03}"

    def place(
        self, prefix: str, replaces: str, title: str, doubts: Doubts, render: Callable[[Stamp], str]
    ) -> Draft:
        """Makes a draft of a reply, in the place of the one that it revises."""
        earlier = self.drafts.get(replaces)
        if earlier and prefix_of(earlier.id) != prefix:
            self.withdraw(earlier.id)
        draft_id = replaces if replaces in self.drafts else self.allocate(prefix)
        question_id, question = self.testimony.question_in(doubts.question) if doubts.question else ("", "")
        stamp = Stamp(draft_id, self.date, doubts.model_copy(update={"question": question}), question_id)
        text = render(stamp)
        draft = self.drafts[draft_id] = Draft(
            draft_id, path_of(draft_id, title), text, stamp, H2.findall(text)
        )
        if signed := self.base.by_id.get(draft_id):
            draft.path, draft.text = signed.path, revised(signed.text, text)
            self._signed_links.setdefault(draft_id, earlier.links if earlier else [])
        if earlier and earlier.edited:
            draft.edited = True
            draft.text = with_added_sections(draft.text, earlier.text, earlier.headings)
        return draft

    def reopen(self, artifact: Artifact[Meta]) -> Draft:
        doubts = Doubts(confidence=artifact.meta.confidence, doubt="", question="", assumptions=[])
        stamp = Stamp(artifact.id, self.date, doubts, "")
        self.retired.pop(artifact.id, None)
        self.cleared = [one for one in self.cleared if one.subject != artifact.id]
        self.drafts[artifact.id] = Draft(
            artifact.id, artifact.path, artifact.text, stamp, H2.findall(artifact.text)
        )
        return self.drafts[artifact.id]

    def withdraw(self, draft_id: str, reason: str = "") -> None:
        if self.drafts.pop(draft_id, None):
            self.withdrawn.add(draft_id)
            if draft_id in self.base.by_id:
                self.retired[draft_id] = reason

    def withdraw_all(self, withdrawals: Iterable[Withdrawal]) -> None:
        for withdrawal in withdrawals:
            self.withdraw(withdrawal.id, withdrawal.reason)

    @property
    def reopened(self) -> list[str]:
        return [draft.id for draft in self.live() if draft.id in self.base.by_id]

    @property
    def retiring(self) -> dict[str, str]:
        return {name: why for name, why in self.retired.items() if name not in self.dropped}

    @property
    def read(self) -> set[str]:
        """What a sign-off shows whole."""
        return {*(draft.id for draft in self.live()), *self.retiring, *self.hand_edits}

    @property
    def gone(self) -> set[str]:
        """The new drafts that were withdrawn or dropped, and whatever cannot stand without them."""
        gone = (self.dropped | self.withdrawn) - self.base.ids
        return gone | {draft.id for draft in self.drafts.values() if draft.provider in gone}

    def text_of(self, draft_id: str) -> str | None:
        return self.drafts[draft_id].text if draft_id in self.drafts else None

    def live(self) -> list[Draft]:
        gone = self.gone | self.dropped
        return [draft for draft in self.drafts.values() if draft.id not in gone]

    def files(self, links: Iterable[Link]) -> dict[str, str]:
        """The set as it would be with the drafts in it, and every link stored where it belongs."""
        gone, drafts = self.gone, self.live()
        files = {path: self.base.text(path) for path in self.base.files}
        paths = {artifact.id: artifact.path for artifact in self.base.artifacts}
        for draft in drafts:
            files[draft.path] = draft.text
            if not isinstance(draft.parsed, Broken):
                paths[draft.id] = draft.path
                files[draft.path] = _without(draft.text, gone) if draft.edited else draft.text
        wanted = sorted({*links, *(link for draft in drafts for link in draft.links)} - self._removed_links)
        for (target, keys), group in groupby(wanted, key=lambda link: (link.target, link.keys)):
            if path := paths.get(target):
                files[path] = front_matter.add(
                    files[path], keys, [one.value for one in group if one.value not in gone]
                )
        for name in self.retiring:
            files[paths[name]] = front_matter.put(files[paths[name]], ["status"], "obsolete")
        return self._without_old_links(files, paths, set(wanted))

    def _without_old_links(
        self, files: dict[str, str], paths: dict[str, str], wanted: set[Link]
    ) -> dict[str, str]:
        stale = {link for name in self.reopened for link in self._signed_links.get(name, ())} - wanted
        stale.update(self._links_to_obsolete())
        for target, keys, value in sorted(stale):
            if value in (front_matter.get(files[paths[target]], keys) or ()):
                files[paths[target]] = front_matter.discard(files[paths[target]], keys, value)
        return files

    def _links_to_obsolete(self) -> Iterator[Link]:
        if not (obsolete := self.unlinked.union(self.retiring)):
            return
        for artifact in self.base.in_stage(self.testimony.stage):
            if artifact.meta.live and artifact.id not in obsolete:
                for key in ("traces_from", "depends_on"):
                    names = obsolete.intersection(getattr(artifact.meta, key, ()))
                    yield from (Link(artifact.id, (key,), name) for name in names)

    def note_removed_links(self, draft: Draft, shown: str) -> None:
        """A link that a person deleted is not put back."""
        for keys in _LINK_LISTS:
            before, after = (set(front_matter.get(text, keys) or ()) for text in (shown, draft.text))
            self._removed_links |= {Link(draft.id, keys, value) for value in before - after}


def _without(text: str, gone: set[str]) -> str:
    """An edited text holds the links that were shown in it."""
    for keys in _LINK_LISTS:
        if gone.intersection(listed := front_matter.get(text, keys) or ()):
            text = front_matter.put(text, keys, [one for one in listed if one not in gone])
    return text
