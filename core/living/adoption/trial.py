"""Runs a project's tests once, in a copy, to learn that its commands work and what fails already."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ....validators.team import TeamSettings
from ....validators.text import one_line
from ...cards.building import sandbox_for
from ...cards.card import Card, DodLine
from ...cards.gate.change import CodeChange
from ...cards.gate.commands import CardCommands
from ...cards.gate.judge import Gate
from ...engine.questions import Choice, Option, Pick, Say
from ...engine.run import Run
from .checkout import checkout_of
from .recipes import Recipe
from .record import Trial

_NO_TESTS = 5  # pytest's exit status
_SETUP = "setup:"
_RUN_THEM = Pick(option=1)


@dataclass
class TrialRunner:
    run: Run
    project: Path
    team: TeamSettings
    sandbox: bool

    async def until_settled(self, detected: Recipe) -> Trial:
        """The team's own commands outrank those that were detected. A person can correct either until they work."""
        recipe = Recipe(setup=self.team.setup or detected.setup, tests=self.team.tests or detected.tests)
        trial, turn = None, 0
        while trial is None or trial.problem:
            turn += 1
            key = f"adopt/tests-{turn}"
            answer = (await self.run.ask(key, _question(recipe, trial))).answer
            if isinstance(answer, Say):
                recipe = _corrected(recipe, answer.text.strip())
            elif trial:
                return trial
            elif not recipe.tests:
                return Trial(problem="no command was found")
            elif answer != _RUN_THEM:
                return Trial(problem="you chose not to")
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


def _question(recipe: Recipe, failed: Trial | None) -> Choice:
    options = [Option(label="Go on without running them", consequence="No test command is recorded.")]
    if failed:
        prompt = "The tests could not be run. Type another command, or go on."
    elif recipe.tests:
        prompt = "Run the tests like this?"
        options.insert(0, Option(label="Run them"))
    else:
        prompt = "No test command was found. Type one, or go on."
    facts = {"Set-up": recipe.setup, "Tests": recipe.tests, "What happened": failed and failed.problem}
    return Choice(
        topic="tests",
        prompt=prompt,
        why="They run on a copy, and only the set-up has the network. Words of your own replace the test command, "
        f"or the set-up if they begin with “{_SETUP}”.",
        facts=[(label, fact) for label, fact in facts.items() if fact],
        options=options,
        takes_words=True,
    )


def _corrected(recipe: Recipe, words: str) -> Recipe:
    key = "setup" if words.startswith(_SETUP) else "tests"
    return recipe.model_copy(update={key: words.removeprefix(_SETUP).strip()})


async def _trial(gate: Gate, tree: str, recipe: Recipe) -> Trial:
    """On the gate's own testbed, so that what works here will work for a card."""
    if not recipe.tests:
        return Trial(problem="no command was given")
    card = Card(
        id="adopt", title="Adopt", files_owned=["**"], dod=[DodLine(id="DoD-1", text="The tests run")]
    )
    async with gate.export(tree) as export:
        commands = CardCommands(card, CodeChange(export, export), recipe.setup, recipe.tests)
        testbed = gate.testbed(export, commands)
        await testbed.run_tests()
    if failed := testbed.failed_set_up:
        output = one_line(failed.excerpt(400))
        return Trial(problem=f"the set-up `{recipe.setup}` {failed.ending}: {output}")
    _, ran, results = testbed.trials[recipe.tests]
    only_set_up = Trial(recipe=Recipe(setup=recipe.setup), sandbox=gate.sandbox)
    if ran.status == _NO_TESTS and not (results or ran.cut):
        return only_set_up
    if ran.cut or not (ran.ok or any(result.trail for result in results)):
        problem = f"`{recipe.tests}` {ran.ending}: {one_line(ran.excerpt(400))}"
        return only_set_up.model_copy(update={"problem": problem})
    outcomes = Counter(result.outcome for result in results)
    return Trial(
        recipe=recipe,
        sandbox=gate.sandbox,
        passed=outcomes["passed"],
        skipped=outcomes["skipped"],
        failing=sorted(result.name for result in results if result.is_bad),
    )
