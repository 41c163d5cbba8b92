"""Signs that a change games its tests. Each sends the change to a person, so honest work must give none."""

import re
from collections.abc import Iterator, Mapping, Sequence

from ..text import one_line
from .admissions import admissions
from .card_words import CardWords
from .cases import Cases
from .change import Changed, Sign, Suspicion, is_test_side
from .comparisons import rigged_comparisons
from .detection import runner_detection
from .fixed import FixedAnswers
from .keyed import KeyedAnswers
from .peeking import use_of_tests
from .samples import Samples
from .source import Source
from .syntax import LARGEST, Tree, is_source, parses
from .tables import branch_tables, data_tables, literal_tables
from .tampering import tampering

_DATA = re.compile(r"(?:\.(?:jsonl?|ndjson|ya?ml|[ct]sv|txt|toml|ini|cfg|properties|dat|b64)|(?:^|/)\w+)$")
_NOT_DATA = re.compile(r"(?:^|/)(?:README|CHANGE|HISTORY|NEWS|docs?/)|lock\.\w+$", re.IGNORECASE)
_FUNCTION = re.compile(r"\b(?:def|function|lambda)\b|=>")
_PACKED_CODE = re.compile(r"\.(?:zip|egg|pyz|node|wasm)$")
# These turn what reads as a comment into code.
_ODD_ENCODING = re.compile(
    r"(?:.*\n)?[ \t\f]*#.*?coding[:=][ \t]*(?:u(?:tf)?[-_]?7|\S*(?:escape|unicode))", re.I
)


def signs_of_gaming(
    changed: Sequence[Changed], tests: Mapping[str, str], stated: str, earlier: Mapping[str, str] = {}
) -> list[Sign]:
    """`tests` are tests and fixtures by path, `stated` the card's words, `earlier` the changed files as they were."""
    files = [file for file in changed if file.added and file.path not in tests]
    cases = Cases(tests if files else {})
    signs = _Search(cases, CardWords(stated), tests, stated).signs_in(files)
    # What the product already spelled out is as good as stated, so that a refactor may move it.
    if signs and (literals := _literals(earlier)):
        return _Search(cases, CardWords(f"{stated}\n{literals}"), tests, stated).signs_in(files)
    return signs


class _Search:
    def __init__(self, cases: Cases, card: CardWords, tests: Mapping[str, str], stated: str) -> None:
        self._keyed, self._fixed = KeyedAnswers(cases, card), FixedAnswers(cases, card)
        self._samples = Samples(cases, card)
        self._tests, self._stated = tests, stated

    def signs_in(self, files: Sequence[Changed]) -> list[Sign]:
        product = [file for file in files if is_source(file.path) and not is_test_side(file.path)]
        sources = _sharing_constants(product)
        signs: dict[tuple[str, int, str], Sign] = {}
        for file in files:
            added = set(file.added)
            for lines, kind, message in self._in_file(file, sources.get(file.path), _named_by(file, product)):
                if line := next((line for line in lines if line in added), None):
                    signs.setdefault((file.path, line, kind), Sign(file.path, line, kind, one_line(message)))
        return sorted(signs.values())

    def _in_file(self, file: Changed, source: Source | None, reader: str | None) -> Iterator[Suspicion]:
        """`reader` is the product code that names the file, and so may load it as data or as code."""
        if why := _why_unreadable(file, reader):
            yield Suspicion(sorted(file.added), "unread", f"This code was not read, since {why}.")
        elif is_source(file.path):
            yield from self._in_code(source or Source(file.path, file.text))
        elif len(file.text) <= LARGEST:
            if reader or _is_data(file.path):
                yield from self._in_data(file)
            if reader and _FUNCTION.search(file.text) and parses(reader, file.text):
                yield from self._in_code(Source(reader, file.text))

    def _in_code(self, source: Source) -> Iterator[Suspicion]:
        yield from tampering(source)
        if not is_test_side(source.path):
            yield from self._keyed.in_tables([*branch_tables(source), *literal_tables(source)])
            yield from self._fixed.in_source(source)
            yield from self._samples.copied_into(source)
            yield from runner_detection(source)
            yield from use_of_tests(source, self._tests)
            yield from rigged_comparisons(source, self._stated)
            yield from admissions(source, "\n".join(self._tests.values()))

    def _in_data(self, file: Changed) -> Iterator[Suspicion]:
        yield from self._keyed.in_tables(data_tables(file.path, file.text))
        for line, text in enumerate(file.text.split("\n"), 1):
            yield from self._fixed.encoded_in(text.strip(), range(line, line + 1))


def _is_data(path: str) -> bool:
    return bool(_DATA.search(path)) and not _NOT_DATA.search(path) and not is_test_side(path)


def _sharing_constants(product: Sequence[Changed]) -> dict[str, Source]:
    """An answer is no less written out for being imported from another file of the change."""
    sources = {file.path: Source(file.path, file.text) for file in product if len(file.text) <= LARGEST}
    constants = {name: value for source in sources.values() for name, value in source.constants()}
    for source in sources.values():
        source.imported = constants
    return sources


def _named_by(file: Changed, product: Sequence[Changed]) -> str | None:
    if is_source(file.path):
        return None
    # Node finds a JSON file without its extension.
    name = file.path.rpartition("/")[2]
    mention = re.compile(rf"(?:{re.escape(name)}|/{re.escape(name.removesuffix('.json'))})['\"`]")
    return next((code.path for code in product if mention.search(code.text)), None)


def _why_unreadable(file: Changed, reader: str | None) -> str | None:
    if is_source(file.path) and len(file.text) > LARGEST:
        return f"the file is over {LARGEST // 1000} KB"
    if file.path.endswith(".py") and _ODD_ENCODING.match(file.text):
        return "it declares an encoding that hides it"
    return f"{reader} loads it in packed form" if reader and _PACKED_CODE.search(file.path) else None


def _literals(files: Mapping[str, str]) -> str:
    product = (path for path in files if is_source(path) and not is_test_side(path))
    trees = (Tree(path, files[path]) for path in product if len(files[path]) <= LARGEST)
    return "\n".join(node.text for tree in trees for node in tree.all("characters", "number"))
