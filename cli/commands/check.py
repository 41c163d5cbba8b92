"""gatework check, and gatework lint"""

import os
from argparse import Namespace
from collections import Counter
from pathlib import Path

from ...core.checking import RULES, CheckReport, check_project, rule_named
from ...validators.kinds import stage_of
from ...validators.text import count
from ..diagnostics import as_json, say_annotations, say_findings
from ..output import Exit, remark, report, say, say_json
from . import no_garbage_collection


def check(arguments: Namespace) -> Exit:
    if arguments.explain:
        return _explain(arguments)
    project: Path = arguments.project.resolve()
    fail_on = [name.strip() for names in arguments.fail_on for name in names.split(",") if name.strip()]
    with no_garbage_collection():
        fixed = _fix(project) if arguments.fix else []
        checked = check_project(project, arguments.strict, fail_on)
    if arguments.json:
        say_json(_as_document(checked, fixed))
    else:
        if arguments.github or os.environ.get("GITHUB_ACTIONS") == "true":
            say_annotations(checked.findings, project)
        say_findings(checked.findings, checked.files, arguments.project)
        say(_summary(checked))
    return Exit.DONE if checked.passed else Exit.CHECK_FAILED


def lint(arguments: Namespace) -> Exit:
    from ...core import linting

    text = linting.read_list(arguments.file)
    findings = linting.lint(text, str(arguments.file))
    if arguments.json:
        say_json({"findings": as_json(findings)})
    else:
        say_findings(findings, {str(arguments.file): text})
        lines = [line for line in text.split("\n") if line.strip()]
        say(f"{count(len(lines), 'line')}: {count(len(findings), 'finding')}")
    return Exit.DONE


def _fix(project: Path) -> list[str]:
    from ...core.repairs import fix

    for path in (fixed := fix(project)):
        remark(f"Rebuilt {path}")
    return fixed


def _explain(arguments: Namespace) -> Exit:
    rules = list(RULES.values()) if arguments.explain == "all" else [rule_named(arguments.explain)]
    entries = [
        {"rule": rule.name, "severity": rule.severity, "advisory": rule.advisory, "reason": rule.reason}
        for rule in rules
    ]
    text = "\n".join(f"{rule.name} ({rule.kind})\n    {rule.reason}" for rule in rules)
    report(arguments, {"rules": entries}, text)
    return Exit.DONE


def _as_document(checked: CheckReport, fixed: list[str]) -> dict[str, object]:
    coverage = checked.coverage.items()
    return {
        "findings": as_json(checked.findings),
        "artifacts": checked.artifacts,
        "silenced": checked.silenced,
        "coverage": {name: {"covered": covered, "of": total} for name, (covered, total) in coverage},
        "fixed": fixed,
        "baseline": checked.has_baseline,
    }


def _summary(checked: CheckReport) -> str:
    tally = Counter(finding.severity for finding in checked.findings)
    totals = [
        count(tally[severity], noun)
        for severity, noun in (("error", "error"), ("warn", "warning"), ("info", "note"))
    ]
    if checked.silenced:
        totals.append(f"{checked.silenced} silenced")
    lines = [f"{covered} of {total} {name}" for name, (covered, total) in checked.coverage.items()]
    lines.append(f"{count(checked.artifacts, 'artifact')}: {', '.join(totals)}")
    if any("gatework migrate" in finding.fix for finding in checked.findings):
        lines.append("This set has older shapes. `gatework migrate` upgrades them.")
    elif not checked.artifacts and not any(map(stage_of, checked.files)):
        lines.append(
            "There is no spec, so only the cards' evidence was checked. `gatework adopt` drafts one."
        )
    elif checked.passed and not checked.has_baseline:
        lines.append("This set has no baseline. `gatework sign` records one, so that later edits show.")
    return "\n".join(lines)
