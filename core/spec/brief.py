"""The brief: read, refused or split into statements, and kept with the spec."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import aiofiles

from ...validators.document import FRONT_MATTER, Unparseable, load_mapping
from ...validators.specset import SpecSet
from ...validators.text import clean, one_line, shorten, slug
from ...validators.words import ASKING_FOR, PRODUCTS
from ..engine.files import FORMAT, digest
from ..errors import GateworkError
from ..sdlc.records import OURS
from .statements import Passage, first_heading, passages

LARGEST_BRIEF = 256 * 1024
MOST_STATEMENTS = 2_000
_LONGEST_TITLE = 80
_FOLDER = f"{OURS}/briefs"
# Word processors leave these, and Markdown does not take them for spaces.
_PLAIN_SPACES = str.maketrans("\u00a0\u202f\u3000", "   ", "\u200b\ufeff")
_ASKING_FOR = re.compile(rf"^{ASKING_FOR} an? (\w)", re.IGNORECASE)
_ASKING_FOR_A_PRODUCT = re.compile(rf"{ASKING_FOR} an? (?:[\w-]+ ){{0,4}}(?:{PRODUCTS})\b", re.IGNORECASE)
# At the end, so that line numbers are those of the original.
_STAMP = re.compile(r"\n*<!-- gatework brief, format (\d{1,9}) -->\s*\Z")


@dataclass(frozen=True)
class Brief:
    text: str
    origin: str

    @classmethod
    async def read(cls, path: Path) -> Self:
        try:
            async with aiofiles.open(path, "rb") as file:
                return cls.decode(await file.read(LARGEST_BRIEF + 1), str(path))
        except OSError as error:
            raise GateworkError(f"cannot read the brief {one_line(str(path))}: {error.strerror}") from None

    @classmethod
    def decode(cls, data: bytes, origin: str = "") -> Self:
        called = f"the brief {one_line(origin)}".strip()
        if len(data) > LARGEST_BRIEF:
            raise GateworkError(f"{called} is too large: the limit is {LARGEST_BRIEF // 1024} KiB; split it")
        try:
            text = data.decode()
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise GateworkError(
                f"{called} is binary or not UTF-8 (line {line}); save it as UTF-8 text"
            ) from None
        if "\0" in text:
            raise GateworkError(f"{called} is binary or not UTF-8 (it has NUL bytes); save it as UTF-8 text")
        brief = cls(_STAMP.sub("", clean(text)).rstrip() + "\n", one_line(Path(origin).name))
        if not brief.passages:
            raise GateworkError(f"{called} is empty")
        if len(brief.passages) > MOST_STATEMENTS:
            raise GateworkError(
                f"{called} is too large: the limit is {MOST_STATEMENTS:,} statements; split it"
            )
        return brief

    @classmethod
    def stored(cls, spec: SpecSet, name: str) -> Self:
        text = spec.text(path := f"{_FOLDER}/{name}")
        if (stamp := _STAMP.search(text)) and int(stamp[1]) > FORMAT:
            raise GateworkError(f"{path}: format {stamp[1]} is from a newer Gatework; upgrade to open it")
        return cls(_STAMP.sub("", text), name)

    @cached_property
    def passages(self) -> list[Passage]:
        return passages(self._content)

    @cached_property
    def title(self) -> str:
        from_name = re.sub(r"[-_]+", " ", Path(self.origin).stem).strip()
        return shorten(first_heading(self._content) or from_name or _named_by(self.passages), _LONGEST_TITLE)

    @cached_property
    def _content(self) -> str:
        """Front matter gives way to as many blank lines."""
        text = self.text.translate(_PLAIN_SPACES)
        if front := FRONT_MATTER.match(text):
            with suppress(Unparseable):
                if load_mapping(front[1]):
                    return "\n" * front[0].count("\n") + text[front.end() :]
        return text

    @cached_property
    def key(self) -> str:
        """The same for the same words, however they were saved."""
        return digest(" ".join(self._content.split()))[:8]

    @property
    def name(self) -> str:
        return f"{slug(self.title, 48) or 'brief'}-{self.key}.md"

    def is_in(self, spec: SpecSet) -> bool:
        return any(path.startswith(_FOLDER) and path.endswith(f"-{self.key}.md") for path in spec.files)

    def as_file(self) -> dict[str, str]:
        return {f"{_FOLDER}/{self.name}": f"{self.text}\n<!-- gatework brief, format {FORMAT} -->\n"}


def _named_by(passages: list[Passage]) -> str:
    """“I want a tool for loans.” names a “Tool for loans”, though a complaint may come before it."""
    opening = [passage.statement.text.rstrip(".。") for passage in passages[:3]]
    wish = next(filter(_ASKING_FOR_A_PRODUCT.match, opening), opening[0])
    name = _ASKING_FOR.sub(lambda found: found[1].upper(), wish)
    return name if len(name) <= _LONGEST_TITLE else re.split(r"[,:;] ", name)[0]
