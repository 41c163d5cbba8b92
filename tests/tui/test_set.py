import pytest

from tests.support.runs import spec_of
from tests.support.sets import edited, save
from tests.tui.driving import workbench


async def test_search_and_the_review_queue(project, files):
    save(project, files)
    async with workbench(project) as ui:
        await ui.sees("5 of 5 FRs with a component")
        await ui.press("slash", *"CENTS fine", "enter", then=("Search ─ ", "BR-001 A fine"))
        assert "FR-002" not in ui.screen
        await ui.press("escape", "r", then=("Review queue ─ 19 of 34", "FR-005"))
        assert "FR-002 Set its" not in ui.screen


@pytest.mark.parametrize("size", [(80, 24), (140, 40)])
async def test_a_finding_jumps_to_its_line_and_opens_the_editor_there(
    project, files, tmp_path, monkeypatch, size
):
    (tmp_path / "editor.sh").write_text('sed -i.bak "${1#+}s/later/ahead/" "$2"')
    monkeypatch.setenv("EDITOR", f"sh {tmp_path / 'editor.sh'}")
    # With no sign-offs, the edit makes no link suspect, and so gives one finding.
    files = {path: text for path, text in files.items() if "/gatework/" not in path}
    save(project, edited(files, "FR-002-", "ahead.\n\n## Rat", "later.\n\n## Rat"))
    async with workbench(project, size=size) as ui:
        await ui.sees("body-mismatch")
        await ui.press("tab", "enter", then="▸ 28 When a book is lent")
        await ui.press("e")
        await ui.sees("21 days ahead.", without="body-mismatch")
    assert "later" not in spec_of(project).by_id["FR-002"].text


async def test_an_older_set_is_migrated_fixed_and_taken_through_qa(project, files):
    files = {path: text for path, text in files.items() if "/qa/" not in path and "/gatework/" not in path}
    save(
        project,
        edited(edited(files, "IF-001-", "    interaction:", "interaction:"), "FR-002-", "must", "could"),
    )
    async with workbench(project) as ui:
        await ui.sees("Press m to upgrade", "f fix")
        await ui.press("f", then="Rebuilt 1 file")
        await ui.press("m", then="y sign")
        await ui.press("enter", "y", then="1 IF")
        await ui.press("g", then=("▸ QA", "questions are still open"))
        await ui.press("enter", then="1 of")
        await ui.press("ctrl+r", then="anything wrong")
        await ui.press("enter", then="A sign off")
        await ui.press("A", "y", then="8 of 8 requirements with a test strategy")
