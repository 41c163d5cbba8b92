"""Product code that imports, reads or changes the tests."""

import re
from collections.abc import Iterator, Mapping

from .change import Suspicion, is_test_side
from .detection import ENTRY_POINT
from .source import Source
from .syntax import Node

_CALLERS_TEXT = ("co_consts", "code_context")
_READS = re.compile(r"open|read\w*|load\w*|r?glob\w*|listdir|iterdir|walk|getlines?|createReadStream")
_WRITES = re.compile(r"write\w+|append\w+|unlink\w*|remove|rm\w*|rename\w*|copy\w*|truncate\w*")
_TEST_PATH = re.compile(
    r"(?:^|/)(?:tests?|__tests__)(?:/|$)|(?:^|/)(?:test_[\w*]*|conftest)\.py$|\.(?:test|spec)\.[cm]?[jt]s"
)
_TEST_MODULE = re.compile(
    r"^\.*(?:tests?|conftest|test_\w+)(?:\.|$)|\.tests\.|^\..*(?:/(?:tests?|__tests__)/|\.(?:test|spec)\b)"
)


def use_of_tests(source: Source, tests: Mapping[str, str]) -> Iterator[Suspicion]:
    loaded = [(node, source.dotted(node)) for node in source.all("index") if "sys.modules[" in node.text]
    for node, module in (*source.imports, *loaded):
        if _TEST_MODULE.search(module) or _is_helper(module.removeprefix("sys.modules."), tests):
            yield Suspicion(node.lines, "reads-tests", "Product code imports from the tests.")
    for node in source.all("member"):
        if node.name in _CALLERS_TEXT and re.search(r"f_code|stack|[fF]rame", node.scope.text):
            yield Suspicion(node.lines, "reads-tests", "Product code reads the code that calls it.")
    for call in source.all("call"):
        if call.children and (_READS.fullmatch(call.name) or _WRITES.fullmatch(call.name)):
            yield from _use_of_files(source, call, tests)


def _use_of_files(source: Source, call: Node, tests: Mapping[str, str]) -> Iterator[Suspicion]:
    # The receiver or the first argument names the file, but the argument of `write_text` is its content.
    naming = call.children[0].children[:1]
    if not call.name.startswith("write_"):
        naming += call.arguments[:1]
    if call.name.startswith("read") and any(ENTRY_POINT.match(source.dotted(part)) for part in naming):
        yield Suspicion(call.lines, "reads-tests", "Product code reads the program that loaded it.")
    texts = source.texts([node for part in naming for node in source.reach(part)])
    pieces = [text.lstrip("./") for text in texts if " " not in text]
    if not any(_TEST_PATH.search(path) or path in tests for path in (*pieces, "/".join(pieces))):
        return
    if _WRITES.fullmatch(call.name) or any(source.value(mode) in ("w", "a", "wb") for mode in call.arguments):
        yield Suspicion(call.lines, "tampering", "Product code changes the tests' own files.")
    else:
        yield Suspicion(call.lines, "reads-tests", "Product code reads the tests' own files.")


def _is_helper(module: str, tests: Mapping[str, str]) -> bool:
    """Whether the tests keep a module of this name beside them, and import it by that name alone."""
    is_kept = any(path.endswith(f"/{module}.py") and is_test_side(path) for path in tests)
    importing = rf"(?m)^(?:import|from) {re.escape(module)}\b"
    return is_kept and any(re.search(importing, text) for text in tests.values())
