"""Every model-free rule, on the set as it is on disk. It imports little, since CI runs it most."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..validators import rules
from ..validators.companions import DRIVERS, asr_ids
from ..validators.document import Unparseable
from ..validators.findings import Finding, Rule, rules_in
from ..validators.kinds import ROOT
from ..validators.schemas import Component, Requirement, Strategy
from ..validators.silences import silences, unsilenced
from ..validators.specset import SpecSet
from ..validators.suggestions import close_to, did_you_mean
from ..validators.team import TEAM_SETTINGS
from .access import reading
from .errors import GateworkError
from .living import staleness
from .living.baseline import Baseline
from .sdlc import derived
from .sdlc.store import read_set

# These judge what the files say, whatever was signed.
CONTENT_RULES = rules.RULES | rules_in(derived)
RULES: dict[str, Rule] = CONTENT_RULES | rules_in(staleness)


@dataclass(frozen=True)
class CheckReport:
    """`coverage` gives how many of how many. `files` holds the text that the findings point into."""

    findings: list[Finding]
    artifacts: int
    passed: bool
    silenced: int
    coverage: dict[str, tuple[int, int]]
    files: Mapping[str, str] = field(repr=False)
    has_baseline: bool


def check_project(project: Path, strict: bool = False, fail_on: Collection[str] = ()) -> CheckReport:
    fatal = {rule_named(name).name for name in fail_on}
    with reading(project):
        spec = existing_set(project, or_cards=True)
    everything = findings_in(spec, project)
    findings = without_silenced(spec, everything)

    def fails(finding: Finding) -> bool:
        is_strictly_wrong = strict and finding.severity == "warn" and not RULES[finding.rule].advisory
        return finding.severity == "error" or finding.rule in fatal or is_strictly_wrong

    return CheckReport(
        findings=findings,
        artifacts=len(spec.artifacts),
        passed=not any(map(fails, findings)),
        silenced=len(everything) - len(findings),
        coverage=_coverage(spec),
        files=spec.files,
        has_baseline=Baseline.of(spec).exists,
    )


def findings_in(spec: SpecSet, project: Path) -> list[Finding]:
    """An edit that has broken an artifact cannot be signed, so what it puts in doubt waits until it is mended."""
    findings = rules.check(spec, CONTENT_RULES) if spec.stages else []
    errors = (finding for finding in findings if finding.severity == "error")
    Baseline.of(spec).unknown |= {error.artifact_id for error in errors if error.artifact_id}
    findings += rules.check(spec, rules_in(staleness) | staleness.with_the_code_of(project))
    return sorted(findings, key=lambda finding: (finding.path, finding.line))


def existing_set(project: Path, *, or_cards: bool = False) -> SpecSet:
    """Quick jobs leave cards and evidence in a project that has no spec."""
    spec = read_set(project).parsed()
    cards = (path for path in spec.files if path.startswith(f"{ROOT}/gatework/cards/"))
    if not spec.stages and not (or_cards and any(cards)):
        raise GateworkError(f"there is no spec set in {project / ROOT}; write one with `gatework spec BRIEF`")
    return spec


def without_silenced(spec: SpecSet, findings: list[Finding]) -> list[Finding]:
    try:
        return unsilenced(findings, silences(spec, RULES))
    except Unparseable as error:
        raise GateworkError(error.in_file(TEAM_SETTINGS)) from None


def rule_named(name: str) -> Rule:
    if name not in RULES:
        hint = did_you_mean(close_to(name, RULES)) or "`gatework check --explain all` lists them"
        raise GateworkError(f"there is no rule '{name}'; {hint}")
    return RULES[name]


def _coverage(spec: SpecSet) -> dict[str, tuple[int, int]]:
    requirements = {requirement.id for requirement in spec.live(Requirement)}
    shares: dict[str, tuple[set[str], set[str]]] = {}
    if "design" in spec.stages:
        functional = {fr.id for fr in spec.live(Requirement, "functional")}
        shares["FRs with a component"] = functional, spec.cited_by(Component)
    if "qa" in spec.stages:
        tested = spec.cited_by(Strategy)
        shares["requirements with a test strategy"] = requirements, tested
        significant = requirements.intersection(asr_ids(spec.text(DRIVERS)))
        shares["architecturally significant ones with a test strategy"] = significant, tested
    return {name: (len(ids & covered), len(ids)) for name, (ids, covered) in shares.items() if ids}
