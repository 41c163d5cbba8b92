"""A dark and a light theme. Text in the panes uses ANSI colour names, which each theme maps to its own."""

from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path
from rich.terminal_theme import TerminalTheme
from textual.color import Color
from textual.theme import Theme

STYLESHEET = Path(__file__).parent / "workbench.tcss"


def _theme(name: str, **colours: str) -> Theme:
    cursor = {"block-cursor-foreground": colours["foreground"], "block-cursor-text-style": "bold"}
    variables = cursor | {
        "block-cursor-background": f"{colours['primary']} 30%",
        "footer-background": colours["panel"],
    }
    return Theme(f"gatework-{name}", dark=name == "dark", variables=variables, **colours)  # pyright: ignore[reportArgumentType]


DARK = _theme(
    "dark",
    background="#14171c",
    surface="#14171c",
    panel="#20252d",
    foreground="#d5dae2",
    primary="#6cb2eb",
    accent="#6cb2eb",
    success="#7fc98b",
    warning="#e5b567",
    error="#ee7d7d",
)
LIGHT = _theme(
    "light",
    background="#fbfaf7",
    surface="#fbfaf7",
    panel="#ebe8e1",
    foreground="#23272e",
    primary="#1f63a8",
    accent="#1f63a8",
    success="#22703a",
    warning="#8f5a00",
    error="#b3261e",
)


def ansi_colours(theme: Theme) -> TerminalTheme:
    back, red, green, yellow, blue, fore = (
        Color.parse(colour or "").rgb
        for colour in (
            theme.background,
            theme.error,
            theme.success,
            theme.warning,
            theme.primary,
            theme.foreground,
        )
    )
    return TerminalTheme(back, fore, [back, red, green, yellow, blue, blue, blue, fore])


def remembered() -> str:
    with suppress(OSError, UnicodeDecodeError):
        if _memo().read_text(encoding="utf-8") == LIGHT.name:
            return LIGHT.name
    return DARK.name


def remember(name: str) -> None:
    with suppress(OSError):
        _memo().parent.mkdir(parents=True, exist_ok=True)
        _memo().write_text(name, encoding="utf-8")


def _memo() -> Path:
    return user_state_path("gatework") / "theme"
