"""The themes on offer and the one in use. A person's own are read again when they are saved."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_config_path, user_state_path
from textual.app import App

from ..core.errors import GateworkError
from ..themes.palettes import PALETTES, ansi_colours, theme
from .text import complain


def themes_folder() -> Path:
    return user_config_path("gatework") / "themes"


class Theming:
    def __init__(self, app: App[Any]) -> None:
        self._app, self._memo = app, user_state_path("gatework") / "theme"
        self.palettes = dict(PALETTES)
        self._saved: dict[Path, int] = {}
        self._problems = self._read_changed()
        remembered = ""
        with suppress(OSError, UnicodeDecodeError):
            remembered = self._memo.read_text(encoding="utf-8")
        self._wear(remembered if remembered in self.palettes else "dark")

    def choose(self, name: str) -> None:
        self._wear(name)
        with suppress(OSError):
            self._memo.parent.mkdir(parents=True, exist_ok=True)
            self._memo.write_text(name, encoding="utf-8")

    def choose_next(self) -> None:
        names = list(self.palettes)
        self.choose(names[(names.index(self._app.theme) + 1) % len(names)])

    def look_for_changes(self) -> None:
        worn = self.palettes[self._app.theme]
        problems, self._problems = self._problems + self._read_changed(), []
        for problem in problems:
            complain(self._app, problem, "This theme is not used")
        if self.palettes[self._app.theme] != worn:
            self._wear(self._app.theme)
            self._app.mutate_reactive(App.theme)  # pyright: ignore[reportUnknownMemberType]

    def _wear(self, name: str) -> None:
        self._app.register_theme(made := theme(name, self.palettes[name]))
        self._app.ansi_theme_dark = self._app.ansi_theme_light = ansi_colours(made)
        self._app.theme = name

    def _read_changed(self) -> list[str]:
        problems: list[str] = []
        for path in sorted(themes_folder().glob("*.y*ml")):
            # An editor may have moved the file aside, to save it.
            with suppress(OSError):
                if path.suffix in (".yaml", ".yml") and self._saved.get(path) != (
                    now := path.stat().st_mtime_ns
                ):
                    self._saved[path] = now
                    problems += self._read(path)
        return problems

    def _read(self, path: Path) -> list[str]:
        # Whoever has no theme of their own does not wait for YAML before the first frame.
        from .theme_file import read_palette

        try:
            # Textual makes a CSS class of the name.
            self.palettes[re.sub(r"[^\w-]", "-", path.stem, flags=re.ASCII)] = read_palette(path)
        except GateworkError as error:
            return [str(error)]
        return []
