import pytest

from gatework.tui.keys.keymap import faults
from gatework.tui.keys.reference import reference
from gatework.tui.keys.table import BY_ID, PLACES
from tests.support.runs import REPOSITORY
from tests.tui.driving import workbench


def test_the_reference_has_not_drifted():
    assert (REPOSITORY / "docs/keys.md").read_text() == f"{reference()}\n"


def test_every_action_is_checked_for_clashes():
    assert {key.id for place in PLACES for key in place} == set(BY_ID)


@pytest.mark.parametrize(
    ("keymap", "fault"),
    [
        ({"set.serch": "s"}, "did you mean set.search?"),
        ({"set.search": "ctrl-s"}, "'ctrl-s' is not a key"),
        ({"set.search": "s,"}, "'' is not a key"),
        ({"set.search": "j"}, "j is also list.next"),
        ({"board.stop": "/"}, "/ is also diff.search"),
        ({"question.why": "w"}, "would be typed into the box"),
    ],
)
def test_a_fault_in_a_keymap_is_explained(keymap, fault):
    ((_, message),) = faults(keymap)
    assert fault in message


@pytest.mark.parametrize(
    "keymap",
    [
        {"sign_off.edit": "c", "sign_off.correct": "e"},
        {"sign_off.sign": "S, f5, ctrl+s, comma", "set.search": "slash"},
    ],
)
def test_a_sound_keymap_is_taken(keymap):
    assert list(faults(keymap)) == []


async def test_the_footer_the_help_and_the_hints_follow_a_keymap(signed, settings):
    settings(
        "workbench:\n  keys:\n    set.search: s, f3\n    set.build: 7\n    list.previous: i\n    app.commands: f2"
    )
    async with workbench(signed) as ui:
        await ui.sees("s search", "press 7 to plan", "j/i item", "f2 commands")
        await ui.press("slash", "question_mark", then="s f3                Show only the files")
        await ui.press("escape", "f3", *"cents", then="Search ─ ")
        await ui.press("f2", *"contrast", then="Theme: high-contrast")


async def test_keys_that_spell_markup_are_shown_in_hints(signed, settings):
    settings("""workbench:
  keys: {list.next: "[", list.previous: "]", diff.next_hunk: f3, diff.previous_hunk: f4}""")
    async with workbench(signed) as ui:
        await ui.sees("[/] item")
        await ui.press("question_mark", then="[/] scroll")


async def test_a_broken_keymap_names_its_line_and_a_disabled_key_says_why(signed, settings):
    settings("workbench:\n  keys:\n    set.queue: Q\n    set.search: j\n")
    async with workbench(signed, size=(200, 40)) as ui:
        await ui.is_notified("config.yaml:4: set.search: j is also list.next")
        await ui.sees("/ search", "r queue", "5 of 5 FRs")
        await ui.press("m", then="The set has no older shapes.")
        await ui.press("question_mark", then="Not now: Nothing is in doubt.")


async def test_a_notice_that_only_just_wraps_does_not_hide_the_next(project):
    async with workbench(project, size=(100, 24)) as ui:
        await ui.sees("What do you want")
        for length in range(58, 66):
            ui.app.clear_notifications()
            ui.app.notify("x" * length + " ends")
            ui.app.notify(f"After {length}")
            await ui.sees("ends", f"After {length}")
