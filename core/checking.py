"""Every model-free rule, on the set as it is on disk. It imports little, since CI runs it most."""

from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from ..validators.findings import Finding
from ..validators.kinds import ROOT
from ..validators.rules import RULES, check
from .errors import GateworkError
from .sdlc.store import read_set


@dataclass(frozen=True)
class CheckReport:
    findings: list[Finding]
    artifacts: int
    passed: bool


def check_project(project: Path, strict: bool, fail_on: Collection[str]) -> CheckReport:
    for name in fail_on:
        if name not in RULES:
            hint = "".join(f"; did you mean {close}?" for close in get_close_matches(name, RULES, n=1))
            raise GateworkError(f"there is no rule '{name}'{hint}")
    spec = read_set(project).parsed()
    if not spec.stages:
        raise GateworkError(f"there is no spec set in {project / ROOT}; write one with `gatework spec BRIEF`")
    findings = check(spec)

    def fails(finding: Finding) -> bool:
        is_strictly_wrong = strict and finding.severity == "warn" and not RULES[finding.rule].advisory
        return finding.severity == "error" or finding.rule in fail_on or is_strictly_wrong

    return CheckReport(findings, len(spec.artifacts), passed=not any(map(fails, findings)))
