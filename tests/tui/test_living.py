import pytest

from gatework.core import Workbench
from gatework.core.sdlc.records import SignOffRecord
from tests.support.living import doubted, edit
from tests.support.repos import commit, init
from tests.support.runs import spec_of
from tests.tui.driving import workbench

LONGER = "When a book is lent, the system shall set its due date 28 days ahead."


def edited_by_hand(project):
    init(project)
    commit(project, {})
    edit(project, "FR-002", "21 days", "[b]28 days")


async def test_a_link_is_cleared_beside_the_diff_and_enter_signs_nothing(signed):
    edited_by_hand(signed)
    before = doubted(signed)
    async with workbench(signed, size=(80, 24)) as ui:
        await ui.sees(f"{len(before)} in doubt")
        await ui.press(
            "tab", "j", "enter", then=("What changed in FR-002", "[b]28 days", "What CMP-001 says")
        )
        await ui.press("enter", "A", "enter", "w", then="A note for the record")
        await ui.say("Wording only.", then="with “Wording only.”")
        await ui.press("enter", then="press y to clear the link")
        assert doubted(signed) == before
        await ui.press("y", then="On record: CMP-001")
        await ui.press("escape", then=f"{len(before) - 1} in doubt")
    assert before - doubted(signed) == {("suspect-link", "CMP-001")}
    (record,) = (record for record in SignOffRecord.all_in(spec_of(signed)) if record.stage == "review")
    assert record.cleared[0].why == "Wording only."


async def test_what_changes_again_while_it_is_on_show_is_not_signed(signed):
    edited_by_hand(signed)
    async with workbench(signed) as ui:
        await ui.sees("Press w")
        await ui.press("w", then="Is this edit of FR-002 meant?")
        edit(signed, "FR-002", "[b]28", "30")
        await ui.press("A", "y", then=("has changed since you saw it", "30 days"))
    assert ("unsigned-change", "FR-002") in doubted(signed)


async def test_a_change_waits_at_its_impact_and_is_resumed_and_signed(signed):
    async with workbench(signed) as ui:
        await ui.sees("C change")
        await ui.press("C", then="Change the spec")
        await ui.say(LONGER, then=("Contradicts, and revises FR-002", "2 Agents: idle"))
    async with workbench(signed) as ui:
        await ui.sees("is unfinished")
        await ui.press("enter", then="Go on?")
        await ui.press("enter", then=("The change, drafted by", "It waits for your sign-off"))
        await ui.press("2", then=("link-analyst", "change-analyst"))
        await ui.press("4", then=("▸ Reqs ▸ Design ▸ QA", "CMP component"))
        await ui.press("A", "y", then=("The change is signed", "Revised: FR-002", "cards and build"))
    assert spec_of(signed).by_id["FR-002"].meta.description == LONGER


async def test_a_change_that_is_refused_stays_in_its_box_to_be_mended(signed):
    async with workbench(signed) as ui:
        await ui.sees("C change")
        await ui.press("C", then="Change the spec")
        await ui.say(f"FR-099: {LONGER}", then=("no artifact FR-099", "Change the spec"))
        await ui.press(
            "up", "home", *["delete"] * len("FR-099: "), "enter", then="Contradicts, and revises FR-002"
        )


async def test_a_drop_that_would_cost_calls_asks_first(signed, api):
    async with workbench(signed) as ui:
        await ui.sees("C change")
        await ui.press("C", then="Change the spec")
        await ui.say(LONGER, then="Go on?")
        await ui.press("enter", then="The change, drafted by")
        calls = len(api.requests)
        ui.app.screen.sign_off.select("FR-002")
        await ui.press("x", then="Drop FR-002?")
        await ui.press("enter", "escape", then="It waits for your sign-off")
        assert len(api.requests) == calls
        await ui.press("x", "y", then="✗ FR-002")


async def test_the_trace_walks_both_ways_and_leads_to_a_doubt(signed):
    edited_by_hand(signed)
    async with workbench(signed, size=(140, 40)) as ui:
        await ui.sees("Press w")
        await ui.press("t", then="Pick where to start")
        await ui.press("slash", then="Trace from")
        await ui.say("ts-002", then=("● TS-002", "? requirement ├ FR-002"))
        await ui.press("k", then="TS-002 traces from FR-002; that link is in doubt")
        await ui.press("enter", then=("● FR-002", "├ CMP-001", "quote"))
        await ui.press("h", "w", then="Does TS-002 still hold?")


async def test_a_sheet_is_imported_once_its_column_is_picked(project):
    (project / "needs.csv").write_text("Description,Requirement\nOld,The system shall add numbers.\n")
    async with workbench(project) as ui:
        await ui.sees("No model will be used")
        await ui.say("needs.csv", then="which column")
        await ui.press("j", "enter", then="1 added")
        await ui.press("y", then="1 FR")
    assert spec_of(project).by_id["FR-001"].meta.description == "The system shall add numbers."


async def test_code_with_no_spec_is_offered_adoption_and_a_quick_job(project):
    init(project)
    commit(project, {"sums.py": "def double(number):\n    return 2 * number\n"})
    async with workbench(project) as ui:
        await ui.sees("There is code here", "^r adopt")
        await ui.press("ctrl+g", then="A quick job")
        await ui.say("sums.py should refuse text", then="Build C1")


@pytest.mark.parametrize(
    ("request_", "uncovered"),
    [("FR-001: The system shall treble a number.", "FR-001"), ("The system shall halve a number.", "FR-004")],
)
async def test_the_board_offers_to_build_a_change_that_was_signed_before_the_cards_landed(
    sums, one_built, request_, uncovered
):
    await Workbench(sums, backend="offline").change(request_, yes=True)
    async with workbench(sums) as ui:
        await ui.sees(f"No card covers {uncovered} as", "b build", "L to land", "▸ Cards")


async def test_the_board_leaves_a_changed_requirement_to_its_new_card(all_landed):
    offline = Workbench(all_landed, backend="offline")
    await offline.change("FR-001: The system shall treble a number.", yes=True)
    async with workbench(all_landed, backend="offline") as ui:
        await ui.sees("No card covers FR-001", "1 in doubt")
        await ui.press("p", then="Accept 1 card")
        await ui.press("A", "y")
        await ui.sees("Press b to build 1 card", "w doubts", without="in doubt")
