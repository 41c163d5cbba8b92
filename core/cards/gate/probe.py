"""A short mutation probe: small changes to the new code that the card's tests do not notice."""

import time

from ....validators.code.mutants import mutants
from .testbed import Testbed
from .verdict import printable

MOST_MUTANTS = 8
MOST_SECONDS = 30.0


async def survivors(testbed: Testbed) -> list[str]:
    if not (commands := testbed.commands_for(testbed.commands.test_files)):
        return []
    deadline, unnoticed = time.monotonic() + MOST_SECONDS, list[str]()
    # A mutant may loop for ever.
    patience = 2 + 2 * max((trial.ran.seconds for trial in testbed.trials.values()), default=0)
    for mutant in mutants(testbed.commands.change.texts, MOST_MUTANTS):
        if (left := deadline - time.monotonic()) <= 0:
            break
        with testbed.export.having({mutant.path: mutant.text.encode()}):
            trials = [await testbed.run_unrecorded(command, min(left, patience)) for command in commands]
        if all(trial.ran.ok for trial in trials):
            unnoticed.append(f"{mutant.path}:{mutant.line}: {mutant.change}, and the tests still passed")
    return [printable(line) for line in unnoticed]
