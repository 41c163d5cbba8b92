"""What a release and a delegation tell a front end."""

from typing import Literal

from ...agents.contracts.cards import Finding
from ..engine.events import Event


class Released(Event):
    logged = "always"
    signed_as: str
    summary: str
    caveats: list[str]


class Delegated(Event):
    """What a delegated role hands back. It is the role's own word: no gate has judged it.

    `base` says what the role worked on. `branch` holds a builder's changes to `files`, if it made any.
    """

    logged = "always"
    role: str
    task: str
    result: Literal["done", "partly done", "not done"]
    summary: str
    detail: str = ""
    findings: list[Finding] = []
    ran: list[str] = []
    unverified: list[str] = []
    base: str = ""
    branch: str = ""
    files: list[str] = []
    proved: Literal[False] = False

    def markdown(self) -> str:
        lists = {
            "Findings": self.findings,
            "Changed": self.files,
            "Ran, by its own account": self.ran,
            "Not verified": self.unverified,
        }
        blocks = [
            f"# {self.role}: {self.result}",
            "\n".join(f"> {line}" for line in self.task.splitlines()),
            self.summary,
            self.detail.strip(),
            *(
                f"## {name}\n" + "".join(f"\n- {line}" for line in lines)
                for name, lines in lists.items()
                if lines
            ),
            self._disclaimer(),
        ]
        return "\n\n".join(filter(None, blocks)) + "\n"

    def _disclaimer(self) -> str:
        if self.branch:
            return (
                f"Unproved: the work is on `{self.branch}`, one commit after {self.base}. No gate has judged it, "
                f"and it is merged nowhere. `gatework run check {self.branch}~1..{self.branch}` judges it."
            )
        if self.base:
            return f"Unproved: this is the role's own word on {self.base}. Nothing was changed."
        return ""
