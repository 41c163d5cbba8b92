"""gatework check"""

import asyncio
from argparse import Namespace
from collections import Counter
from dataclasses import asdict

from ..core.workbench import Workbench
from ..validators.text import count
from .output import Exit, say, say_findings, say_json


def check(arguments: Namespace) -> Exit:
    fail_on = [name.strip() for name in arguments.fail_on.split(",") if name.strip()]
    report = asyncio.run(Workbench(arguments.project).check(strict=arguments.strict, fail_on=fail_on))
    if arguments.json:
        say_json({"findings": [asdict(finding) for finding in report.findings]})
    else:
        say_findings(report.findings)
        tally = Counter(finding.severity for finding in report.findings)
        found = f"{count(tally['error'], 'error')}, {count(tally['warn'], 'warning')}, {count(tally['info'], 'note')}"
        say(f"{count(report.artifacts, 'artifact')}: {found}")
    return Exit.DONE if report.passed else Exit.CHECK_FAILED
