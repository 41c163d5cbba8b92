"""gatework gate, and gatework verify"""

import asyncio
from argparse import Namespace
from collections.abc import Iterable
from textwrap import indent
from typing import TYPE_CHECKING

from ...core.workbench import Workbench
from ..output import Exit, say, say_json

if TYPE_CHECKING:
    from ...core.cards.gate.verdict import Check

EXITS = {"pass": Exit.DONE, "fail": Exit.CHECK_FAILED, "needs-review": Exit.WAITING}
_MARKS = {"pass": "✓", "fail": "✗", "needs-review": "?", "skipped": "·"}


def gate(arguments: Namespace) -> Exit:
    card = arguments.card if arguments.card.exists() else arguments.project / arguments.card
    verdict = asyncio.run(
        Workbench(arguments.project, sandbox=arguments.sandbox).gate(
            card,
            pinned=arguments.pinned,
            head=arguments.head,
            setup=arguments.setup,
            timeout=arguments.timeout,
            probe=arguments.probe,
        )
    )
    if arguments.json:
        say_json(verdict.model_dump(mode="json"))
    else:
        say_checks(verdict.checks)
        for line in verdict.hollow:
            say(f"  {'hollow':<14}{line}")
        say(f"\n{verdict.card}: {verdict.verdict} (sandbox: {verdict.sandbox})")
    return EXITS[verdict.verdict]


def verify(arguments: Namespace) -> Exit:
    verdict = asyncio.run(Workbench(arguments.project, sandbox=arguments.sandbox).verify(ci=arguments.ci))
    if arguments.json:
        say_json(verdict.model_dump(mode="json", exclude={"card", "pinned", "hollow"}) | {"of": verdict.card})
    else:
        say_checks(verdict.checks)
        say(f"\n{verdict.verdict}, on {verdict.card} (sandbox: {verdict.sandbox})")
    return EXITS[verdict.verdict]


def say_checks(checks: Iterable["Check"]) -> None:
    for check in checks:
        say(f"{_MARKS[check.status]} {check.name:<14}{indent(check.evidence, ' ' * 16).lstrip()}")
