"""The workbench, opened on the demo's project."""

from pathlib import Path

from .app import GateworkApp

_OPENING_SECONDS = 20


class DemoApp(GateworkApp):
    def __init__(self, project: Path, brief: Path, recording: Path, opening: str, *, sandbox: bool) -> None:
        super().__init__(project, brief, "replay", sandbox=sandbox, recording=recording)
        self._opening = opening

    def on_ready(self) -> None:
        message = f"{self._opening} You press the keys, and each recorded answer is suggested."
        self.notify(message, title="A demo", timeout=_OPENING_SECONDS)
