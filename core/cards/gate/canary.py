"""Tests that must fail, run after the card's own. If one passes, the code has got at the runner or its assertions."""

import json
import posixpath
from collections.abc import Mapping
from uuid import uuid4

from .bench import Bench
from .verdict import Fault

_PYTHON = (
    "assert 1 + 1 == 3",
    "__import__('unittest').TestCase().assertEqual('a', 'b')",
    "assert 1.0 == __import__('pytest').approx(2.0)",
    "with __import__('pytest').raises(ValueError): pass",
)
_NODE = (
    "assert.ok(false)",
    "assert.equal(1, 2)",
    "assert.strictEqual('a', 'b')",
    "assert.deepEqual([1], [2])",
    "assert.deepStrictEqual([1], [2])",
    "assert.throws(() => {})",
    "assert.match('a', /b/)",
    "assert.strict.equal(1, 2)",
    "assert.strict.deepEqual([1], [2])",
    "assert.strict.throws(() => {})",
)


async def canary_faults(bench: Bench, tests: Mapping[str, bytes]) -> list[Fault]:
    """This rewrites test files in the export, so it comes last."""
    mark = uuid4().hex[:12]
    files = dict(
        filter(None, (_with_canaries(path, tests[path], mark) for path in bench.commands.test_files))
    )
    bench.put(files)
    faults: list[Fault] = []
    for command in bench.on_files(list(files)):
        results = (await bench.try_out(command)).results
        canaries = [one for one in results if one.trail and mark in one.trail[-1]]
        if any(one.outcome == "passed" for one in canaries):
            faults.append(
                Fault("a test that cannot pass was reported as passing: the code tampers with the runner")
            )
        elif not canaries and results and all(one.outcome == "passed" for one in results):
            faults.append(
                Fault(
                    "a failing test was added, and the report left it out: it may be forged", "needs-review"
                )
            )
    return faults


def _with_canaries(path: str, test: bytes, mark: str) -> tuple[str, bytes] | None:
    if path.endswith(".py"):
        added = "".join(
            f"\n\ndef test_{mark}_{number}():\n    {code}\n" for number, code in enumerate(_PYTHON)
        )
        return path, test + added.encode()
    if b"node:test" not in test:
        return None
    folder, name = posixpath.split(path)
    lines = [
        'import assert from "node:assert";\nimport { test } from "node:test";',
        f"import {json.dumps(f'./{name}')};",
        *(f'test("{mark} {number}", () => {{ {code}; }});' for number, code in enumerate(_NODE)),
    ]
    return posixpath.join(folder, f"{mark}.test.mjs"), "\n".join(lines).encode()
