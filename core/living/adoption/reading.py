"""Chooses what the readers are shown: the most telling files first, within a bound, and without secrets."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from pathlib import Path, PurePosixPath

from pydantic import BaseModel

from ....agents.contracts.adoption import GAP
from ....agents.contracts.interview import Excerpt
from ....validators.code.change import is_test_side
from ....validators.secrets import redacted
from ....validators.text import clean, comparable, count, first_few

KIB = 1024
MOST_BYTES = 96 * KIB
LARGEST_FILE = 512 * KIB
_WORTH_SHOWING = 4 * KIB
# Each kind also gets what those before it have left over.
_README_BYTES = 10 * KIB
_MANIFEST_BYTES = 6 * KIB
_TEST_BYTES = 24 * KIB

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
        """One gap mark stands for each run of lines that is left out."""
        shown: list[str] = []
        for is_shown, numbers in groupby(range(1, self.length + 1), self.lines.__contains__):
            shown += (self.lines[number] for number in numbers) if is_shown else [GAP]
        return Excerpt(path=self.path, text="\n".join(shown))

    def lines_of(self, quote: str) -> str:
        """Where a quote stands that is known to be in the excerpt, as in `12` or `12-14`."""
        numbers = [number for number, line in self.lines.items() if comparable(line)]
        lines = [comparable(self.lines[number]) for number in numbers]
        line_ends = list(accumulate(len(line) + 1 for line in lines))
        start = " ".join(lines).index(comparable(quote))
        end = start + len(comparable(quote)) - 1
        first, last = numbers[bisect_right(line_ends, start)], numbers[bisect_right(line_ends, end)]
        return f"{first}-{last}" if last > first else str(first)


class Reading(BaseModel):
    """`unread` are the code and the tests that nobody is shown."""

    files: list[ReadFile]
    unread: list[str]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def summary(self) -> str:
        in_part = [file.path for file in self.files if not file.is_whole]
        total = f"Read {count(len(self.files), 'file')}: {self.size / KIB:.0f} KiB of at most {MOST_BYTES // KIB}."
        lists = {"Read in part": in_part, "Not read": self.unread}
        return total + "".join(f" {label}: {first_few(paths, 5)}." for label, paths in lists.items() if paths)


def code_among(paths: Sequence[str]) -> list[str]:
    theirs = (path for path in paths if not (_NOT_THEIRS.search(path) or _MANIFEST.fullmatch(path)))
    return list(filter(_CODE.fullmatch, theirs))


def read(project: Path, paths: Sequence[str]) -> Reading:
    code = code_among(paths)
    safe = [path for path in code if not _MAY_HOLD_SECRETS.fullmatch(PurePosixPath(path).stem)]
    readmes = [path for path in paths if re.fullmatch(r"(?i)readme(?:\.\w+)?", path)][:1]
    files = _within(_README_BYTES, project, readmes)
    files += _within(_MANIFEST_BYTES, project, list(filter(_MANIFEST.fullmatch, paths)))
    named = set(re.findall(r"\w+", " ".join(file.excerpt.text for file in files)))

    def rank(path: str) -> tuple[bool, int, bool, bool, int]:
        """Main code first, then shallow, then entry points, then what the README names, then large."""
        stem = PurePosixPath(path).stem.removeprefix("test_")
        is_minor = bool(_ASIDE.search(path))
        return is_minor, path.count("/"), stem not in _ENTRY_POINTS, stem not in named, -_size(project / path)

    def room() -> int:
        return MOST_BYTES - sum(file.size for file in files)

    ranked = sorted(safe, key=rank)
    tests = list(filter(is_test_side, ranked))
    kept_for_tests = min(_TEST_BYTES, sum(_size(project / path) for path in tests))
    files += _within(room() - kept_for_tests, project, [path for path in ranked if not is_test_side(path)])
    files += _within(room(), project, tests)
    shown = {file.path for file in files}
    return Reading(files=files, unread=[path for path in code if path not in shown and _size(project / path)])


def text_of(file: Path) -> str:
    """Empty for a file that is too large, not text, or not to be had."""
    data = file.read_bytes() if 0 < _size(file) <= LARGEST_FILE else b""
    return "" if b"\0" in data else clean(data.decode(errors="replace"))


def _within(room: int, project: Path, ranked: Sequence[str]) -> list[ReadFile]:
    """As many as can each show something. The small ones go whole, and the large ones share what is left."""
    sizes = {path: _size(project / path) for path in ranked}
    sizes = {path: size for path, size in sizes.items() if 0 < size <= LARGEST_FILE}
    needed = accumulate(min(size, _WORTH_SHOWING) for size in sizes.values())
    chosen = [path for path, so_far in zip(sizes, needed, strict=True) if so_far <= room]
    files: dict[str, ReadFile] = {}
    for done, path in enumerate(sorted(chosen, key=sizes.__getitem__)):
        files[path] = _cut_to(room // (len(chosen) - done), path, text_of(project / path))
        room -= files[path].size
    return [files[path] for path in chosen if any(map(str.strip, files[path].lines.values()))]


def _cut_to(limit: int, path: str, original: str) -> ReadFile:
    """Declarations and the openings of docstrings are kept first, and then the rest from the top."""
    text = redacted(original)
    lines = dict(enumerate(text.removesuffix("\n").split("\n"), 1))
    # Only a private key spans lines, and a file that holds one is left alone.
    if text.count("\n") != original.count("\n"):
        return ReadFile(path=path, lines={}, length=len(lines))
    outline = set(_outline(text)) if _CODE.fullmatch(path) else set[int]()
    wanted = sorted(lines, key=lambda number: number not in outline)
    fitting = bisect_right(list(accumulate(_size_of(lines[number]) for number in wanted)), limit)
    return ReadFile(
        path=path, lines={number: lines[number] for number in sorted(wanted[:fitting])}, length=len(lines)
    )


def _outline(text: str) -> Iterator[int]:
    ends = [match.start() for match in re.finditer("\n", text)]
    for match in _OUTLINE.finditer(text):
        first = bisect_right(ends, match.start() - 1) + 1
        yield from range(first, first + match[0].count("\n") + 1)


def _size_of(line: str) -> int:
    return len(line.encode()) + 1


def _size(file: Path) -> int:
    return file.stat().st_size if file.is_file() and not file.is_symlink() else 0
