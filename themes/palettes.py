"""The built-in themes. Text in the panes uses ANSI colour names, which each theme maps to its own."""

from collections.abc import Mapping
from pathlib import Path

from rich.terminal_theme import TerminalTheme
from textual.color import Color
from textual.theme import Theme

FIRST_STYLESHEET = Path(__file__).parent / "first_frame.tcss"
STYLESHEET = Path(__file__).parent / "workbench.tcss"

PALETTES = {
    "dark": {
        "background": "#14171c",
        "panel": "#20252d",
        "foreground": "#d5dae2",
        "primary": "#6cb2eb",
        "success": "#7fc98b",
        "warning": "#e5b567",
        "error": "#ee7d7d",
        "border": "#44484e",
        "selection": "#2e455a",
    },
    "light": {
        "background": "#fbfaf7",
        "panel": "#ebe8e1",
        "foreground": "#23272e",
        "primary": "#1f63a8",
        "success": "#22703a",
        "warning": "#8f5a00",
        "error": "#b3261e",
        "border": "#c5c5c5",
        "selection": "#c6d6e5",
    },
    "high-contrast": {
        "background": "#000000",
        "panel": "#000000",
        "foreground": "#ffffff",
        "primary": "#5ce1ff",
        "success": "#5cff8a",
        "warning": "#ffe600",
        "error": "#ffa3a3",
        "border": "#c0c0c0",
        "selection": "#00249c",
    },
}


def theme_of(name: str, palette: Mapping[str, str]) -> Theme:
    return Theme(
        name,
        dark=Color.parse(palette["background"]).brightness < 0.5,
        background=palette["background"],
        surface=palette["background"],
        panel=palette["panel"],
        foreground=palette["foreground"],
        primary=palette["primary"],
        accent=palette["primary"],
        success=palette["success"],
        warning=palette["warning"],
        error=palette["error"],
        variables={
            "border-blurred": palette["border"],
            "block-cursor-foreground": palette["foreground"],
            "block-cursor-background": palette["selection"],
            "block-cursor-blurred-background": f"{palette['selection']} 60%",
            "block-cursor-text-style": "bold",
        },
    )


def ansi_colours(palette: Mapping[str, str]) -> TerminalTheme:
    rgb = {name: Color.parse(colour).rgb for name, colour in palette.items()}
    # Black, red, green, yellow, blue, magenta, cyan and white.
    names = ("background", "error", "success", "warning", "primary", "primary", "primary", "foreground")
    return TerminalTheme(rgb["background"], rgb["foreground"], [rgb[name] for name in names])
