"""Colours, the title and the bell, and what a fault of our own leaves behind."""

import os

import pytest
from platformdirs import user_log_path
from textual.color import Color

from gatework.core import GateworkError, Workbench
from gatework.core.settings import Settings
from gatework.themes.palettes import PALETTES
from gatework.tui import attention, theming
from gatework.tui.app import GateworkApp
from gatework.tui.theme_file import read_palette
from gatework.tui.theming import themes_folder
from gatework.tui.widgets.choice_view import ChoiceView
from tests.support.runs import BRIEF
from tests.tui.driving import workbench


def contrast(*colours):
    """As WCAG 2 defines it."""

    def luminance(colour):
        channels = Color.parse(colour).normalized
        linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))

    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize(("name", "least"), [("dark", 4.5), ("light", 4.5), ("high-contrast", 7)])
def test_text_stands_out_from_its_background(name, least):
    palette = PALETTES[name]
    inks = [palette[ink] for ink in ("foreground", "primary", "success", "warning", "error")]
    assert min(contrast(ink, palette[paper]) for ink in inks for paper in ("background", "panel")) >= least


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (b"base: light\nprimary: #ff0000", "mine.yaml:2: primary is not a colour; write it in quotes"),
        (b"\nprimry: red", "mine.yaml:2: 'primry' is not one of base, background"),
        (b"base: sepia", "mine.yaml:1: base: 'sepia' is not one of dark, light"),
        (b"error: red\n  panel: [", "mine.yaml:2"),
        (b"error: red\n# caf\xe9", "mine.yaml:2: it is not UTF-8"),
    ],
)
def test_a_broken_theme_names_its_line(tmp_path, text, fault):
    (path := tmp_path / "mine.yaml").write_bytes(text)
    with pytest.raises(GateworkError, match=fault):
        read_palette(path)


def test_a_broken_setting_names_its_line(settings):
    settings("budget: 2\nworkbench:\n  title: true\n  bell: loud\n")
    with pytest.raises(GateworkError, match=r"config.yaml:4: workbench.bell"):
        Settings.load()


async def test_a_theme_of_ones_own_is_remembered_and_read_again_when_it_is_saved(project, monkeypatch):
    monkeypatch.setattr(theming, "_WATCH_SECONDS", 0.05)
    themes_folder().mkdir(parents=True)
    (path := themes_folder() / "my paper.yaml").write_text('base: light\nbackground: "#fff0e0"')

    def save(text, time):
        path.write_text(text)
        os.utime(path, (time, time))

    async with workbench(project, size=(200, 24)) as ui:
        await ui.press("ctrl+t", "ctrl+t", "ctrl+t", then="What do you want")
        assert (ui.app.screen.styles.background.hex, ui.app.current_theme.dark) == ("#FFF0E0", False)
        save("background: nothing", 1)
        await ui.is_notified("my paper.yaml:1: background is not a colour")
        save("background: navy", 2)
        while ui.app.screen.styles.background.hex != "#000080":
            await ui.press()
    assert GateworkApp(project).theme == "my-paper"


async def test_with_no_color_nothing_has_one_and_the_row_in_hand_still_shows(project, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with workbench(project, BRIEF) as ui:
        await ui.reach_sign_off()
        await ui.press("j", then=("┏━ 4 Sign-off", "? FR-001", "1 + ---"))
        drawn = [
            segment
            for strip in ui.app.screen._compositor.render_strips()
            for segment in strip
            if segment.style
        ]
        colours = {
            colour for segment in drawn for colour in (segment.style.color, segment.style.bgcolor) if colour
        }
        assert all(colour.is_default for colour in colours)
        assert "? FR-001" in "".join(segment.text for segment in drawn if segment.style.reverse)


@pytest.mark.parametrize("is_wanted", [True, False])
async def test_the_title_and_the_bell_tell_that_the_run_needs_someone(
    project, settings, monkeypatch, is_wanted
):
    written = []
    settings(f"workbench: {{bell: {is_wanted}, title: {is_wanted}}}")
    monkeypatch.setattr(GateworkApp, "write_to_terminal", lambda _, codes: written.append(codes))
    monkeypatch.setattr(attention, "AWAY_AFTER_SECONDS", 0)
    async with workbench(project, BRIEF) as ui:
        await ui.sees("How will you know")
        monkeypatch.setattr(attention, "AWAY_AFTER_SECONDS", 600)
        await ui.press("enter", then="anything wrong")
    calm, needy = (f"\x1b]2;{words}Gatework · loans\x1b\\" for words in ("", "● Needs you · "))
    if is_wanted:
        assert written[:5] == [f"\x1b[22;2t{calm}", needy, "\a", calm, needy]
        assert written.count("\a") == 1
        assert written[-1] == "\x1b[23;2t"
    else:
        assert written == []


async def test_a_fault_of_our_own_keeps_the_run_and_logs_no_secret(project, monkeypatch, capsys):
    secrets = in_the_environment, in_an_address, in_a_variable = "hunter2-hunter2", "T0/B0/xyz", "open sesame"
    monkeypatch.setenv("MY_API_KEY", in_the_environment)

    def fail(self, held=in_a_variable):
        raise RuntimeError(f"{in_the_environment} was refused at https://hooks.example/{in_an_address}")

    monkeypatch.setattr(ChoiceView, "action_why", fail)
    with pytest.raises(RuntimeError):
        async with workbench(project, BRIEF) as ui:
            await ui.sees("How will you know")
            await ui.press("enter", then="anything wrong")
            await ui.press("escape", then="How will you know")
            await ui.pilot.press("ctrl+y")
    log = user_log_path("gatework") / "errors.log"
    output = log.read_text() + ui.app.return_value + "".join(capsys.readouterr())
    assert [secret for secret in secrets if secret in output] == []
    assert "in fail" in log.read_text()
    assert str(log) in ui.app.return_value
    assert ui.app.return_code == 2
    assert (await Workbench(project).resume(yes=True)).status == "done"
