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
    text = spec.sound_text(TEAM_SETTINGS)
    listed = read_team_settings(text).silence
    for position, silence in enumerate(listed):
        if silence.rule not in rules:
            problem, fix = f"there is no rule '{silence.rule}'", did_you_mean(close_to(silence.rule, rules))
        elif rules[silence.rule].severity == "error":
            problem, fix = f"{silence.rule} is an error, and cannot be silenced", ""
        else:
            continue
        raise Unparseable(problem, line_at(text, ["silence", position, "rule"]), fix)
    return listed


def unsilenced(findings: Iterable[Finding], listed: Iterable[Silence]) -> list[Finding]:
    """A silence names an artifact by its ID, or a file by its path under .sdlc."""
    quiet = {(silence.rule, silence.artifact.removeprefix(f"{ROOT}/")) for silence in listed}

    def is_silenced(finding: Finding) -> bool:
        names = (finding.artifact_id, finding.path.removeprefix(f"{ROOT}/"))
        return finding.severity != "error" and any((finding.rule, name) in quiet for name in names)

    return [finding for finding in findings if not is_silenced(finding)]
