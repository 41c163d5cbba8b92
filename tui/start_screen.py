"""The first screen of a new project: an idea, or the name of a brief."""

import os
from dataclasses import dataclass
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Static

from .keys.keymap import key
from .keys.reasons import Explaining, unless
from .keys.table import START
from .requests import QuickWanted
from .text import content
from .widgets.key_bar import KeyBar
from .widgets.text_box import TextBox
from .widgets.top_bar import TopBar

_BACKEND_NOTES = {
    "offline": "No model will be used: built-in rules sort your own words. Set ANTHROPIC_API_KEY to have models draft.",
    "anthropic": "Anthropic's models will draft. You see an estimate before anything is spent.",
    "host": "Your own agent will draft, through `gatework agent next` and `gatework agent submit`.",
    "replay": "A recording will reply. No model is called.",
    "command": "The coding agent that your settings name will draft.",
    "openai": "The OpenAI-compatible server that your settings name will draft.",
}
_IMPORTS = "The path of a Spec Kit, OpenSpec, Kiro or CSV source imports it.\n"


class OpeningScreen(Screen[None]):
    """Shown for the moment that it takes to read an existing project."""

    def __init__(self, project: Path) -> None:
        super().__init__()
        self._project = project

    def compose(self) -> ComposeResult:
        yield TopBar(self._project.name)
        yield Static(content((" Reading the project…", "dim")))


class StartScreen(Explaining, Screen[None]):
    BINDINGS = [*START]

    @dataclass
    class Started(Message):
        brief: Path | str

    def __init__(self, project: Path) -> None:
        super().__init__()
        self._project = project
        self._box = TextBox("An idea in a few sentences, or the path of a brief")
        self._problem = Static(id="problem")
        self._other_ways = Static(_IMPORTS, classes="hint")
        self._backend_note = Static("\n", classes="hint")
        self._has_code = False

    def compose(self) -> ComposeResult:
        yield TopBar(self._project.name)
        with Vertical(classes="card"):
            about = "A short interview follows; then requirements, a design and a QA strategy, each for you to sign."
            yield Static(content(("What do you want to build?\n", "bold"), about))
            yield from (self._box, self._problem, self._other_ways, self._backend_note)
        yield KeyBar()

    def show_backend(self, name: str) -> None:
        self._backend_note.update(content(_BACKEND_NOTES[name]))

    def offer_adoption(self) -> None:
        self._has_code = True
        self._other_ways.update(
            content(
                ("There is code here. ", "bold $foreground"),
                (key("start.adopt"), "bold $primary"),
                " drafts a spec from it; ",
                (key("start.quick"), "bold $primary"),
                " does a small job on it, with no spec.\n",
                _IMPORTS,
            )
        )
        self.refresh_bindings()

    def why_not(self, action: str) -> str:
        is_open = self._has_code or action not in ("adopt", "quick")
        return unless(is_open, "That is for a folder where git tracks code, and there is no spec.")

    async def action_adopt(self) -> None:
        await self.app.run_action("adopt")

    async def action_quick(self) -> None:
        if text := self._box.text.strip():
            self.post_message(QuickWanted(text))
        else:
            await self.app.run_action("quick")

    def show_problem(self, problem: str) -> None:
        self._problem.update(content(problem))

    def on_text_box_sent(self, sent: TextBox.Sent) -> None:
        if sent.text:
            self.post_message(self.Started(_as_file(sent.text, self._project) or sent.text))

    def action_edit(self) -> None:
        from ..core.workspace.editor import edited
        from .editing import outside

        if (saved := outside(self, lambda: edited(self._box.text, "brief.md"))) is not None:
            self._box.text = saved


def _as_file(typed: str, project: Path) -> Path | None:
    """A mistyped file name must be reported, not taken for an idea. A dropped file arrives quoted or escaped."""
    name = os.path.expanduser(typed.strip("'\"").replace("\\ ", " "))  # noqa: PTH111 (Path's raises on ~nobody)
    for path in (Path(name), project / name):
        if os.path.exists(path):  # noqa: PTH110 (Path's raises on a long name)
            return path
    is_named_like_one = len(name.split()) == 1 and (
        name.endswith((".md", ".txt", ".csv")) or name.startswith(("/", "./", "../"))
    )
    return Path(name) if is_named_like_one else None
