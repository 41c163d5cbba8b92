"""What an adoption found, as it is kept for git."""

import re
from contextlib import suppress

from pydantic import BaseModel

from ....validators.document import Unparseable, load_mapping
from ....validators.specset import SpecSet
from ....validators.team import FORMAT, TEAM_SETTINGS, read_team_settings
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
    return [test for one in Adoption.all_in(spec)[-1:] for test in one.trial.failing]


def _settings_with(text: str, recipe: Recipe) -> str:
    """The team's own lines and comments stay, unless nothing can be added below them."""
    team = team_settings(text)
    new = {key: value for key, value in recipe.model_dump().items() if value not in ("", getattr(team, key))}
    if not new:
        return text
    kept = re.sub(rf"(?m)^(?:{'|'.join(new)}):.*\n?", "", text).rstrip() or f"format: {FORMAT}"
    with suppress(Unparseable):
        read_team_settings(extended := f"{kept}\n{dump(new)}")
        return extended
    return dump(load_mapping(text) | new)
