"""A card: a piece of work, the files that it may change, and what will prove it."""

import posixpath
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from ...validators.document import Unparseable, line_at, load_mapping
from ...validators.patterns import path_fault, pattern_fault
from ...validators.problems import describe_all
from ...validators.text import clean, one_line, unix
from ..engine.files import Versioned
from ..errors import GateworkError, disk_errors_explained

LARGEST_CARD = 256 * 1024
_STRICT = ConfigDict(extra="forbid", frozen=True, defer_build=True, coerce_numbers_to_str=True)


def _inside(path: str) -> str:
    if fault := path_fault(path):
        raise ValueError(fault)
    return posixpath.normpath(path)


def _pattern(pattern: str) -> str:
    pattern = pattern.removeprefix(".") if pattern.startswith("./") else pattern
    if fault := pattern_fault(pattern):
        raise ValueError(fault)
    return pattern


def _test_name(name: str) -> str:
    path, separator, rest = name.partition("::")
    return _inside(path) + separator + rest


def _listed(value: object) -> object:
    if value is None:
        return []
    return [value] if isinstance(value, str) else value


def _filled(text: str) -> str:
    if not text.strip() or "\0" in text:
        raise ValueError("must not be empty, or hold a NUL")
    return text.strip()


Filled = Annotated[str, AfterValidator(_filled)]
Line = Annotated[Filled, AfterValidator(one_line)]
Lines = Annotated[list[Line], BeforeValidator(_listed)]
Paths = Annotated[list[Annotated[Filled, AfterValidator(_inside)]], BeforeValidator(_listed)]
TestName = Annotated[Filled, AfterValidator(_test_name)]
Size = Literal["XS", "S", "M", "L", "XL"]


class DodLine(BaseModel):
    """`links` are Markdown files whose links must resolve. `traces` are criteria and test strategies."""

    model_config = _STRICT

    id: Line
    text: Line
    traces: Lines = []
    tests: Annotated[list[TestName], BeforeValidator(_listed)] = []
    command: str = ""
    links: Paths = []
    inspect: str = ""
    preserves: bool = False

    @property
    def is_for_tests(self) -> bool:
        """A line with no other proof waits for the test author."""
        return bool(self.tests) or not (self.command or self.links or self.inspect)


class Card(Versioned):
    model_config = _STRICT

    id: Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,39}$")]
    title: Line
    objective: Annotated[str, AfterValidator(clean)] = ""
    size: Size = "S"
    risk: Literal["low", "high"] = "low"
    kind: Literal["swe", "docs", "research"] = "swe"
    slot: Literal["weak", "mid", "strong"] | None = None
    skeleton: bool = False
    depends_on: Lines = []
    needs: Lines = []
    builds: Lines = []
    files_owned: Annotated[
        list[Annotated[Filled, AfterValidator(_pattern)]], BeforeValidator(_listed), Field(min_length=1)
    ]
    reading: Lines = []
    pinned_tests: Paths = []
    setup: str = ""
    acceptance: Annotated[list[Filled], BeforeValidator(_listed)] = []
    dod: Annotated[list[DodLine], Field(min_length=1)]
    reopens: Lines = []
    retires: Lines = []
    renames: dict[TestName, TestName] = {}
    rests_on: dict[str, str] = {}

    @model_validator(mode="after")
    def _has_distinct_lines(self) -> Self:
        if twice := [name for name, times in Counter(line.id for line in self.dod).items() if times > 1]:
            raise ValueError(f"two DoD lines have the id {twice[0]}")
        return self

    @classmethod
    def from_file(cls, path: Path) -> Self:
        with disk_errors_explained(), path.open("rb") as file:
            data = file.read(LARGEST_CARD + 1)
        if len(data) > LARGEST_CARD:
            raise GateworkError(f"{path} is too large for a card: the limit is {LARGEST_CARD // 1024} KiB")
        try:
            return cls.from_text(data.decode(), str(path))
        except UnicodeDecodeError:
            raise GateworkError(f"{path} is not UTF-8 text; save it as UTF-8") from None

    @classmethod
    def from_text(cls, text: str, origin: str) -> Self:
        try:
            return cls.model_validate(load_mapping(unix(text)))
        except Unparseable as error:
            raise GateworkError(error.in_file(origin)) from None
        except ValidationError as error:
            line = line_at(unix(text), error.errors()[0]["loc"])
            raise GateworkError(f"{origin}:{line}: {'; '.join(describe_all(error)[:3])}") from None

    @property
    def named_tests(self) -> list[str]:
        return list(dict.fromkeys(test for line in self.dod for test in line.tests))

    @property
    def needs_tests(self) -> bool:
        return any(line.is_for_tests for line in self.dod)

    @property
    def commands(self) -> list[str]:
        return [*self.acceptance, *(line.command for line in self.dod if line.command)]

    @property
    def words(self) -> str:
        return "\n".join([self.title, self.objective, *(line.text for line in self.dod)])

    def name_of(self, line: DodLine) -> str:
        """What the line is called among those of other cards."""
        return f"{self.id} {line.id}"

    def but(self, **fields: object) -> Self:
        return self.model_copy(update=fields)
