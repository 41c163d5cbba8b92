"""Finds the files to import, reads them, and tells by its content which tool wrote each."""

import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ....validators.text import clean, one_line, slug
from ...errors import GateworkError
from .readers import kiro, open_spec, sheet, spec_kit
from .readers.outline import Outline
from .readers.placeholders import require_filled_in
from .readers.sections import account_for_the_rest
from .reading import NothingThere, Reading, Skipped

LARGEST_SOURCE = 2 * 1024 * 1024
LONGEST_REQUIREMENT = 50_000
MOST_REQUIREMENTS = 5_000
MOST_FILES = 20_000

_EXPECTED = (
    "Spec Kit (`- **FR-001**: …`), OpenSpec (`### Requirement: …`), Kiro (`### Requirement 1` with numbered "
    "criteria) or CSV (a header with a column such as Requirement)"
)
_SPECS = ("spec.md", "requirements.md", "bugfix.md")
_COMPANIONS = re.compile(
    r"(?:plan|tasks|design|proposal|research|data-model|quickstart|readme|agents|project)\.md"
)
_NOT_SEARCHED = re.compile(r"\.(?!kiro$).*|node_modules|venv|__pycache__")
_PLAIN_SPACES = str.maketrans("\u00a0\u202f", "  ", "\u200b\ufeff")


@dataclass
class Sources:
    """`chosen` and `remembered` name a sheet's columns: as given now, and as given in earlier imports."""

    project: Path
    path: Path
    chosen: Mapping[str, str]
    remembered: Mapping[str, str]
    readings: list[Reading] = field(default_factory=list[Reading])
    skipped: list[Skipped] = field(default_factory=list[Skipped])

    def read(self) -> None:
        if self.path.is_dir():
            self._read_folder()
        else:
            self.readings.append(self._reading(self.path))
        if (total := sum(len(reading.entries) for reading in self.readings)) > MOST_REQUIREMENTS:
            raise GateworkError(
                f"that is {total:,} requirements; the limit is {MOST_REQUIREMENTS:,} at a time"
            )

    def name_of(self, path: Path) -> str:
        return one_line(Path(os.path.relpath(path, self.project)).as_posix())

    def covers(self, file: str) -> bool:
        """Whether this import has news of a file that an earlier one read."""
        return (self.project / file).resolve().is_relative_to(self.path)

    def _read_folder(self) -> None:
        empty_specs: list[NothingThere] = []
        for file, is_source in self._listing():
            if not is_source:
                is_tasks = file.name == "tasks.md"
                self._skip(
                    file, "a ticked task is no evidence" if is_tasks else "only requirements are imported"
                )
                continue
            try:
                self.readings.append(self._reading(file))
            except NothingThere as refusal:
                if file.name in _SPECS:
                    empty_specs.append(refusal)
                self._skip(file, str(refusal).removeprefix(self.name_of(file)).lstrip(":0123456789 "))
        if not self.readings:
            no_spec = GateworkError(f"{self.path} holds no spec; expected files from {_EXPECTED}")
            raise empty_specs[0] if empty_specs else no_spec

    def _listing(self) -> list[tuple[Path, bool]]:
        """The files that are worth a mention, each with whether to read it."""
        files = sorted(self._files())
        if laid_out := {file for file in files if file.name in _SPECS and "specs" in self._near(file)}:
            # This may be a whole repository, of which only what lies among the specs matters.
            among_specs = (file for file in files if {"specs", "changes"} & set(self._near(file)))
            return [(file, file in laid_out and not _is_companion(file)) for file in among_specs]
        if any(file.name in _SPECS for file in files):
            return [(file, file.suffix.lower() == ".md" and not _is_companion(file)) for file in files]
        return [(file, file.suffix.lower() in (".md", *sheet.SUFFIXES)) for file in files]

    def _skip(self, path: Path, why: str, what: str = "the file") -> None:
        self.skipped.append(Skipped(self.name_of(path), "", what, why))

    def _files(self) -> Iterator[Path]:
        seen = 0
        for folder, inner, names in os.walk(self.path):
            if Path(folder).name == "changes" and "archive" in inner:
                inner.remove("archive")
                self._skip(Path(folder, "archive"), "its changes are in the specs already", "the folder")
            inner[:] = [name for name in inner if not _NOT_SEARCHED.fullmatch(name)]
            seen += len(names)
            if seen > MOST_FILES:
                raise GateworkError(
                    f"{self.path} has over {MOST_FILES:,} files; name the folder with the specs"
                )
            yield from (Path(folder, name) for name in names if not name.startswith("."))

    def _near(self, file: Path) -> tuple[str, ...]:
        """The folders around a file, from the parent of the one that was named."""
        return file.parts[max(len(self.path.parts) - 2, 0) : -1]

    def _reading(self, path: Path) -> Reading:
        file = self.name_of(path)
        text = _text(path, file)
        is_sheet = path.suffix.lower() in sheet.SUFFIXES
        reading = (None if is_sheet else _from_markdown(file, text)) or self._from_sheet(file, text)
        for entry in reading.entries:
            if len(entry.model_dump_json()) > LONGEST_REQUIREMENT:
                limit = f"a requirement is limited to {LONGEST_REQUIREMENT:,} characters"
                raise GateworkError(f"{file}:{entry.lines}: {limit}")
        _name_the_feature(reading, path)
        return reading

    def _from_sheet(self, file: str, text: str) -> Reading:
        if not (reading := sheet.read_sheet(file, text, self.chosen, self.remembered)):
            raise NothingThere(
                f"{file} is not recognised; expected {_EXPECTED}. For prose, use `gatework spec`"
            )
        require_filled_in(reading, sheet.EXPECTED)
        return reading


def _is_companion(file: Path) -> bool:
    return bool(_COMPANIONS.fullmatch(file.name.lower())) or file.parent.name == "checklists"


def _text(path: Path, file: str) -> str:
    # A device or a pipe could be read for ever.
    if not path.is_file():
        raise GateworkError(f"there is no file or folder {one_line(str(path))}")
    if path.stat().st_size > LARGEST_SOURCE:
        raise GateworkError(f"{file} is too large: the limit is {LARGEST_SOURCE // 1024**2} MiB; split it")
    refusal = f"{file} is binary or not UTF-8; save it as UTF-8 text (a spreadsheet calls that “CSV UTF-8”)"
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise GateworkError(refusal) from None
    if "\0" in text:
        raise GateworkError(refusal)
    if not text.strip():
        raise NothingThere(f"{file} is empty; expected {_EXPECTED}")
    if conflict := re.search(r"^<{7} ", text, re.MULTILINE):
        line = text.count("\n", 0, conflict.start()) + 1
        raise GateworkError(f"{file}:{line}: resolve this merge conflict first")
    return unicodedata.normalize(
        "NFC", clean(text.removesuffix("\x1a").replace("\f", "").translate(_PLAIN_SPACES))
    )


def _from_markdown(file: str, text: str) -> Reading | None:
    outline = Outline(file, text)
    if open_spec.is_open_spec(outline):
        reading, expected = open_spec.read_open_spec(outline), open_spec.EXPECTED
    elif spec_kit.is_spec_kit(outline) and not kiro.has_numbered_requirements(outline):
        reading, expected = spec_kit.read_spec_kit(outline), spec_kit.EXPECTED
    elif kiro.is_kiro(outline):
        reading, expected = kiro.read_kiro(outline), kiro.EXPECTED
    else:
        return None
    require_filled_in(reading, expected)
    account_for_the_rest(outline, reading)
    return reading


def _name_the_feature(reading: Reading, path: Path) -> None:
    """By the tool's own folders if the file is still in them, or else by its title or the file's name."""
    folders = path.parts[:-1]
    is_usual = path.name in _SPECS
    if is_usual and "specs" in folders[:-1] and not reading.is_named:
        below = folders[len(folders) - folders[::-1].index("specs") :]
        reading.name, reading.is_named = one_line("/".join(below)), bool(below)
    if reading.is_named and path.name == "bugfix.md":
        reading.name += "/bugfix"
    own = one_line(path.parent.name if is_usual else path.stem)
    reading.name = reading.name or slug(reading.title, 60) or own
