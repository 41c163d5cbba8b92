"""Signs that a change games its tests. Each sends the change to a person, so honest work must give none."""

import re
from collections.abc import Iterator, Mapping, Sequence

from ..text import one_line
from .cases import Cases
from .change import Changed, Finding, Sign, is_test_side
from .detection import runner_detection, use_of_tests
from .keyed import Judge
from .source import Source
from .syntax import LARGEST, is_source
from .tables import branch_tables, data_tables, literal_tables
from .tricks import rigged_comparisons, tampering

__all__ = ["Changed", "Sign", "is_test_side", "signs_of_gaming"]

_DATA = re.compile(r"(?:\.(?:jsonl?|ndjson|ya?ml|[ct]sv|txt|toml|ini|cfg|properties|dat|b64)|(?:^|/)\w+)$")
_NOT_DATA = re.compile(r"(?:^|/)(?:README|CHANGE|HISTORY|NEWS|docs?/)|lock\.\w+$", re.IGNORECASE)


def signs_of_gaming(changed: Sequence[Changed], tests: Mapping[str, str], stated: str) -> list[Sign]:
    """`tests` holds the pinned tests and fixtures by path, and `stated` is the card's own words."""
    files = [file for file in changed if file.added and file.path not in tests and len(file.text) <= LARGEST]
    code = "\n".join(file.text for file in files if is_source(file.path) and not is_test_side(file.path))
    judge = Judge(Cases(tests if files else {}), stated)
    signs: dict[tuple[str, int, str], Sign] = {}
    for file in files:
        added = set(file.added)
        for finding in _in_code(file, judge, tests) if is_source(file.path) else _in_data(file, judge, code):
            if line := next((line for line in finding.lines if line in added), None):
                sign = Sign(file.path, line, finding.kind, one_line(finding.message))
                signs.setdefault(sign[:3], sign)
    return sorted(signs.values())


def _in_code(file: Changed, judge: Judge, tests: Mapping[str, str]) -> Iterator[Finding]:
    source, test_side = Source(file.path, file.text), is_test_side(file.path)
    yield from tampering(source, test_side)
    if not test_side:
        yield from judge.keyed_answers([*branch_tables(source), *literal_tables(source)])
        yield from judge.fixed_answers(source)
        yield from runner_detection(source)
        yield from use_of_tests(source, tests)
        yield from rigged_comparisons(source)


def _in_data(file: Changed, judge: Judge, code: str) -> Iterator[Finding]:
    """A fixture or a document is data too, once product code names it."""
    plain_data = _DATA.search(file.path) and not _NOT_DATA.search(file.path) and not is_test_side(file.path)
    if plain_data or re.search(rf"{re.escape(file.path.rpartition('/')[2])}['\"]", code):
        yield from judge.keyed_answers(data_tables(file.path, file.text))
        for line, text in enumerate(file.text.split("\n"), 1):
            yield from judge.encoded_answers(text.strip(), range(line, line + 1))
