"""Chooses what the readers are shown: the most telling files first, within a bound, and without secrets."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path, PurePosixPath

from pydantic import BaseModel

from ....agents.contracts.adoption import GAP
from ....agents.contracts.interview import Excerpt
from ....validators.code.change import is_test_side
from ....validators.secrets import redacted
from ....validators.text import clean, comparable, count

KIB = 1024
MOST_BYTES = 96 * KIB
LARGEST_FILE = 512 * KIB
_WORTH_SHOWING = 4 * KIB
# Each kind also gets what those before it have left over.
_README, _MANIFESTS, _TESTS = 10 * KIB, 6 * KIB, 24 * KIB

_CODE = re.compile(r".*\.(?:py|[cm]?[jt]sx?|go|rs|java|kt|rb|cs|swift|php|c|cc|cpp|scala|exs?|lua|sh)")
_MANIFEST = re.compile(
    r"pyproject\.toml|setup\.(?:py|cfg)|package\.json|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?|Gemfile"
)
_NOT_THEIRS = re.compile(
    r"(?:^|/)(?:\.[^/]*|node_modules/|vendor/|_vendor/|third_party/|venv/|[^/]*\.egg-info/)"
    r"|^(?:dist|build|target|docs?)/|\.min\.js$|(?:^|/)(?:conftest|noxfile|versioneer|_version)\.py$"
)
_ASIDE = re.compile(r"(?:^|/)(?:examples?|samples?|scripts?|bench\w*|tools|migrations)/")
_MAY_HOLD_SECRETS = re.compile(r"(?i)(?:local_)?(?:settings|secrets?|credentials?)")
_ENTRY_POINTS = ("__init__", "__main__", "main", "cli", "app", "api", "core", "index", "lib", "server")
_OUTLINE = re.compile(
    r"^[ \t]*(?:(?:export|pub|public|async|def|class|function|func|fn|import|from) |(?:test|it|describe)\().*"
    r'|(?<=:\n)[ \t]*r?"""\s*.*(?:\n(?<!"""\n)[ \t]*\w.*){0,2}',
    re.MULTILINE,
)


class ReadFile(BaseModel):
    """`lines` are those that are shown, by number, of `length` in all."""

    path: str
    lines: dict[int, str]
    length: int

    @property
    def is_whole(self) -> bool:
        return len(self.lines) == self.length

    @property
    def size(self) -> int:
        return sum(map(_size_of, self.lines.values()))

    @property
    def excerpt(self) -> Excerpt:
        numbers = range(1, self.length + 1)
        shown = (one for one in numbers if one in self.lines or one - 1 in self.lines or one == 1)
        return Excerpt(path=self.path, text="\n".join(self.lines.get(one, GAP) for one in shown))

    def lines_of(self, quote: str) -> str:
        """Where a quote stands that is known to be in the excerpt."""
        filled = {number: said for number, line in self.lines.items() if (said := comparable(line))}
        ends, wanted = list(accumulate(len(said) + 1 for said in filled.values())), comparable(quote)
        start = " ".join(filled.values()).index(wanted)
        first, last = (list(filled)[bisect_right(ends, at)] for at in (start, start + len(wanted) - 1))
        return str(first) + f"-{last}" * (last > first)


class Reading(BaseModel):
    """`unread` are the code and the tests that nobody is shown."""

    files: list[ReadFile]
    unread: list[str]

    @property
    def size(self) -> int:
        return sum(one.size for one in self.files)

    @property
    def summary(self) -> str:
        in_part = [one.path for one in self.files if not one.is_whole]
        said = f"Read {count(len(self.files), 'file')}: {self.size / KIB:.0f} KiB of at most {MOST_BYTES // KIB}."
        lists = {"Read in part": in_part, "Not read": self.unread}
        return said + "".join(f" {label}: {some(paths)}." for label, paths in lists.items() if paths)


def some(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


def code_among(paths: Sequence[str]) -> list[str]:
    theirs = (one for one in paths if not (_NOT_THEIRS.search(one) or _MANIFEST.fullmatch(one)))
    return list(filter(_CODE.fullmatch, theirs))


def read(project: Path, paths: Sequence[str]) -> Reading:
    code = code_among(paths)
    safe = [one for one in code if not _MAY_HOLD_SECRETS.fullmatch(PurePosixPath(one).stem)]
    readmes = [one for one in paths if re.fullmatch(r"(?i)readme(?:\.\w+)?", one)][:1]
    files = _within(_README, project, readmes)
    files += _within(_MANIFESTS, project, list(filter(_MANIFEST.fullmatch, paths)))
    named = set(re.findall(r"\w+", " ".join(one.excerpt.text for one in files)))

    def rank(path: str) -> tuple[bool, int, bool, bool, int]:
        stem = PurePosixPath(path).stem.removeprefix("test_")
        is_minor = bool(_ASIDE.search(path))
        return is_minor, path.count("/"), stem not in _ENTRY_POINTS, stem not in named, -_size(project / path)

    def room() -> int:
        return MOST_BYTES - sum(one.size for one in files)

    ranked = sorted(safe, key=rank)
    tests = list(filter(is_test_side, ranked))
    kept_for_tests = min(_TESTS, sum(_size(project / one) for one in tests))
    files += _within(room() - kept_for_tests, project, [one for one in ranked if not is_test_side(one)])
    files += _within(room(), project, tests)
    shown = {one.path for one in files}
    return Reading(files=files, unread=[one for one in code if one not in shown and _size(project / one)])


def text_of(file: Path) -> str:
    """Empty for a file that is too large, not text, or not to be had."""
    data = file.read_bytes() if 0 < _size(file) <= LARGEST_FILE else b""
    return "" if b"\0" in data else clean(data.decode(errors="replace"))


def _within(room: int, project: Path, ranked: Sequence[str]) -> list[ReadFile]:
    """As many as can each show something. The small ones go whole, and the large ones share what is left."""
    sizes = {path: size for path in ranked if 0 < (size := _size(project / path)) <= LARGEST_FILE}
    needed = accumulate(min(size, _WORTH_SHOWING) for size in sizes.values())
    chosen = [path for path, so_far in zip(sizes, needed, strict=True) if so_far <= room]
    found: dict[str, ReadFile] = {}
    for done, path in enumerate(sorted(chosen, key=sizes.__getitem__)):
        found[path] = _cut_to(room // (len(chosen) - done), path, text_of(project / path))
        room -= found[path].size
    return [found[path] for path in chosen if any(map(str.strip, found[path].lines.values()))]


def _cut_to(limit: int, path: str, original: str) -> ReadFile:
    """Declarations and the openings of docstrings are kept first, and then the rest from the top."""
    text = redacted(original)
    lines = dict(enumerate(text.removesuffix("\n").split("\n"), 1))
    # Only a private key spans lines, and a file that holds one is left alone.
    if text.count("\n") != original.count("\n"):
        return ReadFile(path=path, lines={}, length=len(lines))
    outline = set(_outline(text)) if _CODE.fullmatch(path) else set[int]()
    wanted = sorted(lines, key=lambda number: number not in outline)
    fitting = bisect_right(list(accumulate(_size_of(lines[one]) for one in wanted)), limit)
    return ReadFile(path=path, lines={one: lines[one] for one in sorted(wanted[:fitting])}, length=len(lines))


def _outline(text: str) -> Iterator[int]:
    ends = [found.start() for found in re.finditer("\n", text)]
    for found in _OUTLINE.finditer(text):
        first = bisect_right(ends, found.start() - 1) + 1
        yield from range(first, first + found[0].count("\n") + 1)


def _size_of(line: str) -> int:
    return len(line.encode()) + 1


def _size(file: Path) -> int:
    return file.stat().st_size if file.is_file() and not file.is_symlink() else 0
