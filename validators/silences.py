"""The team's settings: findings that it has chosen not to hear, each with its reason."""

from collections.abc import Iterable, Mapping

import msgspec

from .document import Unparseable, line_at, load_mapping
from .findings import Finding, Rule
from .kinds import ROOT
from .schemas import Strict, Text
from .specset import SpecSet
from .suggestions import close_to, did_you_mean

TEAM_SETTINGS = f"{ROOT}/gatework/settings.yaml"
FORMAT = 1


class Silence(Strict, frozen=True, kw_only=True):
    rule: Text
    artifact: Text
    reason: Text


class TeamSettings(Strict, frozen=True, kw_only=True):
    format: int = FORMAT
    silence: list[Silence] = []


def silences(spec: SpecSet, rules: Mapping[str, Rule]) -> list[Silence]:
    """Raises `Unparseable` for the first fault in the settings."""
    text = spec.text(TEAM_SETTINGS) if spec.is_sound(TEAM_SETTINGS) else ""
    if not text:
        return []
    from .misfits import misfits

    fields = {key: value for key, value in load_mapping(text).items() if value is not None}
    if isinstance(version := fields.get("format"), int) and version > FORMAT:
        raise Unparseable(
            f"format {version} is from a newer Gatework", line_at(text, ["format"]), "upgrade to read it"
        )
    for keys, problem, fix in misfits(fields, TeamSettings):
        raise Unparseable(problem, line_at(text, keys), fix)
    listed = msgspec.convert(fields, TeamSettings).silence
    for position, silence in enumerate(listed):
        rule = rules.get(silence.rule)
        if rule is None or rule.severity == "error":
            problem = (
                f"{silence.rule} is an error, and cannot be silenced"
                if rule
                else f"there is no rule '{silence.rule}'"
            )
            fix = "" if rule else did_you_mean(close_to(silence.rule, rules))
            raise Unparseable(problem, line_at(text, ["silence", position, "rule"]), fix)
    return listed


def unsilenced(findings: Iterable[Finding], listed: Iterable[Silence]) -> list[Finding]:
    """A silence names an artifact by its ID, or a file by its path under .sdlc."""
    quiet = {(silence.rule, silence.artifact.removeprefix(f"{ROOT}/")) for silence in listed}
    return [
        one
        for one in findings
        if one.severity == "error"
        or quiet.isdisjoint([(one.rule, one.artifact_id), (one.rule, one.path.removeprefix(f"{ROOT}/"))])
    ]
