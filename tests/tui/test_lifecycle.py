from gatework.core import Workbench
from tests.support.crew import Act, Crew, finding, merged
from tests.support.runs import git
from tests.tui.driving import HOSTILE, workbench


async def test_decisions_are_added_resolved_and_waived_and_the_definition_of_ready_follows(sums):
    core = Workbench(sums)
    async with workbench(sums, size=(80, 24)) as ui:
        await ui.sees("G govern", "· Release")
        await ui.press("G", then="No run has been made")
        await ui.press("2", "n", then="there is none yet")
        await core.plan(yes=True)
        await ui.press("ctrl+r", then=("To design   PASS", "n new"))
        await ui.press("n", then="A new decision")
        await ui.say(f"Which {HOSTILE}?", then="due before")
        await ui.press("enter", then="It bears on")
        await ui.press("j", "enter", then=("Which [b]x[/] [/y", "Bears on    security"))
        await ui.press("home", then="To design   WARN")
        await ui.press("end", "w", then="Why can it go undecided?")
        await ui.say("Not ours.", then="Reason      Not ours.")
        await ui.press("r", then="What is decided?")
        await ui.say("SQLite", then="Resolution  SQLite")
        await ui.press("home", then="To design   PASS")
    last = (await core.decisions())[-1]
    assert (last.status, last.resolution, last.impact) == ("resolved", "SQLite", "security")


async def test_approvals_and_grants_need_an_explicit_yes(sums):
    core = Workbench(sums)
    await core.plan(yes=True)
    (path,) = sums.glob(".sdlc/requirements/functional/FR-002*")
    path.write_text(path.read_text().replace("shall square", "shall cube"))

    async def states():
        return {approval.artifact: approval.state for approval in await core.approvals()}

    async with workbench(sums) as ui:
        await ui.sees("1 Board")
        await ui.press("P", then=("✗ stale", "changed since signing: FR-002", "! unattended", "not granted"))
        await ui.press("A", then="Approve the requirements?")
        await ui.press("enter", "escape", "d", then="the whole run")
        await ui.press("j", "enter", then="Lift the guard for C1?")
        await ui.press("enter", "enter", then="press y to grant")
        assert set((await states()).values()) == {"stale", "unattended"}
        await ui.press("y", then="! granted")
        assert (await states())["destructive-action:C1"] == "approved"
        await ui.press("A", then="y approve")
        await ui.press("y", then="✓ approved")
        await ui.press("end", "x", then="· revoked")
    assert (await states())["requirements.json"] == "approved"
    assert (await states())["destructive-action:C1"] == "revoked"


async def test_a_rollback_is_previewed_confirmed_undone_and_gone_on_from(sums, api):
    api.play = Crew(sums, {"double": {}, "square": {"depends_on": ["double"]}}).on_api
    await Workbench(sums).build(yes=True)

    def has_square():
        return "square.py" in git(sums, "ls-tree", "--name-only", "gatework/integration")

    async with workbench(sums, size=(80, 24)) as ui:
        await ui.sees("Every card is done")
        await ui.press("G", then=("✓ done", "the current run", "By role"))
        await ui.press("enter", then=("[4 Timeline]", "◆ C2 merged"))
        await ui.press("j", "r", then=("Roll back to “C1 merged”?", "Cards reopened (1): C2"))
        await ui.press("enter", "enter", then="press y to go back")
        assert has_square()
        await ui.press("y", then=("Gone back", "u undo"))
        assert not has_square()
        ui.app.clear_notifications()
        await ui.sees("`undo-1` undoes it", "rolled back to C1")
        await ui.press("u", then="Cards done again (1): C2")
        await ui.press("y", then="before rollback 2")
        assert has_square()
        await ui.press("j", "r", then="y go back")
        await ui.press("y", then="before rollback 3")
        ui.app.clear_notifications()
        await ui.press("escape", then="Press b to build 1 card")
        await ui.press("T", then="g go on")
        await ui.press("g", then="Every card is done")
    assert "number * number" in merged(sums, "square.py")


async def test_a_release_is_watched_signed_beside_its_readiness_and_offers_learnings(sums, api):
    review = Act(
        reply={"findings": [finding(text, "should-fix") for text in ("Add a docstring", "Name it [better")]}
    )
    api.play = Crew(sums, acts={"C1 reviewer": [review]}).on_api
    core = Workbench(sums)
    await core.build(yes=True)
    async with workbench(sums, size=(80, 24)) as ui:
        await ui.sees("Press R to release")
        await ui.press("R", then=("▸ Release", "Documentation and release notes", "A accept"))
        await ui.press("A", "y", then=("it waits for you to sign", "requirements.json is unattended"))
        await ui.press("j", then=("✓ proved", "? unverified"))
        await ui.press("escape", then="Press a to read and sign it")
        await ui.press("T", then="C1 merged")
        await ui.press("j", "r", then="y go back")
        await ui.press("y", then="Stop it first")
        await ui.press("ctrl+q")

    async with workbench(sums, size=(80, 24)) as ui:
        await ui.sees("it waits for you to sign")
        await ui.press("enter", "A", then="Sign the release of 2 cards?")
        await ui.press("enter", then="press y to sign")
        assert (await core.approvals())[-1].state == "waiting"
        await ui.press("y", then="Keep 2 learnings")
        await ui.press("a", then=("2. should-fix", "Name it [better", "To keep only some"))
        await ui.say("2", then=("✓ Released.", "✓ Release "))
    assert (await core.approvals())[-1].state == "approved"
    assert (await core.status()).run.phase == "DONE"
    (kept,) = await core.learnings()
    assert "Name it [better" in kept.learning


async def test_an_open_run_takes_the_signature_at_once(sums, one_built, api):
    api.play = Crew(sums).on_api
    async with workbench(sums, backend="anthropic") as ui:
        await ui.sees("Every card is done")
        await ui.press("Y", then=("No release has been prepared", "R release"))
        await ui.press("R", then="A accept")
        await ui.press("A", "y", then="A sign the release")
        await ui.press("A", then="y sign")
        await ui.press("y", then="✓ Released.")
        await ui.press("escape", then=("The set in .sdlc", "✓ Cards ✓ Release"))
    assert (await Workbench(sums).approvals())[-1].state == "approved"
