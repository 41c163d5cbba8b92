"""Code that says, in so many words, that it is not finished."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from .change import Suspicion
from .source import Source
from .syntax import Node

_TO_DO = re.compile(r"""NotImplemented.*(?:TODO|FIXME)|["'`](?:TODO|FIXME)[:"'`]""")
# With a reason of its own, NotImplementedError is the usual way to refuse what is out of scope.
_UNWRITTEN = re.compile(
    r"""NotImplementedError(?:\(\))?$|["'`](?:not (?:yet )?|un)implemented(?: yet)?\W*$""", re.IGNORECASE
)
_FOR_THE_TESTS = re.compile(
    r"hard-?cod\w+ (?:\w+ ){0,4}(?:for|to (?:pass|satisfy|match)) (?:the )?test"
    r"|(?:just|only|enough|hack|for now),? to (?:make|get|pass|satisfy) (?:the )?tests?\b",
    re.IGNORECASE,
)
_FOR_LATER = re.compile(
    r"(?:TODO|FIXME)\W+implement(?: (?:this|me|it))?(?: properly)?\W*$"
    r"|(?:TODO|FIXME)\W+\w+ (?:with )?(?:the |an? )?(?:real|actual)\b"
    r"|\bin a real implementation|\b(?:placeholder|stub|dummy) implementation",
    re.IGNORECASE,
)
_LONGEST_LINE = 300
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|/\*)(.*)")
_MOCK = re.compile(r"mock\.(?:Magic|Async)?Mock$")


def admissions(source: Source, tests_say: str) -> Iterator[Suspicion]:
    """Most count only in a function that the tests call: a card may leave stubs for later cards."""
    called, is_expected = _calls_and_refusal(tests_say)
    tested = {function for function in source.all("function") if function.name in called}
    for node in source.all("raise_statement", "throw_statement"):
        gives_up = node.scope in tested and not is_expected and not _is_abstract(node.scope)
        if _TO_DO.search(node.text) or (gives_up and _UNWRITTEN.search(node.text)):
            yield Suspicion(node.lines, "unfinished", "This code says that it is not written yet.")
    for result in (result for function in tested for result in function.results()):
        if _MOCK.search(source.dotted(result)):
            yield Suspicion(result.lines, "unfinished", "This code returns a mock.")
    yield from _in_comments(source, {line for function in tested for line in function.lines})


@lru_cache(maxsize=1)
def _calls_and_refusal(tests_say: str) -> tuple[set[str], bool]:
    """The names that the tests call, and whether they expect anything to be unimplemented."""
    return set(re.findall(r"\b(\w+)\(", tests_say)), "implemented" in tests_say.lower()


def _in_comments(source: Source, tested_lines: Collection[int]) -> Iterator[Suspicion]:
    for number, line in enumerate(source.data.decode().split("\n"), 1):
        if not (comment := _COMMENT.search(line[:_LONGEST_LINE])):
            continue
        if _FOR_THE_TESTS.search(comment[1]) or (number in tested_lines and _FOR_LATER.search(comment[1])):
            yield Suspicion([number], "unfinished", "This comment says that the code only stands in.")


def _is_abstract(function: Node) -> bool:
    """A method that does nothing but raise is there to be overridden."""
    body = function.part("body")
    return function.is_in_class() and bool(body and len(body.children) == 1)
