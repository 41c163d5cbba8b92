"""A short mutation probe: small changes to the new code that the card's tests do not notice."""

import time
from dataclasses import replace

from ....validators.code.mutants import mutants
from .bench import Bench
from .verdict import printable

MOST_MUTANTS = 8
MOST_SECONDS = 30.0


async def survivors(bench: Bench) -> list[str]:
    if not (commands := bench.on_files(bench.commands.test_files)):
        return []
    deadline, found = time.monotonic() + MOST_SECONDS, list[str]()
    # A mutant may loop for ever.
    patience = 2 + 2 * max((one.ran.seconds for one in bench.trials.values()), default=0)
    for mutant in mutants(bench.commands.change.texts, MOST_MUTANTS):
        if (left := deadline - time.monotonic()) <= 0:
            break
        box = replace(bench.box, timeout=min(left, patience))
        with bench.having({mutant.path: mutant.text.encode()}):
            trials = [await bench.try_out(command, box) for command in commands]
        if all(tried.ran.ok for tried in trials):
            found.append(
                printable(f"{mutant.path}:{mutant.line}: {mutant.change}, and the tests still passed")
            )
    return found
