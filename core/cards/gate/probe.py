"""A short mutation probe: small changes to the new code that the card's tests do not notice."""

import time
from dataclasses import replace

from ....validators.code.mutants import mutants
from .bench import Bench
from .verdict import printable

MOST_MUTANTS = 8
MOST_SECONDS = 30.0


async def survivors(bench: Bench) -> list[str]:
    commands, deadline = bench.on_files(bench.commands.test_files), time.monotonic() + MOST_SECONDS
    changed, found = bench.commands.change.texts, list[str]()
    originals = {one.path: one.text.encode() for one in changed}
    # A mutant may loop for ever.
    patience = 2 + 2 * max((one.ran.seconds for one in bench.trials.values()), default=0)
    for mutant in mutants(changed, MOST_MUTANTS) if commands else ():
        if (left := deadline - time.monotonic()) <= 0:
            break
        bench.put({mutant.path: mutant.text.encode()})
        box = replace(bench.box, timeout=min(left, patience))
        if all([(await bench.try_out(command, box)).ran.ok for command in commands]):
            found.append(
                printable(f"{mutant.path}:{mutant.line}: {mutant.change}, and the tests still passed")
            )
        bench.put({mutant.path: originals[mutant.path]})
    return found
