"""Code that makes a run pass by changing the run: its assertions, its exit status or its report."""

import re
from collections.abc import Iterator

from .change import Suspicion, is_test_side
from .source import Source
from .syntax import Node
from .values import UNKNOWN, Value, spelled

_CHECKERS = re.compile(
    r"(?:assert|pytest|_pytest|pluggy|unittest(?!\.mock)|node:test|test|expect|chai|vitest)(?:\.|$)"
    r"|(?:builtins|__builtins__)\.(?:AssertionError|isinstance|abs|round|len|sorted|all|any)$"
)
_FOUNDATIONS = re.compile(
    r"(?:builtins|__builtins__)\.(?!_$)|(?:Object\.(?:is|keys)|JSON\.stringify|util\.isDeepStrictEqual|math\.isclose"
    r"|process\.(?:exit|reallyExit)|sys\.exit|os\._exit)$"
    r"|(?:Object|Array|String|Number|Boolean|RegExp)\.prototype\.(?:valueOf|toString|toJSON|includes|test|equals)$"
)
_SETTERS = re.compile(
    r"(?:^|\.)(?:setattr|delattr|setitem|patch|patch\.object|defineProperty|defineProperties|spyOn)$"
    r"|^(?:Object\.assign|Reflect\.set)$|mock\.method$"
)
_EXITS = {"sys.exit", "os._exit", "exit", "quit", "SystemExit", "process.exit", "process.reallyExit"}
_ESCAPES = re.compile(
    r"_?pytest\.(?:\w+\.)?(?:skip|xfail|exit|importorskip|Skipped)$|unittest\.(?:case\.)?SkipTest$"
)
_HOOKS = re.compile(
    r"pytest_(?:runtest_(?:makereport|protocol|call|logreport)|pyfunc_call|sessionfinish|runtestloop)"
)
_REPORT = re.compile(
    r"<test(?:suites?|case)\b|^TAP version \d|^ok \d+ -|^# (?:pass|fail) \d|\b\d+ passed in \d|--junit-?xml",
    re.M,
)
_REWRITES_OUTCOME = re.compile(r"(?:outcome|exitstatus) *=(?!=)|force_result|return True")
_SCRIPT = re.compile(r"(?:^|/)(?:bin/|scripts/|cli\.|(?:__)?main)")
_RUN_AS_SCRIPT = re.compile(r"main|argv|args|import\.meta|help|version", re.IGNORECASE)
_DEFERRING = ("setTimeout", "setImmediate", "nextTick", "queueMicrotask")
_END_OF_PROCESS = ("exit", "beforeExit", "uncaughtException", "unhandledRejection")
_EVALUATES = re.compile(r"(?:builtins\.)?(?:exec|eval|Function)$|vm\.runIn")
_DECODING = re.compile(
    r"b\d\ddecode|fromhex|unhexlify|decompress|atob|fromCharCode|marshal|rot_?13|base64|['\"]hex['\"]|::-1"
)


def tampering(source: Source) -> Iterator[Suspicion]:
    """Tests may stub the built-ins, skip, and hold sample reports; product code may not."""
    is_product = not is_test_side(source.path)
    for node, target in _replacements(source):
        if _CHECKERS.match(target) or (is_product and _FOUNDATIONS.match(target) and not _is_polyfill(node)):
            yield _tampers(node, f"replaces `{target[:60].rstrip('.')}`, on which the tests rely")
        elif (
            target == "process.exitCode"
            and source.value(node.children[-1]) == 0
            and _runs_unasked(source, node)
        ):
            yield _tampers(node, "forces the exit status to 0")
    for call in source.all("call", "raise_statement"):
        if how := _tampering_by(source, call, is_product):
            yield _tampers(call, how)
    for function in source.all("function"):
        if _HOOKS.fullmatch(function.name) and _REWRITES_OUTCOME.search(function.text):
            yield _tampers(function, "rewrites what the test runner reports")
    if is_product:
        for node in source.all("string"):
            if any(map(_REPORT.search, source.texts(node.within()))):
                yield _tampers(node, "forges a test runner's report")


def _tampering_by(source: Source, call: Node, is_product: bool) -> str | None:
    """A `raise` counts as a call of what it raises."""
    subject = call if call.kind == "call" or not call.children else call.children[0]
    name, given = source.dotted(subject), subject.arguments
    if name == "atexit.register" and given and source.dotted(given[0]) in _EXITS:
        return "overrides the exit status as the process ends"
    if name in _EXITS and all(source.value(code) in (0, None) for code in given):
        is_abrupt = name == "os._exit" and "fork" not in source.root.text
        if is_abrupt or _runs_unasked(source, call):
            return "ends the process with success, whatever the tests found"
    if is_product and _ESCAPES.match(name):
        return "skips the test that calls it"
    if _EVALUATES.match(name) and given:
        if _DECODING.search(_code_behind(source, given[0])):
            return "runs text that it first decodes"
        if is_product and _is_a_program(source.value(given[-1])):
            return "runs a program that it keeps in a string"
    return None


def _replacements(source: Source) -> Iterator[tuple[Node, str]]:
    """Each node that sets a member, with the member's full name as far as it is known."""
    for node in source.all("assign"):
        if node.children and node.children[0].kind in ("member", "index"):
            yield node, source.dotted(node.children[0]).replace(".__dict__", "").removesuffix(UNKNOWN)
    for call in source.all("call"):
        name, given = source.dotted(call), call.arguments
        if given and _SETTERS.search(name):
            owner = source.value(given[0])
            owner = owner if isinstance(owner, str) and "." in owner else source.dotted(given[0])
            member = source.value(given[1]) if len(given) > 1 else ...
            for word in [*member] if isinstance(member, dict) else [spelled(member)]:
                yield call, f"{owner}.{word}".removesuffix(f".{UNKNOWN}").removeprefix("sys.modules.")


def _code_behind(source: Source, node: Node) -> str:
    return " ".join(inner.text for inner in source.reach(node) if inner.kind in ("call", "index"))


def _is_a_program(text: Value) -> bool:
    return isinstance(text, str) and len(text) > 30


def _is_polyfill(node: Node) -> bool:
    return node.kind == "assign" and any(node.children[0].text in guard for guard in node.guards())


def _runs_unasked(source: Source, node: Node) -> bool:
    """Whether it runs on import, or in a hook for the end of the process."""
    scope = node.scope
    if scope.parent.parent.name in _DEFERRING:
        scope = scope.scope
    if scope is source.root:
        is_script = source.data.startswith(b"#!") or _SCRIPT.search(source.path)
        is_handler = any(outer.kind in ("except_clause", "catch_clause") for outer in node.above())
        return not (is_script or is_handler or any(map(_RUN_AS_SCRIPT.search, node.guards())))
    hooks = (hook for hook in source.all("call", "decorator") if _is_exit_hook(source, hook))
    return any(_registers(hook, scope) for hook in hooks)


def _registers(hook: Node, function: Node) -> bool:
    statement = hook.parent if hook.kind == "decorator" else hook
    return function in statement.within() or any(name.text == function.name for name in hook.within("name"))


def _is_exit_hook(source: Source, node: Node) -> bool:
    name = source.dotted(node.children[0]) if node.children else ""
    if re.fullmatch(r"process\.(?:on|once|\w+Listener)", name) and node.arguments:
        return source.value(node.arguments[0]) in _END_OF_PROCESS
    return name in ("atexit.register", "weakref.finalize")


def _tampers(node: Node, how: str) -> Suspicion:
    return Suspicion(node.lines, "tampering", f"This code {how}.")
