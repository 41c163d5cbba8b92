"""The adopt pipeline: read the files, run the tests, and take requirements and design through their stages."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from pydantic import BaseModel

from ....agents.backends.base import Usage
from ....validators.kinds import ROOT
from ....validators.team import TEAM_SETTINGS
from ...cards.team import team_settings
from ...errors import GateworkError
from ...sdlc.store import read_set
from ...spec.history import History
from ...spec.pipeline import SpecPipeline, today
from ...spec.stage import Stage
from .checkout import checkout_of
from .reading import Reading, code_among, read, text_of
from .recipes import Recipe, recipe_for
from .record import Adoption, Trial
from .stages import AdoptedDesign, AdoptedRequirements, Codebase
from .trial import TrialRunner

# Not measured: four roles are shown the files, at about three bytes a token, besides their prompts and the drafts.
_TOKENS_PER_BYTE = 1.2
_PROMPTS_AND_DRAFTS = Usage(input=35_000, output=16_000)


class _Survey(BaseModel):
    reading: Reading
    recipe: Recipe


async def check_adoptable(project: Path) -> None:
    spec = read_set(project).parsed()
    if spec.stages:
        raise GateworkError(
            f"there is a spec in {project / ROOT} already; `gatework change` alters it, and `gatework spec` adds to it"
        )
    team_settings(spec.text(TEAM_SETTINGS))
    await _survey(project)


@dataclass
class AdoptPipeline(SpecPipeline):
    sandbox: bool
    codebase: Codebase = field(init=False)

    async def __call__(self) -> None:
        survey = await self._read_the_files()
        trial = await self._run_the_tests(survey.recipe)
        date = await self.run.effect("date", str, today)
        self.codebase = Codebase(survey.reading, _record_of(date, survey.reading, trial))
        # Requirements and then design, each in the one shape of a spec stage.
        await super().__call__()

    async def _read_the_files(self) -> _Survey:
        survey = await self.run.effect("adopt/survey", _Survey, partial(_survey, self.project))
        self.run.tell("adopt/survey", survey.reading.summary)
        return survey

    async def _run_the_tests(self, recipe: Recipe) -> Trial:
        async def try_them() -> Trial:
            team = team_settings(read_set(self.project).parsed().text(TEAM_SETTINGS))
            return await TrialRunner(self.run, self.project, team, self.sandbox).until_settled(recipe)

        trial = await self.run.effect("adopt/trial", Trial, try_them)
        self.run.tell("adopt/trial", trial.summary)
        return trial

    def _open(self, kind: type[Stage], history: History, date: str) -> Stage:
        adopted = AdoptedRequirements if kind.name == "requirements" else AdoptedDesign
        if adopted is AdoptedRequirements and history.spec.stages:
            raise GateworkError(f"a spec has appeared in {self.project / ROOT} since this run began")
        return adopted(self.run, history, self.codebase, date)

    def _likely_usage(self, stage: Stage) -> Usage:
        shown = round(self.codebase.reading.size * _TOKENS_PER_BYTE)
        return Usage(input=_PROMPTS_AND_DRAFTS.input + shown, output=_PROMPTS_AND_DRAFTS.output)

    async def _interview(self, stage: Stage) -> None:
        """The files answer for the owner."""


def _record_of(date: str, reading: Reading, trial: Trial) -> Adoption:
    return Adoption(
        date=date,
        trial=trial,
        read_whole=[file.path for file in reading.files if file.is_whole],
        read_in_part=[file.path for file in reading.files if not file.is_whole],
        unread=reading.unread,
    )


async def _survey(project: Path) -> _Survey:
    paths = await _paths(project)
    reading = await asyncio.to_thread(read, project, paths)
    if not code_among([file.path for file in reading.files]):
        raise GateworkError(
            f"there is no code to adopt in {project}, apart from what git ignores; start with `gatework spec BRIEF`"
        )
    # A stray script does not make a Python project.
    theirs = {*code_among(paths), *(path for path in paths if not path.endswith(".py") or path == "setup.py")}
    recipe = recipe_for(sorted(theirs), lambda path: text_of(project / path) if path in theirs else "")
    return _Survey(reading=reading, recipe=recipe)


async def _paths(project: Path) -> Sequence[str]:
    if not project.is_dir():
        raise GateworkError(f"the project {project} is not a folder")
    async with checkout_of(project) as checkout:
        return await checkout.paths()
