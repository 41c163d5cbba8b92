"""Our own files under .sdlc/gatework. No two runs share one, so branches merge."""

from functools import lru_cache
from typing import ClassVar, Literal, Self

from pydantic import BaseModel, ValidationError

from ...agents.contracts.common import Area
from ...validators.document import Unparseable, load_mapping
from ...validators.kinds import ROOT, StageName
from ...validators.problems import describe_all
from ...validators.specset import SpecSet
from ...validators.text import shorten
from ..engine.files import Versioned
from ..errors import GateworkError
from .front_matter import dump

OURS = f"{ROOT}/gatework"
SignedAs = Literal["approved", "draft", "unattended"]


class Stored(Versioned):
    folder: ClassVar[str]

    @classmethod
    def path(cls, name: str) -> str:
        return f"{OURS}/{cls.folder}/{name}.yaml"

    @classmethod
    def named(cls, spec: SpecSet, name: str) -> Self | None:
        path = cls.path(name)
        return cls._parsed(path, spec.text(path)) if path in spec.files else None

    @classmethod
    def all_in(cls, spec: SpecSet) -> list[Self]:
        paths = sorted(path for path in spec.files if path.startswith(f"{OURS}/{cls.folder}/"))
        return [cls._parsed(path, spec.text(path)) for path in paths if path.endswith(".yaml")]

    def text(self) -> str:
        return _dumped(type(self), self.model_dump_json())

    @classmethod
    def _parsed(cls, path: str, text: str) -> Self:
        try:
            return cls.model_validate(_loaded(text))
        except Unparseable as error:
            raise GateworkError(error.in_file(path)) from None
        except ValidationError as error:
            raise GateworkError(f"{path} cannot be read: {describe_all(error)[0]}") from None


# A run reads its records again at every step.
_loaded = lru_cache(maxsize=256)(load_mapping)


# A sign-off renders every sidecar again after each decision.
@lru_cache(maxsize=8192)
def _dumped(kind: type[Stored], json: str) -> str:
    record = kind.model_validate_json(json)
    return dump({"format": record.format} | record.model_dump(mode="json", exclude_defaults=True))


class Source(BaseModel):
    """Words that an artifact rests on: `lines` of a `brief` or a `file`, or the answer to a `question`."""

    quote: str
    brief: str = ""
    lines: str = ""
    question: str = ""
    file: str = ""
    original_id: str = ""
    unattended: bool = False

    @property
    def place(self) -> str:
        if self.file:
            return f"{self.file}:{self.lines} {self.original_id}".strip()
        if self.brief:
            return f"brief lines {self.lines}" if "-" in self.lines else f"brief line {self.lines}"
        answer = "recommended answer" if self.unattended else "answer"
        return f"{answer} to “{shorten(self.question, 50)}”"


class Sidecar(Stored):
    """`proved_as` maps an earlier version of a requirement to the later one for which its evidence holds.

    `adopted` is the version that was drawn from existing code, and so is built already.
    `imported` is its entry under imports/.
    """

    folder = "sidecars"

    id: str
    signed: str = ""
    adopted: str = ""
    imported: str = ""
    inferred: bool = False
    edited: bool = False
    topic: str = ""
    sources: list[Source] = []
    parents: dict[str, str] = {}
    proved_as: dict[str, str] = {}
    applies_to: list[str] = []
    capabilities: dict[str, str] = {}


class Reply(BaseModel):
    area: str
    question: str
    answer: str
    settles: str = ""
    unattended: bool = False
    recorded: bool = False


class Interview(Stored):
    folder = "interviews"

    stage: StageName
    product: str
    areas: list[Area]
    answers: list[Reply] = []


class Unused(BaseModel):
    """A statement that no artifact cites, and what became of it."""

    place: str
    text: str
    fate: str


class Cleared(BaseModel):
    """`subject` still holds, though `cause` is no longer what it `was`."""

    kind: str
    subject: str
    cause: str
    was: str
    why: str = ""


class SignOffRecord(Stored):
    """`accepted` are the artifacts that the signer marked one by one."""

    folder = "sign-offs"

    stage: StageName | Literal["migrate", "review", "change", "import", "adopt", "renumber"]
    date: str
    signed_as: SignedAs
    by: str = ""
    drafted_by: list[str]
    diff: str
    artifacts: dict[str, str]
    accepted: list[str] = []
    considered: list[str] = []
    retired: list[str] = []
    findings_on_record: list[str] = []
    unused: list[Unused] = []
    cleared: list[Cleared] = []
    note: str = ""
