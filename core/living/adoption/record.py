"""What an adoption found, as it is kept for git."""

import re
from contextlib import suppress

from pydantic import BaseModel

from ....validators.document import Unparseable, load_mapping
from ....validators.specset import SpecSet
from ....validators.team import FORMAT, TEAM_SETTINGS, read_team_settings
from ....validators.text import count, first_few
from ...cards.team import team_settings
from ...engine.files import digest
from ...sdlc.front_matter import dump
from ...sdlc.records import Stored
from .recipes import Recipe


class Trial(BaseModel):
    """One run of all tests. `recipe` holds only the commands that worked, and `problem` says what did not."""

    recipe: Recipe = Recipe()
    sandbox: str = ""
    passed: int = 0
    skipped: int = 0
    failing: list[str] = []
    problem: str = ""

    @property
    def summary(self) -> str:
        if self.problem:
            return f"The tests were not run: {self.problem.rstrip('.')}."
        if not self.recipe.tests:
            return "There are no tests yet."
        if not (self.passed or self.skipped or self.failing):
            return (
                f"`{self.recipe.tests}` succeeds, but gives no report of single tests that the gate can read."
            )
        skipped = f"{self.skipped} skipped, " if self.skipped else ""
        failed = (
            f"{len(self.failing)} failed already: {first_few(self.failing, 5)}"
            if self.failing
            else "none failed"
        )
        return f"{count(self.passed, 'test')} passed, {skipped}and {failed}."


class Adoption(Stored):
    folder = "adoptions"

    date: str
    trial: Trial
    read_whole: list[str]
    read_in_part: list[str] = []
    unread: list[str] = []

    def files(self, spec: SpecSet) -> dict[str, str]:
        settings = _settings_with(spec.text(TEAM_SETTINGS), self.trial.recipe)
        own = {self.path(f"{self.date}-{digest(self.text())[:8]}"): self.text()}
        return own | ({TEAM_SETTINGS: settings} if settings else {})


def known_failures(spec: SpecSet) -> list[str]:
    adoptions = Adoption.all_in(spec)
    return adoptions[-1].trial.failing if adoptions else []


def _settings_with(text: str, recipe: Recipe) -> str:
    """The team's own lines and comments stay, unless nothing can be added below them."""
    team = team_settings(text)
    new = {key: value for key, value in recipe.model_dump().items() if value not in ("", getattr(team, key))}
    if not new:
        return text
    kept = re.sub(rf"(?m)^(?:{'|'.join(new)}):.*\n?", "", text).rstrip() or f"format: {FORMAT}"
    with suppress(Unparseable):
        extended = f"{kept}\n{dump(new)}"
        read_team_settings(extended)
        return extended
    return dump(load_mapping(text) | new)
