"""Runs a project's tests once, in a copy, to learn that its commands work and what fails already."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ....validators.team import TeamSettings
from ....validators.text import count, one_line
from ...cards.building import sandbox_for
from ...cards.card import Card, DodLine
from ...cards.gate.bench import Bench, Commands
from ...cards.gate.change import Change
from ...cards.gate.judge import Gate
from ...engine.questions import Choice, Option, Pick, Say
from ...engine.run import Run
from .checkout import checkout_of
from .reading import some
from .recipes import Recipe
from .record import Trial

_NO_TESTS = 5  # pytest's exit status
_SETUP = "setup:"


@dataclass
class Trying:
    run: Run
    project: Path
    team: TeamSettings
    sandbox: bool

    async def __call__(self, found: Recipe) -> Trial:
        """The team's own commands outrank those that were found. A person can correct either until they work."""
        recipe = Recipe(setup=self.team.setup or found.setup, tests=self.team.tests or found.tests)
        trial, turn = None, 0
        while trial is None or trial.problem:
            key = f"adopt/tests-{(turn := turn + 1)}"
            answer = (await self.run.ask(key, _question(recipe, trial))).answer
            if isinstance(answer, Say):
                recipe = _corrected(recipe, answer.text.strip())
            elif trial or not recipe.tests or answer != Pick(option=1):
                return trial or Trial(problem="you chose not to" if recipe.tests else "no command was found")
            self.run.tell(key, f"Running the tests in a copy: {recipe.tests}")
            trial = await self.run.effect(f"{key}/run", Trial, partial(self._try, recipe))
        return trial

    async def _try(self, recipe: Recipe) -> Trial:
        """Where the set-up fails, the tests may still run on what is installed."""
        async with checkout_of(self.project) as (repository, tree):
            gate = Gate(repository, await sandbox_for(self.run, repository, self.sandbox), self.team.timeout)
            trial = await _trial(gate, tree, recipe)
            if recipe.setup and not (trial.recipe.setup or self.team.setup):
                bare = await _trial(gate, tree, Recipe(tests=recipe.tests))
                if bare.passed:
                    self.run.tell("adopt/set-up", f"Going on with no set-up, since {trial.problem}")
                    return bare
            return trial


def told(trial: Trial) -> str:
    if trial.problem:
        return f"The tests were not run: {trial.problem.rstrip('.')}."
    if not trial.recipe.tests:
        return "There are no tests yet."
    if not (trial.passed or trial.skipped or trial.failing):
        return f"`{trial.recipe.tests}` succeeds, but gives no report of single tests that the gate can read."
    failing = (
        f"{len(trial.failing)} failed already: {some(trial.failing)}" if trial.failing else "none failed"
    )
    return f"{count(trial.passed, 'test')} passed, {f'{trial.skipped} skipped, ' * bool(trial.skipped)}and {failing}."


def _question(recipe: Recipe, failed: Trial | None) -> Choice:
    without = Option(label="Go on without running them", consequence="No test command is recorded.")
    if failed:
        prompt = "The tests could not be run. Type another command, or go on."
    else:
        prompt = (
            "Run the tests like this?" if recipe.tests else "No test command was found. Type one, or go on."
        )
    facts = {"Set-up": recipe.setup, "Tests": recipe.tests, "What happened": failed and failed.problem}
    return Choice(
        topic="tests",
        prompt=prompt,
        why="They run on a copy, and only the set-up has the network. Words of your own replace the test command, "
        f"or the set-up if they begin with “{_SETUP}”.",
        facts=[(label, fact) for label, fact in facts.items() if fact],
        options=[Option(label="Run them"), without] if recipe.tests and not failed else [without],
        takes_words=True,
    )


def _corrected(recipe: Recipe, words: str) -> Recipe:
    key = "setup" if words.startswith(_SETUP) else "tests"
    return recipe.model_copy(update={key: words.removeprefix(_SETUP).strip()})


async def _trial(gate: Gate, tree: str, recipe: Recipe) -> Trial:
    """On the gate's own bench, so that what works here will work for a card."""
    if not recipe.tests:
        return Trial(problem="no command was given")
    card = Card(
        id="adopt", title="Adopt", files_owned=["**"], dod=[DodLine(id="DoD-1", text="The tests run")]
    )
    async with gate.exports(tree) as ((folder, side),):
        bench = Bench(gate.box(folder), side, Commands(card, Change(side, side), recipe.setup, recipe.tests))
        await bench.run_tests()
    if bench.set_up and not bench.is_ready:
        said = one_line(bench.set_up.excerpt(400))
        return Trial(problem=f"the set-up `{recipe.setup}` {bench.set_up.ending}: {said}")
    _, ran, results = bench.trials[recipe.tests]
    only_set_up = Trial(recipe=Recipe(setup=recipe.setup), sandbox=gate.sandbox)
    if ran.status == _NO_TESTS and not (results or ran.cut):
        return only_set_up
    if ran.cut or not (ran.ok or any(one.trail for one in results)):
        problem = f"`{recipe.tests}` {ran.ending}: {one_line(ran.excerpt(400))}"
        return only_set_up.model_copy(update={"problem": problem})
    outcomes = Counter(one.outcome for one in results)
    return Trial(
        recipe=recipe,
        sandbox=gate.sandbox,
        passed=outcomes["passed"],
        skipped=outcomes["skipped"],
        failing=sorted(one.name for one in results if one.is_bad),
    )
