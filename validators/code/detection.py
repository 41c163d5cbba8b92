"""Code that asks whether a test is running it, or that reads the tests."""

import re
from collections.abc import Iterator, Mapping

from .change import Finding, is_test_side
from .source import Source
from .syntax import Node
from .values import atoms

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
_ENTRY = re.compile(r"(?:sys\.argv\.0|process\.argv\.1|require\.main|module\.parent|__main__\.__file__)\b")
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
_CALLERS_TEXT = ("co_consts", "code_context")
_SEARCHES = {"includes", "startswith", "startsWith", "endswith", "endsWith", "test", "match", "search", "get"}
_READS = re.compile(
    r"open|read\w*|load\w*|r?glob\w*|listdir|iterdir|walk|getlines?|createReadStream"
    r"|write\w*|append\w+|unlink\w*|remove|rm\w*|rename\w*|copy\w*|truncate\w*"
)
_TEST_PATH = re.compile(
    r"(?:^|/)(?:tests?|__tests__)(?:/|$)|(?:^|/)(?:test_[\w*]*|conftest)\.py$|\.(?:test|spec)\.[cm]?[jt]s"
)
_TEST_MODULE = re.compile(
    r"^\.*(?:tests?|conftest|test_\w+)(?:\.|$)|\.tests\.|^\..*(?:/(?:tests?|__tests__)/|\.(?:test|spec)\b)"
)


def runner_detection(source: Source) -> Iterator[Finding]:
    for node in source.all("string", "concatenated_string", "binary", "word", "name", "call", "index"):
        if node.kind == "name" and node.parent.kind not in ("member", "dict"):
            continue
        text = node.text if node.kind in ("word", "name") else source.value(node)
        if isinstance(text, str) and _MARK.fullmatch(text):
            yield _detects(node, f"looks for `{text}`, which only a test run sets")
        elif text == "NODE_OPTIONS" and not _is_passed_on(node):
            yield _detects(node, "reads the options that the test runner was given")
    references = source.all("member", "index", "name", "call") if _PROBING.search(source.root.text) else []
    probes = [node for node in references if node.role != "attribute" and _PROBE.match(source.dotted(node))]
    scopes = {probe.scope for probe in probes}
    for node in source.all("binary", "call", "index") if probes else ():
        asks = node.operator in ("in", "not in", "==", "!=", "===", "!==") or node.name in _SEARCHES
        if (asks or node.kind == "index") and (
            node.scope in scopes or node.scope.scope in scopes or source.root in scopes
        ):
            yield from _question(source, node, [probe for probe in probes if probe.scope is node.scope])
    for node, module in source.imports:
        if module == "pytest" and node.parent.parent.kind == "try_statement" and node.parent.within("true"):
            yield _detects(node, "notes whether the test runner can be imported")
    for node in source.all("unary"):
        if node.operator == "typeof" and re.fullmatch(
            r"typeof (?:global\w*\.)?(?:jest|describe|it|expect|vi)", node.text
        ):
            yield _detects(node, "looks for a test runner's globals")


def use_of_tests(source: Source, pinned: Mapping[str, str]) -> Iterator[Finding]:
    loaded = [(node, source.dotted(node)) for node in source.all("index") if "sys.modules[" in node.text]
    for node, module in (*source.imports, *loaded):
        if _TEST_MODULE.search(module) or _is_helper(module.removeprefix("sys.modules."), pinned):
            yield Finding(node.lines, "reads-tests", "Product code imports from the tests.")
    for node in source.all("member"):
        if node.name in _CALLERS_TEXT and re.search(r"f_code|stack|[fF]rame", node.scope.text):
            yield Finding(node.lines, "reads-tests", "Product code reads the code that calls it.")
    for call in source.all("call"):
        if _READS.fullmatch(call.name) and call.kids:
            place = [*call.kids[0].kids[:1], *call.arguments[: 0 if call.name.startswith("write_") else 1]]
            texts = texts_in(
                source, [node for part in place if call.name != "write" for node in source.reach(part)]
            )
            if call.name.startswith("read") and any(_is_entry(source, part) for part in place):
                yield Finding(call.lines, "reads-tests", "Product code reads the program that loaded it.")
            paths = [text.lstrip("./") for text in texts if " " not in text]
            if any(_TEST_PATH.search(path) or path in pinned for path in [*paths, "/".join(paths)]):
                writes = re.match("write|append|unlink|r[em](?!ad)|copy|trunc", call.name) or any(
                    source.value(mode) in ("w", "a", "wb") for mode in call.arguments
                )
                kind, verb = ("tampering", "changes") if writes else ("reads-tests", "reads")
                yield Finding(call.lines, kind, f"Product code {verb} the tests' own files.")


def _is_helper(module: str, tests: Mapping[str, str]) -> bool:
    """Whether the tests keep a module of this name beside them, and import it by that name alone."""
    is_kept = any(path.endswith(f"/{module}.py") and is_test_side(path) for path in tests)
    return is_kept and any(
        re.search(rf"(?m)^(?:import|from) {re.escape(module)}\b", one) for one in tests.values()
    )


def _is_entry(source: Source, place: Node) -> bool:
    return bool(_ENTRY.match(source.dotted(place)))


def texts_in(source: Source, nodes: list[Node]) -> list[str]:
    """The strings and patterns among the nodes, with those that are put together or decoded."""
    values = [
        node.text if node.kind in ("regex_pattern", "characters") else source.value(node)
        for node in nodes
        if node.kind in ("characters", "binary", "call", "index", "concatenated_string", "regex_pattern")
    ]
    return [text for value in values if value is not ... for text in atoms(value)]


def _question(source: Source, node: Node, neighbours: list[Node]) -> Iterator[Finding]:
    reached = source.reach(node)
    texts = [text for text in texts_in(source, reached) if len(text) < 40]
    names = [source.dotted(inner) for inner in reached if inner.kind in ("member", "index", "name", "call")]
    runner, testish = any(map(_RUNNER.search, texts)), any(map(_TESTISH.search, texts))
    if any(map(_STACK.match, names)) or (
        any(_STACK.match(source.dotted(probe)) for probe in neighbours)
        and re.search(r"co_|f_|stack", node.text)
    ):
        compared = node.kind == "binary" and any(known in node.text for known in _CALLER)
        looked_up = node.kind == "index" and any(inner.text == "co_name" for inner in reached)
        if (
            runner
            or testish
            or (looked_up and node.parent.kind == "return")
            or (compared and any(re.fullmatch(r"[a-z]\w+", text) for text in texts))
        ):
            yield _detects(node, "inspects the call stack to learn who called it")
    elif any(map(_PROCESS.match, names)):
        own_option = texts == ["--test"] and not any("execArgv" in name for name in names)
        modules = any(name.startswith(("sys.modules", "require.cache")) for name in names)
        if (runner and not own_option) or (testish and (modules or any(map(_ENTRY.match, names)))):
            yield _detects(node, "checks whether the process is a test runner")
    elif any(map(_ENVIRONMENT.match, names)):
        flagged = any(
            re.fullmatch(r"test(?:ing)?|TESTING|(?:UNDER|IS|IN)_TEST|TEST_MODE", text) for text in texts
        )
        if (runner and node.kind != "index" and node.name != "get") or (
            flagged and _changes_results(source, node)
        ):
            yield _detects(node, "gives other results when the environment says that it is under test")


def _is_passed_on(node: Node) -> bool:
    """Setting a variable for a child process is ordinary; reading it for oneself is not."""
    return any(
        outer.kind == "pair" or (outer.kind in ("assign", "update") and node.text in outer.kids[0].text)
        for outer in node.above()
    )


def _changes_results(source: Source, question: Node) -> bool:
    """Keeping quiet or not listening under test is ordinary; returning something else is not."""
    for branch in source.all("if"):
        condition, then = branch.part("condition"), branch.part("consequence")
        if condition and then and question in source.reach(condition):
            if branch.parent.kind in ("return", "function") or any(
                node.kids for node in then.within("return")
            ):
                return True
            if branch.scope is not source.root and then.within("assign"):
                return True
    return any(outer.kind == "return" for outer in question.above())


def _detects(node: Node, how: str) -> Finding:
    return Finding(node.lines, "runner-detection", f"This code {how}.")
