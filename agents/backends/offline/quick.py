"""A small job as one card, in the person's own words."""

import re

from ....validators.text import shorten
from ...contracts.quick import MOST_LINES, QuickCard, QuickLine, QuickTask
from .cards import usual_test_command

LONGEST_REQUEST = 2_000
_LISTED = re.compile(r"^\s*(?:[-*+•]|\d+[.)])\s+(\S.*)", re.MULTILINE)


def write_card(task: QuickTask) -> QuickCard:
    """Each item of a list is a line to prove. Rules can judge a job's size only by its length."""
    wanted: list[str] = _LISTED.findall(task.request) or [task.request]
    is_too_large = len(wanted) > MOST_LINES or len(task.request) > LONGEST_REQUEST
    limits = f"With no model, a job has at most {MOST_LINES} points and {LONGEST_REQUEST:,} characters."
    return QuickCard(
        verdict="too_large" if is_too_large else "fits",
        reason=limits if is_too_large else "",
        title=shorten(task.request.partition("\n")[0].strip("-*•# .:") or "A small job", 80),
        objective="",
        size="S",
        risk="low",
        kind="swe",
        files_owned=["**"],
        reading=[],
        setup=task.setup,
        acceptance=[task.test_command or usual_test_command(task.files)],
        dod=[QuickLine(text=one, proof="tests", check="", preserves=False) for one in wanted],
    )
