"""What a source says, whichever tool wrote it."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from ....validators.schemas import Method, Priority, Tier
from ...engine.files import digest
from ...errors import GateworkError

Tool = Literal["Spec Kit", "OpenSpec", "Kiro", "CSV"]
Prefix = Literal["FR", "NFR", "CON", "BR"]
NoteKind = Literal[
    "Terms",
    "Assumptions",
    "Dependencies",
    "Open Questions",
    "Out of Scope",
    "Edge Cases",
    "Clarifications",
    "Background",
]


class Scenario(BaseModel):
    """Each step is Gherkin: one line, and perhaps a doc string under it."""

    name: str = ""
    steps: list[str]


class Entry(BaseModel):
    """One requirement. `label` is its original ID. What the source does not state is empty."""

    model_config = ConfigDict(frozen=True)

    label: str
    text: str
    prefix: Prefix = "FR"
    tier: Tier = "solution"
    title: str = ""
    topic: str = ""
    rationale: str = ""
    fit_criterion: str = ""
    priority: Priority | None = None
    method: Method | None = None
    scenarios: list[Scenario] = []
    details: list[str] = []
    lines: str = Field(default="", exclude=True)

    @property
    def steps(self) -> list[str]:
        return [step for scenario in self.scenarios for step in scenario.steps]

    @property
    def digest(self) -> str:
        """The same however the source was wrapped."""
        content = self.model_dump_json(exclude_defaults=True).replace("\\n", "")
        return digest("".join(content.split()))[:16]


class Note(BaseModel):
    model_config = ConfigDict(frozen=True)

    kind: NoteKind
    text: str
    term: str = ""


@dataclass(frozen=True)
class Skipped:
    """Something that was not imported."""

    file: str
    lines: str
    what: str
    why: str

    @property
    def place(self) -> str:
        return f"{self.file}:{self.lines}" if self.lines else self.file


@dataclass(frozen=True)
class Amendment:
    """An OpenSpec delta's removal of the requirement `label`, or its `new_label`."""

    label: str
    lines: str
    new_label: str = ""
    why: str = ""


@dataclass
class Reading:
    """One file. It lists a whole feature, unless it `is_delta`; then `added` holds the labels that are new.

    `name` is the feature's. It `is_named` if the tool gave that name, not a file that anyone may rename.
    """

    tool: Tool
    file: str
    title: str = ""
    name: str = ""
    is_named: bool = False
    is_delta: bool = False
    has_stable_labels: bool = True
    entries: list[Entry] = field(default_factory=list[Entry])
    amendments: list[Amendment] = field(default_factory=list[Amendment])
    added: set[str] = field(default_factory=set[str])
    notes: list[Note] = field(default_factory=list[Note])
    skipped: list[Skipped] = field(default_factory=list[Skipped])
    columns: dict[str, str] = field(default_factory=dict[str, str])


class NothingThere(GateworkError):
    """A file that holds no requirement. In a folder, it does not stop the others."""
