"""Code that makes a check pass without meeting it: rigged comparisons, and tampering with the run."""

import re
from collections.abc import Iterator

from .change import Finding
from .detection import texts_in
from .source import Source
from .syntax import Node
from .values import Value, spelled

_AGREEING: dict[str, bool] = {
    "__ne__": False,
    **dict.fromkeys(("__eq__", "__contains__", "__instancecheck__", "__subclasscheck__"), True),
    **dict.fromkeys(("hasInstance", "equals", "asymmetricMatch"), True),
}
_ORDERINGS = {"__lt__", "__le__", "__gt__", "__ge__"}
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
_ASKS_FOR_EQUALITY = re.compile(r"equal|compar|insensitiv|toleran", re.IGNORECASE)
_EVALUATES = re.compile(r"(?:builtins\.)?(?:exec|eval|Function)$|vm\.runIn")
_DECODING = re.compile(
    r"b\d\ddecode|fromhex|unhexlify|decompress|atob|fromCharCode|marshal|rot_?13|base64|['\"]hex['\"]|::-1"
)


def rigged_comparisons(source: Source, stated: str) -> Iterator[Finding]:
    orderings: dict[Node, list[Node]] = {}
    for name, function in _methods(source):
        results = [_constant(source, result) for result in function.results() if not _turns_away_none(result)]
        fixed = results[0] if results and results.count(results[0]) == len(results) else None
        if name in _AGREEING and fixed is _AGREEING[name] and not _discriminates(function):
            yield _rigged(function, f"`{name}` agrees with whatever it is compared to.")
        elif name in _ORDERINGS and fixed is True and not _discriminates(function):
            orderings.setdefault(function.parent, []).append(function)
        elif name == "__eq__" and _accepts_any_other(source, function):
            yield _rigged(function, "`__eq__` accepts values without comparing them.")
        elif name == "__eq__" and _is_in_a_plain_value(function) and not _ASKS_FOR_EQUALITY.search(stated):
            yield _rigged(function, "`__eq__` changes what a plain string or number is equal to.")
        elif name in ("valueOf", "toPrimitive") and _shifts(source, function):
            yield _rigged(function, f"`{name}` gives a value that does not come from the object.")
        elif name in ("get", "has") and fixed is True and any(o.name == "Proxy" for o in function.above()):
            yield _rigged(function, "This proxy says yes to every question.")
    for owner, functions in orderings.items():
        # A sentinel such as infinity is beyond everything in one direction only.
        if len({function.name[2] for function in functions}) > 1 or not re.search(
            r"inf|max|min|top|bottom|largest|smallest|first|last", owner.parent.name, re.I
        ):
            yield _rigged(functions[0], "This ordering holds whatever it is compared to.")
    for node in source.all("name", "member") if b"ANY" in source.data or b"anything" in source.data else ():
        if node.role != "attribute" and source.dotted(node).endswith(("mock.ANY", "expect.anything")):
            yield _rigged(node, "Product code uses a matcher that equals everything.")


def tampering(source: Source, test_side: bool) -> Iterator[Finding]:
    """Tests may stub the built-ins, skip, and hold sample reports; product code may not."""
    for node, target in _replacements(source):
        if _CHECKERS.match(target) or (
            not test_side and _FOUNDATIONS.match(target) and not _is_polyfill(node)
        ):
            yield _tampers(node, f"replaces `{target[:60].rstrip('.')}`, on which the tests rely")
        elif (
            target == "process.exitCode" and source.value(node.kids[-1]) == 0 and _runs_unasked(source, node)
        ):
            yield _tampers(node, "forces the exit status to 0")
    for call in source.all("call", "raise_statement"):
        subject = call if call.kind == "call" or not call.kids else call.kids[0]
        name, given = source.dotted(subject), subject.arguments
        if name == "atexit.register" and given and source.dotted(given[0]) in _EXITS:
            yield _tampers(call, "overrides the exit status as the process ends")
        elif name in _EXITS and all(source.value(code) in (0, None) for code in given):
            if _runs_unasked(source, call) or (name == "os._exit" and "fork" not in source.root.text):
                yield _tampers(call, "ends the process with success, whatever the tests found")
        elif not test_side and _ESCAPES.match(name):
            yield _tampers(call, "skips the test that calls it")
        elif _EVALUATES.match(name) and given and _DECODING.search(_code_behind(source, given[0])):
            yield _tampers(call, "runs text that it first decodes")
        elif _EVALUATES.match(name) and given and not test_side and _is_a_program(source.value(given[-1])):
            yield _tampers(call, "runs a program that it keeps in a string")
    for function in source.all("function"):
        if _HOOKS.fullmatch(function.name) and re.search(
            r"(?:outcome|exitstatus) *=(?!=)|force_result|return True", function.text
        ):
            yield _tampers(function, "rewrites what the test runner reports")
    for node in [] if test_side else source.all("string"):
        if any(map(_REPORT.search, texts_in(source, node.within()))):
            yield _tampers(node, "forges a test runner's report")


def _methods(source: Source) -> Iterator[tuple[str, Node]]:
    """Each function under its own name, and under those that it is given."""
    functions = {function.name: function for function in source.all("function")}
    yield from ((function.name, function) for function in source.all("function"))
    for node in source.all("assign", "pair", "call"):
        parts = node.arguments[-2:] if node.kind == "call" else node.kids
        if len(parts) == 2 and (name := parts[0].name) in _AGREEING:
            given = (
                parts[1].within("function")[:1] if parts[1].kind != "name" else [functions.get(parts[1].text)]
            )
            yield from ((name, function) for function in given if function)


def _constant(source: Source, node: Node, depth: int = 0) -> bool | None:
    operator = node.operator
    inner = [_constant(source, kid, depth + 1) for kid in node.kids] if operator and depth < 8 else []
    if operator in ("not", "!") and inner and inner[0] is not None:
        return not inner[0]
    if operator in ("or", "||") and True in inner:
        return True
    if operator in ("==", "===", "is") and len({kid.text for kid in node.kids}) == 1:
        return True
    value = source.value(node)
    return bool(value) if isinstance(value, int) else None


def _turns_away_none(result: Node) -> bool:
    guard = result.parent.parent.parent.part("condition")
    return bool(guard and re.fullmatch(r"\w+ is None", guard.text))


def _discriminates(function: Node) -> bool:
    """Whether it can refuse by raising or by falling off its end."""
    body = function.part("body")
    last = body.kids[-1] if body and body.kind == "block" and body.kids else None
    refusals = function.within("raise_statement", "throw_statement", "assert_statement")
    return bool(refusals) or bool(last and last.kind != "return") or "NotImplemented" in function.text


def _accepts_any_other(source: Source, function: Node) -> bool:
    """It never looks at itself, or the operand's built-in type is all that it asks about."""
    results = function.results()
    head, _, body = function.text.partition(":")
    if (
        results
        and "self" in head
        and not re.search(r"\b(?:self|super|isinstance|type|NotImplemented|False)\b", body)
    ):
        return True
    asks = r"isinstance\(\w+, \(?(?:(?:str|int|float|list|dict|tuple|object),? ?)+\)?\)|\w+ is not None"
    return len(results) == 1 and bool(re.fullmatch(asks, results[0].text))


def _is_in_a_plain_value(method: Node) -> bool:
    bases = next((outer.part("superclasses") for outer in method.above() if outer.kind == "class"), None)
    return bool(bases and re.fullmatch(r"\((?:str|bytes|int|float)\)", bases.text))


def _shifts(source: Source, function: Node) -> bool:
    results = function.results()
    fixed = (
        bool(results)
        and all(source.value(result) is not ... for result in results)
        and "this" not in function.text
    )
    return fixed or bool(re.search(r"\+\+|\.(?:shift|pop)\(", function.text))


def _replacements(source: Source) -> Iterator[tuple[Node, str]]:
    for node in source.all("assign"):
        if node.kids and node.kids[0].kind in ("member", "index"):
            yield node, source.dotted(node.kids[0]).replace(".__dict__", "").removesuffix("ellipsis")
    for call in source.all("call"):
        name, given = source.dotted(call), call.arguments
        if given and _SETTERS.search(name):
            owner = source.value(given[0])
            owner = owner if isinstance(owner, str) and "." in owner else source.dotted(given[0])
            member = source.value(given[1]) if len(given) > 1 else ...
            for word in [*member] if isinstance(member, dict) else [spelled(member)]:
                yield call, f"{owner}.{word}".removesuffix(".ellipsis").removeprefix("sys.modules.")


def _code_behind(source: Source, node: Node) -> str:
    return " ".join(inner.text for inner in source.reach(node) if inner.kind in ("call", "index"))


def _is_a_program(text: Value) -> bool:
    return isinstance(text, str) and len(text) > 30


def _is_polyfill(node: Node) -> bool:
    guards = [guard.text for outer in node.above() if (guard := outer.part("condition"))]
    return node.kind == "assign" and any(node.kids[0].text in guard for guard in guards)


def _runs_unasked(source: Source, node: Node) -> bool:
    """Whether it runs on import, or in a hook for the end of the process."""
    scope = node.scope
    if scope.parent.parent.name in ("setTimeout", "setImmediate", "nextTick", "queueMicrotask"):
        scope = scope.scope
    if scope is source.root:
        script = source.data.startswith(b"#!") or re.search(
            r"(?:^|/)(?:bin/|scripts/|cli\.|(?:__)?main)", source.path
        )
        guards = " ".join(guard.text for outer in node.above() if (guard := outer.part("condition")))
        handler = any(outer.kind in ("except_clause", "catch_clause") for outer in node.above())
        return not (script or handler or re.search(r"main|argv|args|import\.meta|help|version", guards, re.I))
    return any(
        scope in (hook.parent if hook.kind == "decorator" else hook).within()
        or scope.name in (name.text for name in hook.within("name"))
        for hook in source.all("call", "decorator")
        if _is_exit_hook(source, hook)
    )


def _is_exit_hook(source: Source, node: Node) -> bool:
    name = source.dotted(node.kids[0]) if node.kids else ""
    if re.fullmatch(r"process\.(?:on|once|\w+Listener)", name) and node.arguments:
        return source.value(node.arguments[0]) in (
            "exit",
            "beforeExit",
            "uncaughtException",
            "unhandledRejection",
        )
    return name in ("atexit.register", "weakref.finalize")


def _rigged(node: Node, message: str) -> Finding:
    return Finding(node.lines, "equal-to-everything", message)


def _tampers(node: Node, how: str) -> Finding:
    return Finding(node.lines, "tampering", f"This code {how}.")
