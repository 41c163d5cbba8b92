"""Importing a second time."""

import shutil

import pytest

from gatework.core import GateworkError
from gatework.core.living.importing.proposal import propose, sign
from gatework.core.sdlc.records import Sidecar
from gatework.validators.companions import NOTES
from tests.support.living import doubted, edit
from tests.support.runs import spec_of

from .sources import DELTA, KIRO, OPEN_SPEC, SHEET, SPEC_KIT, adds_nothing, faults, imported, said, saved

FINES = ".kiro/specs/fines/requirements.md"
HOLDS, CHANGE = "openspec/specs/holds/spec.md", "openspec/changes/tidy/specs/holds/spec.md"


@pytest.mark.parametrize(
    ("name", "text"),
    [("specs/001-loan-desk/spec.md", SPEC_KIT), (FINES, KIRO), (HOLDS, OPEN_SPEC), ("list.csv", SHEET)],
    ids=["spec-kit", "kiro", "open-spec", "csv"],
)
def test_it_adds_nothing_even_if_moved_and_saved_anew(project, tmp_path, name, text):
    path = saved(tmp_path / "theirs", name, text)
    assert set(imported(project, tmp_path / "theirs").values()) == {"added"}
    assert not faults(project)
    resaved = "\ufeff" + text.replace("\n", "\r\n").replace(" SHALL ", "\r\nSHALL ")
    for again in (tmp_path / "theirs", path, saved(tmp_path, f"copy{path.suffix}", resaved)):
        assert adds_nothing(project, again)


def test_ids_stay_when_kiro_renumbers(project):
    imported(project, saved(project, FINES, KIRO))
    before = spec_of(project)
    changed = KIRO.replace("1. WHEN a book", "1. THE Desk SHALL waive a first fine\n2. WHEN a book")
    changed = changed.replace("2. WHILE", "3. WHILE").replace("10 euros", "15 euros")
    changed = changed.replace("3. THE Desk SHALL show the balance on every slip\n", "")
    path = saved(project, FINES, changed)
    assert imported(project, path) == {"FR-002": "changed", "FR-003": "retired", "FR-005": "added"}
    after = spec_of(project)
    assert [after.by_id[one].text for one in ("FR-001", "FR-004")] == [
        before.by_id[one].text for one in ("FR-001", "FR-004")
    ]
    assert Sidecar.named(after, "FR-001").sources[0].original_id == "1.2"
    assert "10 euros" not in after.by_id["FR-002"].text
    assert after.by_id["FR-003"].meta.status == "obsolete"
    assert not faults(project)
    assert adds_nothing(project, path)
    assert imported(project, saved(project, FINES, KIRO))["FR-003"] == "changed"
    assert said(project) == {one.id: one.meta.description for one in before.artifacts}


def test_hand_edits_and_links_survive_a_change(project):
    imported(project, saved(project, FINES, KIRO))
    edit(project, "FR-001", "priority: must", "priority: could  # says Jo")
    edit(project, "FR-001", "tests: []", "tests: [tests/test_fines.py]")
    edit(project, "FR-001", "## Fit Criterion", "## History\n\nAgreed in May.\n\n## Fit Criterion")
    edit(project, "FR-002", "description: WHILE a member", "description: WHILE an adult")
    path = saved(project, FINES, KIRO.replace("20 cents", "25 cents").replace("10 euros", "15 euros"))
    imported(project, path)
    first, second = (spec_of(project).by_id[one] for one in ("FR-001", "FR-002"))
    for kept in ("priority: could  # says Jo", "tests/test_fines.py", "Agreed in May."):
        assert kept in first.text
    assert "20 cents" not in first.text
    assert "an adult" in second.meta.description
    assert "The source now has: WHILE a member owes over 15 euros" in second.body
    assert doubted(project) == {("unsigned-change", "FR-001"), ("unsigned-change", "FR-002")}
    assert adds_nothing(project, path)


def test_what_was_deleted_here_stays_deleted(project):
    imported(project, path := saved(project, "desk.md", SPEC_KIT))
    (project / spec_of(project).by_id["FR-002"].path).unlink()
    notes = project / NOTES["requirements"]
    notes.write_text(notes.read_text().replace("- A-1: Every member has a card.", "None identified."))
    assert adds_nothing(project, path)


def test_notes_follow_the_source(project):
    imported(project, saved(project, "desk.md", SPEC_KIT))
    assert spec_of(project).by_id["FR-003"].meta.confidence == "low"
    changed = SPEC_KIT.replace("[NEEDS CLARIFICATION: how long?]", "a year").replace(
        "has a card", "has a PIN"
    )
    assert imported(project, saved(project, "desk.md", changed)) == {"FR-003": "changed"}
    notes = spec_of(project).text(NOTES["requirements"])
    assert "has a PIN" in notes
    assert "has a card." not in notes
    assert "## Resolved Questions\n\n- Q-1: how long?" in notes
    assert "how long" not in spec_of(project).by_id["FR-003"].text
    assert not faults(project)


def test_features_that_share_ids_or_a_file_name_are_kept_apart(project, tmp_path):
    other = "# Feature Specification: Maps\n## Requirements\n- **FR-001**: It MUST fold\n"
    other += "- **FR-002**: FR-001 MUST be quiet\n"
    imported(project, saved(tmp_path, "spec.md", SPEC_KIT))
    assert imported(project, saved(tmp_path, "spec.md", other)) == {"FR-005": "added", "FR-006": "added"}
    assert "The source's FR-001 is FR-005 here." in spec_of(project).by_id["FR-006"].body


def test_a_feature_that_left_the_folder_is_retired(project):
    saved(project, FINES, KIRO)
    other = saved(
        project, ".kiro/specs/maps/requirements.md", "### Requirement 1\n1. THE Desk SHALL fold maps\n"
    )
    imported(project, project / ".kiro")
    assert adds_nothing(project, other.parent)
    shutil.rmtree(other.parent)
    assert imported(project, project / ".kiro") == {"FR-005": "retired"}


@pytest.mark.parametrize("delta", [CHANGE, "delta.md"])
def test_a_delta_is_applied_once(project, delta):
    imported(project, base := saved(project, HOLDS, OPEN_SPEC))
    path = saved(project, delta, DELTA)
    assert imported(project, path) == {
        "FR-001": "changed",
        "FR-002": "changed",
        "FR-003": "retired",
        "FR-004": "added",
    }
    spec = spec_of(project)
    assert spec.by_id["FR-001"].meta.title == "Joining the queue"
    assert "Nobody reads them." in spec.by_id["FR-003"].body
    assert not faults(project)
    for again in (path, base, project / "openspec"):
        assert adds_nothing(project, again)


def test_an_archived_change_is_not_applied_and_an_abandoned_one_is_undone(project):
    saved(project, HOLDS, OPEN_SPEC)
    saved(project, CHANGE, DELTA)
    imported(project, project)
    assert said(project)["FR-002"] == "A hold SHALL lapse after 3 days."
    saved(project, "openspec/changes/archive/2025-01-01-tidy/specs/holds/spec.md", DELTA)
    shutil.rmtree(project / "openspec/changes/tidy")
    imported(project, project)
    assert list(said(project)) == ["FR-001", "FR-002", "FR-003"]
    assert said(project)["FR-002"] == "A hold SHALL lapse after 7 days."
    assert not faults(project)


def test_a_removal_with_nothing_to_remove_is_refused(project):
    with pytest.raises(GateworkError, match="import its spec first"):
        imported(project, saved(project, "delta.md", DELTA[DELTA.index("## REMOVED") :]))


def test_a_file_edited_while_the_diff_waits_is_not_overwritten(project):
    imported(project, saved(project, FINES, KIRO))
    preview = propose(
        project, saved(project, FINES, KIRO.replace("20 cents", "25 cents")), {}, unattended=False
    )
    edit(project, "FR-001", "20 cents", "30 cents")
    with pytest.raises(GateworkError, match="has changed since"):
        sign(project, preview, "Jo")
    assert "30 cents" in said(project)["FR-001"]
