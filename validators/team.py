"""The team's settings, which live in the repository. Nothing in them can start a program outside the sandbox."""

from typing import Annotated, Literal

import msgspec

from .document import Unparseable, line_at, load_mapping
from .kinds import ROOT
from .schemas import Strict, Text

TEAM_SETTINGS = f"{ROOT}/gatework/settings.yaml"
FORMAT = 1


class Silence(Strict, frozen=True, kw_only=True):
    rule: Text
    """Any rule but an error."""
    artifact: Text
    """An ID, or a path under `.sdlc/`."""
    reason: Text
    """Why the team has chosen not to hear it."""


class ExtraCheck(Strict, frozen=True, kw_only=True):
    by: Literal["qa", "review"]
    """The role that makes the check."""
    what: Text
    """What must hold."""
    source: str = ""
    """The name of an entry of `commands` in personal settings, whose output the role reads."""


class TeamSettings(Strict, frozen=True, kw_only=True):
    format: int = FORMAT
    silence: list[Silence] = []
    """The findings that are [not reported](check.md#silencing-a-finding)."""
    setup: str = ""
    """Run in each fresh copy; the one step with the network."""
    tests: str = ""
    """Runs all tests, if the cards' commands do not."""
    checks: list[Text] = []
    """Commands that must pass for every card."""
    hard_stops: list[Text] = []
    """What a builder stops at, and a reviewer escalates."""
    sensitive: list[Text] = []
    """Paths that lift a card's risk, and in which you approve any change."""
    extra_checks: list[ExtraCheck] = []
    """[More to judge](cards.md#what-the-project-expects) on each card."""
    ready: Literal["blocking", "approval", "warn"] = "approval"
    """What a [pending decision](lifecycle.md#decisions) does to the stage that it is due before."""
    max_parallel: Annotated[int, msgspec.Meta(ge=1, le=16, description="a number from 1 to 16")] = 3
    """Cards built at once, from 1 to 16."""
    timeout: Annotated[int, msgspec.Meta(ge=1, description="a number of seconds")] = 300
    """Seconds for each command."""


def read_team_settings(text: str) -> TeamSettings:
    """Raises `Unparseable` for the first fault."""
    if not text.strip():
        return TeamSettings()
    from .misfits import misfits

    fields = {key: value for key, value in load_mapping(text).items() if value is not None}
    if isinstance(version := fields.get("format"), int) and version > FORMAT:
        raise Unparseable(
            f"format {version} is from a newer Gatework", line_at(text, ["format"]), "upgrade to read it"
        )
    for keys, problem, fix in misfits(fields, TeamSettings):
        raise Unparseable(problem, line_at(text, keys), fix)
    try:
        return msgspec.convert(fields, TeamSettings)
    except msgspec.ValidationError as error:
        raise Unparseable(str(error)) from None
