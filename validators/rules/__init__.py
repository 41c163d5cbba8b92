"""Every rule that needs nothing but the text of the set."""

from ..findings import Finding, Rule, rules_in
from ..specset import SpecSet
from . import bodies, design_lint, diagrams, notes, structure, traceability, wording

RULES: dict[str, Rule] = {
    name: rule
    for module in (structure, traceability, diagrams, bodies, notes, wording, design_lint)
    for name, rule in rules_in(module).items()
}


def check(spec: SpecSet, rules: dict[str, Rule] = RULES) -> list[Finding]:
    findings = [rule.finding(hit) for rule in rules.values() for hit in rule.detect(spec)]
    return sorted(findings, key=lambda finding: (finding.path, finding.line))
