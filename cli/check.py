"""gatework check, and gatework lint"""

import gc
import os
from argparse import Namespace
from collections import Counter
from pathlib import Path

from ..core.checking import RULES, CheckReport, check_project, rule_named
from ..validators.kinds import stage_of
from ..validators.text import count
from .diagnostics import as_json, say_annotations, say_findings
from .output import Exit, remark, say, say_json


def check(arguments: Namespace) -> Exit:
    if arguments.explain:
        return _explain(arguments)
    # The set is read once and kept to the end, so collecting would only walk it again and again.
    gc.disable()
    try:
        project: Path = arguments.project.resolve()
        fixed = _fix(project) if arguments.fix else []
        fail_on = [name.strip() for names in arguments.fail_on for name in names.split(",") if name.strip()]
        report = check_project(project, arguments.strict, fail_on)
    finally:
        gc.enable()
    if arguments.json:
        coverage = {
            name: {"covered": covered, "of": total} for name, (covered, total) in report.coverage.items()
        }
        facts = {
            "artifacts": report.artifacts,
            "silenced": report.silenced,
            "coverage": coverage,
            "fixed": fixed,
            "baseline": report.has_baseline,
        }
        say_json({"findings": as_json(report.findings), **facts})
    else:
        if arguments.github or os.environ.get("GITHUB_ACTIONS") == "true":
            say_annotations(report.findings, project)
        say_findings(report.findings, report.files, arguments.project)
        say(_summary(report))
    return Exit.DONE if report.passed else Exit.CHECK_FAILED


def lint(arguments: Namespace) -> Exit:
    from ..core import linting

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
    from ..core.repairs import fix

    for path in (fixed := fix(project)):
        remark(f"Rebuilt {path}")
    return fixed


def _explain(arguments: Namespace) -> Exit:
    rules = list(RULES.values()) if arguments.explain == "all" else [rule_named(arguments.explain)]
    if arguments.json:
        say_json(
            {
                "rules": [
                    {
                        "rule": one.name,
                        "severity": one.severity,
                        "advisory": one.advisory,
                        "reason": one.reason,
                    }
                    for one in rules
                ]
            }
        )
    else:
        say("\n".join(f"{one.name} ({one.kind})\n    {one.reason}" for one in rules))
    return Exit.DONE


def _summary(report: CheckReport) -> str:
    tally = Counter(finding.severity for finding in report.findings)
    found = [
        count(tally[severity], noun)
        for severity, noun in (("error", "error"), ("warn", "warning"), ("info", "note"))
    ]
    found += [f"{report.silenced} silenced"] * bool(report.silenced)
    lines = [f"{covered} of {total} {name}" for name, (covered, total) in report.coverage.items()]
    lines.append(f"{count(report.artifacts, 'artifact')}: {', '.join(found)}")
    if any("gatework migrate" in finding.fix for finding in report.findings):
        lines.append("This set has older shapes. `gatework migrate` upgrades them.")
    elif not report.artifacts and not any(map(stage_of, report.files)):
        lines.append(
            "There is no spec, so only the cards' evidence was checked. `gatework adopt` drafts one."
        )
    elif report.passed and not report.has_baseline:
        lines.append("This set has no baseline. `gatework sign` records one, so that later edits show.")
    return "\n".join(lines)
