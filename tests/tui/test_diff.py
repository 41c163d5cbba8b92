import asyncio
from contextlib import asynccontextmanager

from rich.cells import cell_len

from gatework.core.engine.questions import Choice, Option, Pick
from gatework.core.engine.writer import Change
from gatework.core.spec.review import ReviewItem, SignOff
from gatework.tui.changed_words import abridged, changed_words
from gatework.tui.spec.screen import SpecScreen
from tests.tui.driving import workbench

LINES = "".join(f"line {number} of the file\n" for number in range(1, 121))


def item(name, before, after):
    return ReviewItem(id=name, title="An item", changes=[Change(path=name, before=before, after=after)])


def sign_off(*items):
    nothing = {"unused": [], "open_questions": {}, "critic_findings": [], "rule_findings": [], "turn": 0}
    return SignOff(prompt="Sign?", stage="qa", digest="0", drafted_by=["a test"], items=items, **nothing)


@asynccontextmanager
async def asked(project, question, size):
    async with workbench(project, size=size) as ui:
        await ui.sees("No model will be used")
        await ui.app.switch_screen(bench := SpecScreen("A test"))
        ui.answer = asyncio.create_task(bench.ask(question))
        yield ui
        ui.answer.cancel()


async def test_hunk_keys_and_a_search_go_through_every_item(project):
    long = "a line that goes on " * 3 + "until it has to wrap somewhere"
    question = sign_off(
        item("A", LINES, LINES.replace("0 of the", "0 of a")),
        item("B", None, "nothing to find\n"),
        item("C", None, f"{LINES}{long}\n"),
    )
    async with asked(project, question, (80, 24)) as ui:
        await ui.sees("Overview")
        await ui.press("n", then="Nothing is being searched for")
        await ui.press("]", then="▸ 7   line 7")
        await ui.press("]", "]", "[", then="▸17   line 17")
        await ui.press("/", *"on UNTIL it has to", "enter", then="121 + a line that goes on")
        await ui.press("n", "n", then="No later match.")
        await ui.press("/", *"110 of a", "enter", then="line 110 of a file")
        await ui.press("/", *"[nowhere", "enter", then="“[nowhere” is not in the diff.")


async def test_a_wide_diff_is_side_by_side_even_in_wide_characters_and_a_resize_keeps_the_place(project):
    before = "図書館は 21 日間 本を貸し出す " + "📚 長い説明 " * 8 + "\n" + LINES
    question = sign_off(item("A", before, before.replace("21 日", "28 日").replace("0 of the", "0 of a")))
    async with asked(project, question, (200, 30)) as ui:
        await ui.sees("Overview")
        await ui.press("j", then="+ 図書館は 28")
        rows = [row for row in ui.screen.split("\n") if "line 1 of" in row or "図書館" in row]
        assert [row.count("図書館") + row.count("line 1 of") for row in rows] == [2, 2]
        assert len({cell_len(row[: row.rindex(" │", 0, -20)]) for row in rows}) == 1
        await ui.press("|")
        assert [row.count("図書館") for row in ui.screen.split("\n") if "図書館" in row] == [1, 1]
        await ui.press("J", "J", then="line 50 of a")
        await ui.resize(110, 30, then=("line 40 of a", "line 50 of a"))


async def test_a_list_that_repaints_in_part_looks_as_if_it_had_been_painted_whole(project):
    question = sign_off(*(item(f"FR-{number}", None, "a\n") for number in range(40)))
    async with asked(project, question, (120, 20)) as ui:
        await ui.sees("Overview")
        for keys in ("jj", "j" * 12, "k", ["end"], "k" * 14, "jj", ["home"]):
            await ui.press(*keys)
            in_part = ui.app.export_screenshot(simplify=True)
            ui.app.screen.sign_off.rows.refresh()
            assert ui.app.export_screenshot(simplify=True) == in_part


async def test_a_question_gets_the_room_and_takes_a_second_click(project):
    facts = [(f"Fact {number}", "A long thing to confirm. " * 6) for number in range(8)]
    options = [Option(label=f"Option {number}", consequence="What follows from it") for number in range(4)]
    question = Choice(topic="context", prompt="Is it right?", facts=facts, options=options, takes_words=True)
    async with asked(project, question, (120, 36)) as ui:
        await ui.sees("Is it right?", "Fact 7", "Option 3", "in your own words")
        await ui.click("2 Agents", then="No agent has been called")
        await ui.press("1", then="Option 2")
        await ui.click("Option 2")
        assert not ui.answer.done()
        await ui.click("Option 2")
        assert await ui.answer == Pick(option=3)
        await ui.click("? help", then="Previous option")


async def test_a_terminal_that_is_too_small_says_so_and_takes_no_answer(project):
    async with asked(project, sign_off(item("A", None, "a\n")), (80, 24)) as ui:
        await ui.resize(50, 12, then=("The terminal is too small: 50x12.", "needs 60x16"))
        await ui.press("A", "y")
        await ui.resize(60, 16, then=("Overview", "A sign off"))
        assert "too small" not in ui.screen
        assert not ui.answer.done()


def test_the_words_that_changed_are_found_and_kept_in_sight():
    diff = ["@@ -1 +1 @@", "-a b c d e f 21 g h i j k", "+a b c d e f 28 g h i j k"]
    assert changed_words(diff) == {1: [(12, 14)], 2: [(12, 14)]}
    assert abridged(diff)[1:] == ["-… c d e f 21 g h i j …", "+… c d e f 28 g h i j …"]
    assert changed_words(["-all of this", "+nothing like it"]) == {}
