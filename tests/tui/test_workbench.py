import asyncio
import re
import threading

from textual import events

from gatework.agents.backends.offline.backend import PLAYERS
from gatework.agents.contracts.common import Critique
from gatework.agents.registry import ROLES
from gatework.core import Workbench
from gatework.core.engine.questions import Choice, Option
from gatework.tui.app import GateworkApp
from gatework.tui.widgets.choice_view import ChoiceView
from tests.support.api import Reply
from tests.support.repos import init
from tests.support.runs import BRIEF, git, remark, run, spec_of
from tests.tui.driving import HOSTILE, workbench


async def test_a_whole_run_by_keys(project):
    async with workbench(project, size=(80, 24)) as ui:
        await ui.sees("What do you want to build?", "No model will be used")
        await ui.say(str(BRIEF), then="offline: no model")
        await ui.reach_sign_off()
        await ui.press("A", then="y approve")
        await ui.press("y", then=("▸ Design", "Open question Q-1"))
        await ui.press("ctrl+r", then="anything wrong")
        await ui.press("enter", then=("Overview", "A sign off"))
        await ui.press("A", then="y approve")
        await ui.press("y", then=("▸ QA", "questions are still open", "Q-1:"))
        await ui.press("enter", then="1 of 3")
        await ui.press("ctrl+r", then="anything wrong")
        await ui.press("enter", then=("Overview", "A sign off"))
        await ui.press("A", then="y approve")
        await ui.press(
            "d", then=("The set in .sdlc", "8 TS; 8 not approved", "5 FR, 1 NFR, 1 CON, 1 BR; 0 not")
        )
        await ui.press("ctrl+q")
    assert f"The spec is in {project / '.sdlc'}." in ui.app.return_value


async def test_typing_asking_why_and_stepping_back(project):
    async with workbench(project) as ui:
        await ui.say("Members can borrow books. Members can renew loans.", then="1 of 4")
        await ui.press("ctrl+y", then="A result that can be observed")
        await ui.press(*"q1z?", "enter", then="2 of 4")
        await ui.press("escape", then=("1 of 4", "q1z?"))
        await ui.press("ctrl+u", "up", "enter", then="2 of 4")
        await ui.press("1", "enter", then="3 of 4")
        await ui.press("ctrl+l", then="4 of 4")
        await ui.press("enter", then=("None beyond the features", "None of these matters yet", "Left open."))


async def test_a_number_picks_an_option_where_no_words_are_taken(project):
    init(project)
    async with workbench(project, BRIEF, size=(80, 24)) as ui:
        await ui.reach_sign_off()
        await ui.press("A", "y", then="2 Leave them uncommitted")
        await ui.press("2", "enter", then="Open question Q-1")
    assert git(project, "rev-list", "--all") == ""


async def test_late_news_of_an_earlier_focus_does_not_hide_the_question(project):
    async with workbench(project, BRIEF, size=(80, 24)) as ui:
        await ui.sees("How will you know")
        earlier = ui.app.screen.agents.children[0]
        earlier.has_focus = True
        ui.app.screen.on_descendant_focus(events.DescendantFocus(earlier))

        assert ui.app.screen.current is ui.app.screen.interview


async def test_no_option_is_out_of_sight_wherever_its_words_wrap(project):
    async with workbench(project, BRIEF) as ui:
        await ui.sees("How will you know")
        view = ui.app.screen.query_one(ChoiceView)
        for length in range(view.size.width - 6, view.size.width + 1):
            option = Option(label=f"Length {length}", consequence=f"{'x' * (length - 4)} end")
            question = Choice(topic="Wrapping", prompt="Which?", options=[option], can_defer=True)
            asking = asyncio.create_task(view.ask(question))
            await ui.sees(option.label, "Decide later")
            asking.cancel()


async def test_a_question_with_no_options_shows_no_number_to_type(project):
    async with workbench(project, BRIEF) as ui:
        await ui.sees("How will you know", "2 Decide later")
        question = Choice(topic="Size", prompt="How many desks?", takes_words=True, can_defer=True)
        asking = asyncio.create_task(ui.app.screen.query_one(ChoiceView).ask(question))
        await ui.sees("How many desks?", "Decide later", without="1 Decide later")
        await ui.press("1", "enter")
        assert (await asking).text == "1"


async def test_what_is_added_to_the_context_joins_the_answers(project):
    async with workbench(project, BRIEF) as ui:
        await ui.sees("How will you know")
        await ui.press("enter", then="anything wrong")
        await ui.say("No receipts.", then="You added: No receipts.")
        await ui.say("Product: Atlas 2", then="Gatework · Atlas 2")
        await ui.press("enter", then="A sign off")
        await ui.press("1", then="→ No receipts.")


async def test_decisions_survive_a_quit_and_a_stray_enter_signs_nothing(project, monkeypatch):
    monkeypatch.setenv("EDITOR", "sed -i.bak s/^priority:.must/priority:\\ could/")
    async with workbench(project, BRIEF) as ui:
        await ui.reach_sign_off()
        await ui.press("j", "space", "x", then=("✓ FR-001", "✗ FR-005"))
        await ui.press("home", *"jjj", then="brief line 8")
        await ui.press("c", then="Correct FR-002")
        await ui.say("It shall stamp the date.", then="FR-002 Stamp the date")
        await ui.press("e", then="priority: could")
        await ui.press("enter", then="Enter signs nothing. Press A, then y")
        await ui.press("A", "enter", "enter", then="Enter does not agree: press y to approve")
        await ui.press("escape", "ctrl+q")
    assert "The run is kept" in ui.app.return_value
    assert spec_of(project).files == {}

    async with workbench(project) as ui:
        await ui.sees("is unfinished")
        await ui.press("enter", then=("✓ FR-001", "✗ FR-005", "FR-002 Stamp the date"))
        await ui.press("A", "y", then="▸ Design")
    assert spec_of(project).by_id["FR-002"].meta.priority == "could"
    assert "FR-005" not in spec_of(project).ids


async def test_a_file_that_no_agent_drafted_offers_only_an_edit(project):
    async with workbench(project, BRIEF) as ui:
        await ui.reach_sign_off()
        await ui.press("j", then="c correct")
        while not ui.app.screen.sign_off.item.id.endswith("assumptions.md"):
            await ui.press("j")
        await ui.sees("e edit", without="c correct")
        await ui.press("c", then="No agent drafted")


async def test_a_corrected_item_keeps_its_row_and_what_is_split_off_follows_it(project):
    async with workbench(project) as ui:
        await ui.say("It should lend books and send mail. It warns of fines.", then="1 of")
        await ui.press("ctrl+r", then="will rest on this")
        await ui.press("enter", then="Overview")
        await ui.press("j", then=("? FR-001", "? FR-002", "priority: should", "Findings ─ 1 open ─"))
        await ui.press("c", then="sentences split it")
        await ui.say("It shall lend books. It shall renew loans.", then="FR-003")
        assert re.findall(r"^│ . (FR-\d+)", ui.screen, re.MULTILINE) == ["FR-001", "FR-003", "FR-002"]
        await ui.press("a", then="Add a requirement")
        await ui.say("It shall sell maps.", then="FR-004 ")


async def test_an_edit_is_told_what_it_broke_and_how_to_settle_a_doubt(project, monkeypatch):
    async with workbench(project, BRIEF) as ui:
        await ui.reach_sign_off()
        monkeypatch.setenv("EDITOR", "sed -i.bak s/^priority:.must/priority:\\ soon/")
        await ui.press("j", "e", then=("✗ Mend FR-001 before you sign", "must, should"))
        monkeypatch.setenv("EDITOR", "sed -i.bak s/^priority:.soon/priority:\\ could/")
        await ui.press("e", then=("Read the items", "If your edit settles"))


async def test_a_finding_leads_to_its_item_and_a_narrow_screen_shows_one_pane(project, recast):
    recast(
        "requirements-critic", lambda *_: Critique(findings=[remark("FR-004", "Too [late", severity="note")])
    )
    async with workbench(project, BRIEF, size=(80, 24)) as ui:
        await ui.reach_sign_off()
        await ui.press("3", then="F-1 FR-004 faithful: Too [late")
        assert "Overview" not in ui.screen
        await ui.press("enter", then="❝ When a loan is 3 days overdue")
        await ui.press("d", then="priority: must · confidence: high")


async def test_markup_and_escape_codes_are_shown_not_obeyed(project):
    async with workbench(project) as ui:
        await ui.say(f"{HOSTILE} shall print [1, 2]", then=("Gatework · [b]x[/] [/y ␛[2J", "1 of"))
        await ui.say("[@click=app.quit]me[/", then="2 of")
        await ui.press("ctrl+r", then="[@click=app.quit]me[/")
        await ui.press("enter", then="FR-001 [b]x[/] [/y ␛[2J shall print [1, 2]")
        await ui.press("j", then="❝ [b]x[/] [/y ␛[2J")
        await ui.press("d", "c", then="Correct FR-001 [b]x[/] [/y ␛[2J shall print")
        ui.app.screen.notify(f"A toast of {HOSTILE}")
        await ui.sees("A toast of [b]x[/] [/y ␛[2J")


async def test_a_brief_that_cannot_be_read_is_explained_and_the_words_are_kept(project):
    async with workbench(project) as ui:
        await ui.say("nowhere.md", then="cannot read the brief nowhere.md")
        assert ui.app.focused.text == "nowhere.md"


async def test_it_opens_on_the_existing_set_and_goes_on_from_it(project):
    await run(project, through="requirements")
    async with workbench(project) as ui:
        await ui.sees("The set in .sdlc", "not written yet")
        await ui.press("j", then=("No acceptance criterion was given.", "brief line 7"))
        await ui.press("n", then="What do you want to build?")
        await ui.press("escape", then="The set in .sdlc")
        await ui.press("g", then="▸ Design")


async def test_help_the_palette_and_a_remembered_theme(project):
    async with workbench(project, BRIEF, size=(100, 60)) as ui:
        await ui.sees("How will you know")
        await ui.press("question_mark", then=("Previous option", "Not now: There is no earlier question"))
        await ui.press("escape", "ctrl+p", *"later", then="Leave this as an open question")
        await ui.press("enter", then="anything wrong")
        await ui.press("ctrl+t")
    assert GateworkApp(project).theme == "light"


async def test_a_paid_run_streams_is_metered_and_pauses_with_the_reason(project, api):
    released = threading.Event()
    api.before_reply = lambda role: released.wait(60)
    api.script["requirements-analyst"] = [Reply(status=429, headers={"retry-after": 600})]
    async with workbench(project, BRIEF, budget=0.01) as ui:
        await ui.sees("This run should take")
        await ui.press("enter", then="Paused: the cap of $0.01")
        await ui.say("$2", then="rate limit")
        await ui.press("enter", then=("· A small village library", "sonnet-5-6", "of $2.00"))
        released.set()
        await ui.sees("How will you know", "It waits for your answer")
        await ui.press("tab", then="✓ 1   requirements-analyst")


async def test_a_host_reply_from_another_terminal_moves_an_open_run_on(project):
    async with workbench(project, BRIEF, backend="host") as ui:
        await ui.sees("It waits for the host to play requirements-analyst", "host: not metered")
        (packet,) = await Workbench(project).packets()
        reply = PLAYERS[packet.role](ROLES[packet.role].input.model_validate(packet.input))
        await Workbench(project).submit(packet.step, reply.model_dump_json())
        await ui.sees("How will you know")
