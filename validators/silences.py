"""Findings that the team has chosen not to hear, each with its reason."""

from collections.abc import Iterable, Mapping

from .document import Unparseable, line_at
from .findings import Finding, Rule
from .kinds import ROOT
from .specset import SpecSet
from .suggestions import close_to, did_you_mean
from .team import TEAM_SETTINGS, Silence, read_team_settings


def silences(spec: SpecSet, rules: Mapping[str, Rule]) -> list[Silence]:
    """Raises `Unparseable` for the first fault in the settings."""
    text = spec.text(TEAM_SETTINGS) if spec.is_sound(TEAM_SETTINGS) else ""
    listed = read_team_settings(text).silence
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
