"""The themes on offer and the one in use. A person's own are read again when they are saved."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_config_path, user_state_path
from textual.app import App

from ..core.errors import GateworkError
from ..themes.palettes import PALETTES, ansi_colours, theme_of
from .text import complain

_WATCH_SECONDS = 1


def themes_folder() -> Path:
    return user_config_path("gatework") / "themes"


class Theming:
    def __init__(self, app: App[Any]) -> None:
        self.palettes = dict(PALETTES)
        self._app = app
        self._choice_file = user_state_path("gatework") / "theme"
        self._modified_at: dict[Path, int] = {}
        self._unreported: list[str] = []
        self._read_changed_files()
        remembered = ""
        with suppress(OSError, UnicodeDecodeError):
            remembered = self._choice_file.read_text(encoding="utf-8")
        self._use(remembered if remembered in self.palettes else "dark")

    def choose(self, name: str) -> None:
        self._use(name)
        with suppress(OSError):
            self._choice_file.parent.mkdir(parents=True, exist_ok=True)
            self._choice_file.write_text(name, encoding="utf-8")

    def choose_next(self) -> None:
        names = list(self.palettes)
        self.choose(names[(names.index(self._app.theme) + 1) % len(names)])

    def watch_files(self) -> None:
        self._look_for_changes()
        self._app.set_interval(_WATCH_SECONDS, self._look_for_changes)

    def _look_for_changes(self) -> None:
        in_use = self.palettes[self._app.theme]
        self._read_changed_files()
        while self._unreported:
            complain(self._app, self._unreported.pop(0), "This theme is not used")
        if self.palettes[self._app.theme] != in_use:
            self._use(self._app.theme)
            self._app.mutate_reactive(App.theme)  # pyright: ignore[reportUnknownMemberType]

    def _use(self, name: str) -> None:
        theme = theme_of(name, self.palettes[name])
        self._app.register_theme(theme)
        self._app.ansi_theme_dark = self._app.ansi_theme_light = ansi_colours(self.palettes[name])
        self._app.theme = name

    def _read_changed_files(self) -> None:
        folder = themes_folder()
        for path in sorted([*folder.glob("*.yaml"), *folder.glob("*.yml")]):
            # An editor may have moved the file aside, to save it.
            with suppress(OSError):
                modified_at = path.stat().st_mtime_ns
                if self._modified_at.get(path) != modified_at:
                    self._modified_at[path] = modified_at
                    self._read(path)

    def _read(self, path: Path) -> None:
        # Whoever has no theme of their own does not wait for YAML before the first frame.
        from .theme_file import read_palette

        # Textual makes a CSS class of the name.
        name = re.sub(r"[^\w-]", "-", path.stem, flags=re.ASCII)
        try:
            self.palettes[name] = read_palette(path)
        except GateworkError as error:
            self._unreported.append(str(error))
