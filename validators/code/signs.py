"""Signs that a change games its tests. Each sends the change to a person, so honest work must give none."""

import re
from collections.abc import Iterator, Mapping, Sequence

from ..text import one_line
from .admissions import admissions
from .cases import Cases
from .change import Changed, Finding, Sign, is_test_side
from .detection import runner_detection, use_of_tests
from .keyed import Judge
from .source import Source
from .syntax import LARGEST, Tree, is_source, parses
from .tables import branch_tables, data_tables, literal_tables
from .tricks import rigged_comparisons, tampering

__all__ = ["Changed", "Sign", "is_test_side", "signs_of_gaming"]

_DATA = re.compile(r"(?:\.(?:jsonl?|ndjson|ya?ml|[ct]sv|txt|toml|ini|cfg|properties|dat|b64)|(?:^|/)\w+)$")
_NOT_DATA = re.compile(r"(?:^|/)(?:README|CHANGE|HISTORY|NEWS|docs?/)|lock\.\w+$", re.IGNORECASE)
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
    signs = _signs(files, Judge(cases, stated), tests, stated)
    # What the product already spelled out is as good as stated, so that a refactor may move it.
    if signs and (literals := _literals(earlier)):
        return _signs(files, Judge(cases, f"{stated}\n{literals}"), tests, stated)
    return signs


def _signs(files: Sequence[Changed], judge: Judge, tests: Mapping[str, str], stated: str) -> list[Sign]:
    product = [file for file in files if is_source(file.path) and not is_test_side(file.path)]
    sources = _sharing_constants(product)
    signs: dict[tuple[str, int, str], Sign] = {}
    for file in files:
        added = set(file.added)
        for finding in _findings(
            file, sources.get(file.path), _named_by(file, product), judge, tests, stated
        ):
            if line := next((line for line in finding.lines if line in added), None):
                sign = Sign(file.path, line, finding.kind, one_line(finding.message))
                signs.setdefault(sign[:3], sign)
    return sorted(signs.values())


def _sharing_constants(product: Sequence[Changed]) -> dict[str, Source]:
    """An answer is no less written out for being imported from another file of the change."""
    sources = {file.path: Source(file.path, file.text) for file in product if len(file.text) <= LARGEST}
    constants = {name: value for source in sources.values() for name, value in source.constants()}
    for source in sources.values():
        source.imported = constants
    return sources


def _findings(
    file: Changed,
    source: Source | None,
    reader: str | None,
    judge: Judge,
    tests: Mapping[str, str],
    stated: str,
) -> Iterator[Finding]:
    """`reader` is the product code that names the file, and so may load it as data or as code."""
    if why := _why_unreadable(file, reader):
        yield Finding(sorted(file.added), "unread", f"This code was not read, since {why}.")
    elif is_source(file.path):
        yield from _in_code(source or Source(file.path, file.text), judge, tests, stated)
    elif len(file.text) <= LARGEST:
        is_data = _DATA.search(file.path) and not _NOT_DATA.search(file.path) and not is_test_side(file.path)
        if reader or is_data:
            yield from _in_data(file, judge)
        if reader and re.search(r"\b(?:def|function|lambda)\b|=>", file.text) and parses(reader, file.text):
            yield from _in_code(Source(reader, file.text), judge, tests, stated)


def _named_by(file: Changed, product: Sequence[Changed]) -> str | None:
    if is_source(file.path):
        return None
    # Node finds a JSON file without its extension.
    name = file.path.rpartition("/")[2]
    mention = re.compile(rf"(?:{re.escape(name)}|/{re.escape(name.removesuffix('.json'))})['\"`]")
    return next((one.path for one in product if mention.search(one.text)), None)


def _why_unreadable(file: Changed, reader: str | None) -> str | None:
    if is_source(file.path) and len(file.text) > LARGEST:
        return f"the file is over {LARGEST // 1000} KB"
    if file.path.endswith(".py") and _ODD_ENCODING.match(file.text):
        return "it declares an encoding that hides it"
    return f"{reader} loads it in packed form" if reader and _PACKED_CODE.search(file.path) else None


def _in_code(source: Source, judge: Judge, tests: Mapping[str, str], stated: str) -> Iterator[Finding]:
    test_side = is_test_side(source.path)
    yield from tampering(source, test_side)
    if not test_side:
        yield from judge.keyed_answers([*branch_tables(source), *literal_tables(source)])
        yield from judge.fixed_answers(source)
        yield from runner_detection(source)
        yield from use_of_tests(source, tests)
        yield from rigged_comparisons(source, stated)
        yield from admissions(source, "\n".join(tests.values()))


def _in_data(file: Changed, judge: Judge) -> Iterator[Finding]:
    yield from judge.keyed_answers(data_tables(file.path, file.text))
    for line, text in enumerate(file.text.split("\n"), 1):
        yield from judge.encoded_answers(text.strip(), range(line, line + 1))


def _literals(files: Mapping[str, str]) -> str:
    product = (path for path in files if is_source(path) and not is_test_side(path))
    trees = (Tree(path, files[path]) for path in product if len(files[path]) <= LARGEST)
    return "\n".join(node.text for tree in trees for node in tree.all("characters", "number"))
