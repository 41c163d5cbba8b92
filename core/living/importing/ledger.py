"""What each feature said when it was last imported. The next import is compared with this."""

from pydantic import BaseModel

from ...sdlc.records import Stored
from .reading import Entry, Note, Tool


class Tracked(BaseModel):
    """A requirement as last imported. `id` was given here. `mentions` maps IDs in its text to ours, where they differ.

    It `is_pending` if it comes from an OpenSpec change, and then `replaces` earlier forms (digest to label).
    """

    id: str = ""
    file: str
    entry: Entry
    is_removed: bool = False
    why_removed: str = ""
    is_pending: bool = False
    replaces: dict[str, str] = {}
    mentions: dict[str, str] = {}

    @property
    def labels(self) -> list[str]:
        return [self.entry.label, *self.replaces.values()]

    @property
    def state(self) -> tuple[object, ...]:
        """All but where it was read."""
        return self.entry.digest, self.is_removed, self.is_pending, self.replaces


class Feature(Stored):
    """`file` is empty while only deltas to it have been read."""

    folder = "imports"

    key: str
    tool: Tool
    name: str
    is_named: bool = False
    file: str = ""
    columns: dict[str, str] = {}
    notes: list[Note] = []
    requirements: list[Tracked] = []

    @property
    def state(self) -> tuple[object, ...]:
        """All but where it was read, and how it was wrapped."""
        notes = ["".join(f"{note.term}{note.text}".split()) for note in self.notes]
        return notes, [tracked.state for tracked in self.requirements]

    def handle(self, tracked: Tracked) -> str:
        """A sidecar holds this, so the artifact is found even after it is renumbered."""
        return f"{self.key}/{tracked.id}"
