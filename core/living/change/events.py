"""What a change tells a front end."""

from ....validators.findings import Finding
from ...engine.events import Event
from ...sdlc.records import SignedAs

_WORDING = {"approved": "signed", "draft": "kept as a draft", "unattended": "left as a draft (unattended)"}


class Changed(Event):
    """`signed_as` is None if there was nothing to change. `reopens` are cards."""

    signed_as: SignedAs | None = None
    added: list[str] = []
    revised: list[str] = []
    retired: list[str] = []
    cleared: list[str] = []
    reopens: list[str] = []
    findings: list[Finding] = []
    commit: str = ""

    @property
    def summary(self) -> str:
        if self.signed_as is None:
            return "Nothing was changed."
        parts = {
            "Added": self.added,
            "Revised": self.revised,
            "Retired": self.retired,
            "Still holds": self.cleared,
            "Reopens": self.reopens,
        }
        committed = f", and committed as {self.commit}" if self.commit else ""
        lines = (f"  {verb:<13}{', '.join(ids)}" for verb, ids in parts.items() if ids)
        return "\n".join([f"The change is {_WORDING[self.signed_as]}{committed}.", *lines])
