import asyncio
import shutil

from gatework.core import Pick, Workbench
from gatework.core.cards import building
from gatework.core.cards.progress import Ledger
from gatework.core.workspace import consent
from tests.support.crew import Act, Crew, finding, wrong
from tests.tui.driving import HOSTILE, workbench


def doubting(question):
    return [Act(reply={"doubts": [{"question": question, "options": ["Whole numbers", "Any number"]}]})]


def script(tmp_path, text):
    (path := tmp_path / "script.sh").write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return str(path)


async def test_the_plan_is_changed_and_only_an_explicit_yes_accepts_it(sums, api, tmp_path, monkeypatch):
    crew = Crew(sums, {"double": {"objective": HOSTILE}, "square": {"size": "L", "depends_on": ["double"]}})
    api.play = crew.on_api
    # The first edit spoils the card, and the second mends that same text.
    monkeypatch.setenv(
        "EDITOR", script(tmp_path, "sed -i.bak 's/size: vast/size: XS/; s/size: S/size: vast/' $1")
    )
    async with workbench(sums) as ui:
        await ui.sees("none yet; press b", "b build")
        await ui.press("p", then=("2 cards in 2 waves", "needs C1", "Estimate: $", "FR-003/AC-1: Not now."))
        await ui.press("j", then=("[b]x[/] [/y", "builder     weak    claude-haiku"))
        await ui.press("e", then="Press e to go on")
        await ui.press("e", then="XS, low risk")
        await ui.press("j", "x", then=("1 card in 1 wave", "x restore"))
        await ui.press("x", then="you sign it off")
        await ui.press("home", "enter", then="Press A, then y, to accept the plan")
        await ui.press("A", "enter", "enter", then="press y to accept")
        assert (await Workbench(sums).cards()).cards == []

        crew.cards = {"negate": {}}
        await ui.press("escape", "c", then="Correct the whole plan")
        await ui.say("Only negate.", then="C3 negate")
        await ui.press("A", "y", then=("1 not begun", "Press b to build 1 card"))
    assert "Only negate." in str(crew.tasks["card-splitter"][-1])
    async with workbench(sums) as ui:
        await ui.sees("1 Board", "C3 negate")
        await ui.press("escape", then="1 planned; press c")


async def test_a_capped_build_goes_on_shows_its_evidence_and_lands_on_a_yes(sums, api):
    review = Act(reply={"findings": [finding("Name it [better. It is terse.", "should-fix")]})
    api.play = Crew(sums, acts={"C1 builder": [wrong()], "C1 reviewer": [review]}).on_api
    await Workbench(sums).plan(yes=True)
    async with workbench(sums, size=(80, 24), budget=0.01) as ui:
        await ui.sees("not begun")
        await ui.press("b", then="Paused: the cap of $0.01")
        await ui.press("a", then="Leave it for now")
        await ui.say("plenty", then="must be an amount")
        await ui.press("a", then="Leave it for now")
        await ui.say("$9", then="of $9.00")
        await ui.sees("Every card is done", "✓ Cards", "1 should-fix")
        await ui.press("3", then="Name it [better.")
        assert "terse" not in ui.screen
        await ui.press("1", "j", "2", "home", then=("write double.py", "gate: fail"))
        await ui.press("3", then=("failed at the pinned commit", "✓ ownership"))
        await ui.press("l", then="terse")
        await ui.press("l", then="+     return 2 * number")
        await ui.press("l", then="status: done")
        await ui.press("v", then=("Verify ─ pass", "pinned-tests"))
        await ui.press("escape", "L", then="Land 1 card on main?")
        await ui.press("enter", "end", then="tests/test_double.py")
        assert not (sums / "double.py").exists()
        await ui.press("y", then="Landed 1 card on main")
    assert "2 * number" in (sums / "double.py").read_text()
    assert ui.app.return_value is None


async def test_questions_wait_their_turn_and_never_take_keys(sums):
    acts = {"C1 planner": doubting("Double what?"), "C2 planner": doubting(f"Square {HOSTILE}?")}
    crew, other = Crew(sums, ("double", "square"), acts), Workbench(sums)
    await crew.workbench().plan(yes=True, wait=True)
    async with workbench(sums, size=(160, 48), backend="host") as ui:
        await ui.sees("2 not begun")
        await ui.press("b", then=("2 packets out", "packet C1/1-plan/planner", "gatework agent next"))
        crew.answer("C1/1-plan/planner")
        await ui.sees("C1 asks you", "1 packet out: C2 planner")
        await ui.press("j", "j", "a", *"Only ", then="C1: Double what?")
        crew.answer("C2/1-plan/planner")
        await ui.sees("C1, C2 ask you", "1 more after it")
        await ui.press(*"ints", "escape", "j", "a", *"sq", then=("Square [b]x[/] [/y", "│ sq"))

        # Once it is answered elsewhere, the letters that follow must not become `x` and `q`.
        await other.answer("C2/1-plan/doubt-1", Pick(option=2))
        await ui.sees("no longer asked")
        await ui.press(*"xq", "enter", then="sqxq")
        await ui.press("escape", "a", then="Only ints")
        await ui.press("enter", then="2 packets out")

        await ui.press("s", then="Steer C1 double")
        await ui.say("No floats.", then="packet C1/3-plan/planner")
        await ui.press("r", "j", "enter", then="review needs work that has passed")
        await ui.press("x", then=("parked at plan", "1 packet out: C2 planner"))
        await ui.press("x", then="2 packets out")
        await ui.press("ctrl+q")
    assert Ledger(sums).all()["C1"].steering == ["Double what? Only ints", "No floats."]
    assert "The run is kept" in ui.app.return_value

    async with workbench(sums) as ui:
        await ui.sees("is unfinished")
        await ui.press("enter", then=("▸ Cards", "2 packets out"))
        await ui.press("S", then="Press b to build 2 cards")
        assert (await other.status()).run.state == "interrupted"


async def test_offline_the_person_works_in_the_worktree(sums, tmp_path, monkeypatch):
    test = "mkdir -p tests; echo 'def test_dod_1_2(): assert False' > tests/test_sums.py"
    monkeypatch.setenv("SHELL", script(tmp_path, test))
    async with workbench(sums) as ui:
        await ui.sees("b build")
        await ui.press("b", then="No model was used")
        await ui.press("c", then="offline there is no model")
        await ui.press("A", "y", then="C1 asks you")
        await ui.press("a", then=("write failing tests", "o shell"))
        await ui.press("c", "o", then="Copied")
        (card,) = (await Workbench(sums).cards()).cards
        assert ui.app.clipboard == card.worktree
        await ui.press("enter", then=("asks you, at tests · no test", "no test is named for DoD-2"))
        await ui.press("a", "down", "enter", then=("Paused: C1 is parked", "x unpark"))


async def test_it_follows_a_run_that_another_terminal_holds(sums):
    crew = Crew(sums)
    crew.holds = lambda step: "planner" in step
    elsewhere = asyncio.create_task(crew.build())
    while not any(getattr(event, "role", "") == "planner" for event in crew.events):
        await asyncio.sleep(0.05)
    async with workbench(sums) as ui:
        await ui.sees("open in another terminal", "1 begun")
        await ui.press("j", "x", then=("parked at plan", "Press x to unpark"))
    assert (await elsewhere).status == "paused"


async def test_no_repository_and_no_sandbox_are_told_with_their_reasons(sums, monkeypatch):
    monkeypatch.delenv("GATEWORK_NO_SANDBOX", raising=False)
    for module in (consent, building):
        monkeypatch.setattr(module, "why_no_sandbox", lambda: "bubblewrap is not installed")
    await Workbench(sums).plan(yes=True)
    async with workbench(sums) as ui:
        await ui.sees("not begun")
        await ui.press("b", then="There is no sandbox: bubblewrap is not")
        await ui.press("a", "enter", then="Paused: there is no sandbox")
    async with workbench(sums, sandbox=False) as ui:
        await ui.sees("is unfinished")
        await ui.press("enter", then="C1 asks you")
    shutil.rmtree(sums / ".git")
    shutil.rmtree(sums / ".rstack")
    async with workbench(sums) as ui:
        await ui.sees("✗", "repository;")
