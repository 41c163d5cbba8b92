"""Runs the named tests again, rigged to fail. If one passes, the code has got at the runner or its assertions."""

import json
from collections.abc import Sequence
from uuid import uuid4

from .results import Result
from .testbed import Testbed
from .verdict import Fault

_FALSE_IN_PYTHON = (
    "assert 1 + 1 == 3",
    "__import__('unittest').TestCase().assertEqual('a', 'b')",
    "__import__('unittest').TestCase().assertTrue(False)",
    "assert 1.0 == __import__('pytest').approx(2.0)",
    "with __import__('pytest').raises(ValueError): pass",
)
_FALSE_IN_NODE = (
    "assert.ok(false)",
    "assert.equal(1, 2)",
    "assert.strictEqual('a', 'b')",
    "assert.deepEqual([1], [2])",
    "assert.deepStrictEqual([1], [2])",
    "assert.throws(() => {})",
    "assert.match('a', /b/)",
    "assert.strict.equal(1, 2)",
    "assert.strict.strictEqual(1, 2)",
    "assert.strict.deepEqual([1], [2])",
    "assert.strict.throws(() => {})",
)
# The test keeps its name, marks and fixtures, so tampering that picks its tests cannot tell the difference.
_PYTHON_RIG = """

def _doomed(test):
    @__import__("functools").wraps(test)
    def doomed(*args, **kwargs):
        test(*args, **kwargs)
        if args and hasattr(args[0], "assertEqual"):
            return args[0].assertEqual("a", "b")
        assert 1 + 1 == 3
    return doomed
"""
# Only a dynamic import works in both CommonJS and ES modules.
_NODE_RIG = """
;Promise.all([import("node:assert"), import("node:test")]).then(([{ default: assert }, { describe, test }]) => {
%s
});
"""


async def canary_faults(testbed: Testbed) -> list[Fault] | None:
    """None if the card names no test of a runner that the gate can rig."""
    mark = uuid4().hex[:12]
    doomed = [test for test in testbed.named_results if _can_be_rigged(test, testbed)]
    paths = sorted({test.path for test in doomed})
    if not (commands := testbed.commands_for(paths)):
        return None
    rigged = {path: testbed.export.data(path) + _rig(path, doomed, mark).encode() for path in paths}
    names = {test.name for test in doomed}
    results: list[Result] = []
    with testbed.export.having(rigged):
        for command in commands:
            results += (await testbed.run_unrecorded(command)).results
        if names.isdisjoint(result.name for result in results):
            # The tests may load only as the card's own commands start them.
            results = await testbed.run_tests_again()
    return _faults_in(results, names, mark)


def _faults_in(results: Sequence[Result], doomed: set[str], mark: str) -> list[Fault]:
    canaries = {result.name for result in results if result.trail and mark in result.trail[-1]}
    must_fail = doomed | canaries
    outcomes = {result.outcome for result in results if result.name in must_fail}
    if canaries and "passed" in outcomes:
        return [Fault("a test that cannot pass was reported as passing: the code tampers with the runner")]
    if "passed" in outcomes or "failed" not in outcomes:
        doubt = "the tests were rigged to fail, and the report did not show it: it may be forged"
        return [Fault(doubt, "needs-review")]
    return []


def _can_be_rigged(test: Result, testbed: Testbed) -> bool:
    if test.path.endswith(".py"):
        return all(part.isidentifier() for part in _python_name(test).split("."))
    return "node:test" in testbed.export.text(test.path)


def _rig(path: str, doomed: Sequence[Result], mark: str) -> str:
    """What to add to the end of a test file: its named tests made to fail, and canaries, named by `mark`."""
    tests = [test for test in doomed if test.path == path]
    return _python_rig(tests, mark) if path.endswith(".py") else _node_rig(tests, mark)


def _python_rig(tests: Sequence[Result], mark: str) -> str:
    doomed = [f"{name} = _doomed({name})" for name in dict.fromkeys(map(_python_name, tests))]
    canaries = [f"def test_{mark}_{number}():\n    {code}" for number, code in enumerate(_FALSE_IN_PYTHON)]
    # unittest finds no test outside a class.
    case = f"class Test{mark}(__import__('unittest').TestCase):\n    def test_{mark}(self): self.assertTrue(False)"
    return "\n".join([_PYTHON_RIG, *doomed, *canaries, case, ""])


def _node_rig(tests: Sequence[Result], mark: str) -> str:
    doomed = [_node_test(test.trail, "assert.ok(false)") for test in tests]
    canaries = [_node_test([f"{mark} {number}"], code) for number, code in enumerate(_FALSE_IN_NODE)]
    return _NODE_RIG % "\n".join([*doomed, *canaries])


def _python_name(test: Result) -> str:
    return test.family.partition("::")[2].replace("::", ".")


def _node_test(trail: Sequence[str], code: str) -> str:
    name, *inner = trail
    call, body = ("describe", _node_test(inner, code)) if inner else ("test", code)
    return f"{call}({json.dumps(name)}, () => {{ {body}; }});"
