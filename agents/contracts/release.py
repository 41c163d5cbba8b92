"""The security reviewer."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from ...validators.patterns import path_fault
from ..role import Role
from .cards import Finding, Judged
from .common import MaybeText, Shape, Summary, Text, one_each


class SecurityTask(Shape):
    product: str
    boundaries: list[Summary]
    requirements: list[Summary]
    sensitive: list[str]
    diff: str
    earlier_blockers: list[str]


class Weakness(Finding):
    shown_by: MaybeText = Field(
        description="For a blocker, the result that a test would check; otherwise ''."
    )
    files: list[Text] = Field(description="For a blocker, the files that its fix must change.")


class SecurityReport(Shape):
    checked: list[Judged] = Field(description="One for each boundary and requirement, by its id.")
    findings: Annotated[list[Weakness], Field(max_length=25)]


def _check(task: SecurityTask, report: SecurityReport) -> Iterator[str]:
    wanted = (one.id for one in (*task.boundaries, *task.requirements))
    yield from one_each((one.id for one in report.checked), wanted, "checked")
    blockers = [one for one in report.findings if one.kind == "blocking"]
    for blocker in blockers:
        if not (blocker.shown_by and blocker.files):
            yield f"the blocker '{blocker.problem}' needs shown_by and files"
        yield from filter(None, map(path_fault, blocker.files))
    if not report.findings:
        yield from (
            f"{one.id} is unmet, and needs a finding" for one in report.checked if one.result == "unmet"
        )


SECURITY_REVIEWER = Role("security-reviewer", SecurityTask, SecurityReport, _check, "lifecycle")
