"""The roles that take one task on their own, outside any card."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from ...validators.text import clean
from ..role import Role
from .cards import Finding
from .common import Shape, Summary, Text


class Errand(Shape):
    """`spec` is a digest, the artifacts nearest to the task first. `checks` are the team's own commands."""

    task: str
    spec: list[Summary]
    checks: list[str]
    hard_stops: list[str]


class Account(Shape):
    result: Literal["done", "partly done", "not done"]
    summary: Text = Field(description="The answer or the outcome, in at most three sentences.")
    detail: Annotated[str, AfterValidator(clean)] = Field(
        description="What the summary rests on, with files and lines; '' if there is no more to say."
    )
    findings: Annotated[list[Finding], Field(max_length=25)]
    ran: list[Text] = Field(description="Each command that you ran, and how it ended.")
    unverified: list[Text]


def _delegate(name: str) -> Role[Errand, Account]:
    return Role(name, Errand, Account, folder="delegation")


BUILDER = _delegate("delegated-builder")
VALIDATOR = _delegate("validator")
RESEARCHER = _delegate("researcher")
REVIEWER = _delegate("delegated-reviewer")
SPECIALIST = _delegate("delegated-specialist")

DELEGATES = {"builder": BUILDER, "validator": VALIDATOR, "researcher": RESEARCHER, "reviewer": REVIEWER}
