"""Every rule that needs no model."""

from ..findings import Finding, Rule
from ..specset import SpecSet
from . import design_lint, diagrams, structure, traceability, wording

RULES: dict[str, Rule] = {
    rule.name: rule
    for module in (structure, diagrams, traceability, wording, design_lint)
    for rule in vars(module).values()
    if isinstance(rule, Rule)
}


def check(spec: SpecSet) -> list[Finding]:
    findings = [finding for rule in RULES.values() for finding in rule.run(spec)]
    return sorted(findings, key=lambda finding: (finding.path, finding.line))
