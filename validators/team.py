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
    artifact: Text
    reason: Text


class ExtraCheck(Strict, frozen=True, kw_only=True):
    """`source` is the name of a command in personal settings."""

    by: Literal["qa", "review"]
    what: Text
    source: str = ""


class TeamSettings(Strict, frozen=True, kw_only=True):
    format: int = FORMAT
    silence: list[Silence] = []
    setup: str = ""
    tests: str = ""
    checks: list[Text] = []
    hard_stops: list[Text] = []
    sensitive: list[Text] = []
    extra_checks: list[ExtraCheck] = []
    ready: Literal["blocking", "approval", "warn"] = "approval"
    max_parallel: Annotated[int, msgspec.Meta(ge=1, le=16, description="a number from 1 to 16")] = 3
    timeout: Annotated[int, msgspec.Meta(ge=1, description="a number of seconds")] = 300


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
