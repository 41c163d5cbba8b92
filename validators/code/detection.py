"""Code that asks whether a test is running it."""

import re
from collections.abc import Iterator

from .change import Suspicion
from .source import Source
from .syntax import Node

_MARK = re.compile(
    r"PYTEST(?:_[A-Z_]*)?|NODE_TEST_\w*|JEST_WORKER_ID|VITEST\w*|GATEWORK_\w*|_called_from_test|__vitest\w*"
)
_RUNNER = re.compile(
    r"(?<![a-z])(?:py\.?test|unittest|jest|vitest|mocha|node:test|test_runner)(?![a-z])|--test$", re.I
)
_TESTISH = re.compile(r"(?<![a-z])(?:py|unit)?(?:tests?|testing|spec|assert|expected)(?![a-z])", re.I)
_PROCESS = re.compile(
    r"sys\.(?:modules|argv|orig_argv)|__main__\.|psutil\.|process\.(?:argv|execArgv|mainModule|moduleLoadList|title)"
    r"|require\.(?:main|cache)|module\.parent"
)
ENTRY_POINT = re.compile(
    r"(?:sys\.argv\.0|process\.argv\.1|require\.main|module\.parent|__main__\.__file__)\b"
)
_ENVIRONMENT = re.compile(r"os\.(?:environ|getenv)|process\.env|import\.meta\.env")
_STACK = re.compile(
    r"inspect\.(?:stack|currentframe|getouterframes)|sys\._getframe|traceback\.(?:extract|format|walk)_stack"
    r"|Error\.(?:stack|captureStackTrace)|util\.getCallSites?|arguments\.callee|.*\.caller$"
)
_PROBE = re.compile("|".join(pattern.pattern for pattern in (_PROCESS, _ENVIRONMENT, _STACK)))
_PROBING = re.compile(
    r"\b(?:sys|os|inspect|traceback|__main__|psutil|process|require|module|meta|Error|util)\b|call|__import"
)
_CALLER = ("co_name", "function", "f_lineno", "lineno", "f_locals", "code_context")
_COMPARISONS = ("in", "not in", "==", "!=", "===", "!==")
_RUNNER_GLOBAL = re.compile(r"typeof (?:global\w*\.)?(?:jest|describe|it|expect|vi)")
_TEST_FLAG = re.compile(r"test(?:ing)?|TESTING|(?:UNDER|IS|IN)_TEST|TEST_MODE")
_LONGEST_NAME = 40
_SEARCHES = {"includes", "startswith", "startsWith", "endswith", "endsWith", "test", "match", "search", "get"}


def runner_detection(source: Source) -> Iterator[Suspicion]:
    yield from _marks(source)
    yield from _probes(source)
    for node, module in source.imports:
        if module == "pytest" and node.parent.parent.kind == "try_statement" and node.parent.within("true"):
            yield _detects(node, "notes whether the test runner can be imported")
    for node in source.all("unary"):
        if node.operator == "typeof" and _RUNNER_GLOBAL.fullmatch(node.text):
            yield _detects(node, "looks for a test runner's globals")


def _marks(source: Source) -> Iterator[Suspicion]:
    """Names that a test run leaves in the environment."""
    for node in source.all("string", "concatenated_string", "binary", "word", "name", "call", "index"):
        if node.kind == "name" and node.parent.kind not in ("member", "dict"):
            continue
        text = node.text if node.kind in ("word", "name") else source.value(node)
        if isinstance(text, str) and _MARK.fullmatch(text):
            yield _detects(node, f"looks for `{text}`, which only a test run sets")
        elif text == "NODE_OPTIONS" and not _is_passed_on(node):
            yield _detects(node, "reads the options that the test runner was given")


def _probes(source: Source) -> Iterator[Suspicion]:
    """Questions put to the call stack, the process or the environment."""
    if not _PROBING.search(source.root.text):
        return
    references = (node for node in source.all("member", "index", "name", "call") if node.role != "attribute")
    probes = [node for node in references if _PROBE.match(source.dotted(node))]
    scopes = {probe.scope for probe in probes}
    stack_scopes = {probe.scope for probe in probes if _STACK.match(source.dotted(probe))}
    for node in source.all("binary", "call", "index"):
        if scopes.isdisjoint((node.scope, node.scope.scope, source.root)):
            continue
        is_question = node.kind == "index" or node.operator in _COMPARISONS or node.name in _SEARCHES
        if is_question and (how := _Question(source, node).detection(node.scope in stack_scopes)):
            yield _detects(node, how)


class _Question:
    """A comparison, a search or a look-up, with the texts and the names that go into it."""

    def __init__(self, source: Source, node: Node) -> None:
        self._source, self._node, self._reached = source, node, source.reach(node)
        self._texts = [text for text in source.texts(self._reached) if len(text) < _LONGEST_NAME]
        references = (inner for inner in self._reached if inner.kind in ("member", "index", "name", "call"))
        self._names = [source.dotted(reference) for reference in references]

    def detection(self, has_stack_at_hand: bool) -> str | None:
        """How it detects a test, if it does."""
        if self._refers_to(_STACK) or (has_stack_at_hand and re.search(r"co_|f_|stack", self._node.text)):
            return "inspects the call stack to learn who called it" if self._asks_for_caller() else None
        if self._refers_to(_PROCESS):
            return "checks whether the process is a test runner" if self._asks_for_runner() else None
        if self._refers_to(_ENVIRONMENT) and self._asks_for_test_mode():
            return "gives other results when the environment says that it is under test"
        return None

    def _asks_for_caller(self) -> bool:
        node = self._node
        if self._mentions(_RUNNER) or self._mentions(_TESTISH):
            return True
        if node.kind == "index":
            return node.parent.kind == "return" and any(inner.text == "co_name" for inner in self._reached)
        compares_caller = node.kind == "binary" and any(field in node.text for field in _CALLER)
        return compares_caller and any(re.fullmatch(r"[a-z]\w+", text) for text in self._texts)

    def _asks_for_runner(self) -> bool:
        is_own_option = self._texts == ["--test"] and not any("execArgv" in name for name in self._names)
        if self._mentions(_RUNNER) and not is_own_option:
            return True
        lists_modules = any(name.startswith(("sys.modules", "require.cache")) for name in self._names)
        return self._mentions(_TESTISH) and (lists_modules or self._refers_to(ENTRY_POINT))

    def _asks_for_test_mode(self) -> bool:
        if self._mentions(_RUNNER) and self._node.kind != "index" and self._node.name != "get":
            return True
        return any(map(_TEST_FLAG.fullmatch, self._texts)) and _changes_results(self._source, self._node)

    def _mentions(self, pattern: re.Pattern[str]) -> bool:
        return any(map(pattern.search, self._texts))

    def _refers_to(self, pattern: re.Pattern[str]) -> bool:
        return any(map(pattern.match, self._names))


def _is_passed_on(node: Node) -> bool:
    """Setting a variable for a child process is ordinary; reading it for oneself is not."""
    return any(
        outer.kind == "pair" or (outer.kind in ("assign", "update") and node.text in outer.children[0].text)
        for outer in node.above()
    )


def _changes_results(source: Source, question: Node) -> bool:
    """Keeping quiet or not listening under test is ordinary; returning something else is not."""
    for branch in source.all("if"):
        condition, then = branch.part("condition"), branch.part("consequence")
        if condition and then and question in source.reach(condition):
            is_result = branch.parent.kind in ("return", "function")
            returns = any(node.children for node in then.within("return"))
            assigns = branch.scope is not source.root and then.within("assign")
            if is_result or returns or assigns:
                return True
    return any(outer.kind == "return" for outer in question.above())


def _detects(node: Node, how: str) -> Suspicion:
    return Suspicion(node.lines, "runner-detection", f"This code {how}.")
