import io
import json

from gatework.core.sdlc.records import SignOffRecord
from gatework.core.spec.history import History
from tests.support.runs import spec_of

from .sources import KIRO, OPEN_SPEC, SPEC_KIT, faults, imported, said, saved


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_with_nobody_to_sign_it_shows_the_diff_and_writes_nothing(project, tmp_path, cli):
    status, out, err = cli("import", saved(tmp_path, "fines.md", KIRO))
    assert status == 3
    assert "+description: THE Desk SHALL show the balance on every slip" in out
    assert "--yes" in err
    assert not list(project.iterdir())


def test_a_person_names_the_column_and_approves(project, tmp_path, cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", Terminal("2\ny\n"))
    status, _, err = cli(
        "import", saved(tmp_path, "a.csv", "Requirement;Description\nLending;It shall lend\n")
    )
    (record,) = SignOffRecord.all_in(spec_of(project))
    assert (status, record.stage, record.signed_as) == (0, "import", "approved")
    assert f"Sign diff {record.diff[:8]}" in err
    assert [(one.meta.description, one.meta.status) for one in spec_of(project).artifacts] == [
        ("It shall lend", "approved")
    ]


def test_a_folder_is_imported_unattended_and_the_stages_go_on(project, cli):
    saved(project, "specs/001-loan-desk/spec.md", SPEC_KIT)
    saved(project, "specs/001-loan-desk/tasks.md", "- [x] T001 Tests pass\n")
    saved(
        project,
        "specs/002-next/spec.md",
        "# Feature Specification: [NAME]\n- **FR-001**: System MUST [behavior]\n",
    )
    status, out, _ = cli("import", project / "specs", "--yes", "--json")
    report = json.loads(out)
    assert (status, report["status"]) == (0, "done")
    assert {one["original_id"]: one["id"] for one in report["requirements"]} == {
        "FR-001": "FR-001",
        "FR-002": "FR-002",
        "FR-003": "FR-003",
        "SC-001": "NFR-001",
        "US1": "FR-004",
    }
    assert [one["file"] for one in report["not_imported"]][1:] == [
        "specs/001-loan-desk/tasks.md",
        "specs/002-next/spec.md",
    ]
    assert {one.meta.status for one in spec_of(project).artifacts} == {"draft"}
    assert History(spec_of(project)).product == "Loan desk"
    assert cli("spec", "--yes", "--backend", "offline")[0] == 0
    assert spec_of(project).stages == {"requirements", "design", "qa"}
    assert not faults(project)


def test_a_trace_shows_that_the_import_was_signed(project, tmp_path, cli):
    imported(project, saved(tmp_path, "fines.md", KIRO))
    assert "unattended (import)" in cli("trace", "FR-001")[1]


def test_bad_input_writes_nothing(project, tmp_path, cli):
    saved(tmp_path, "specs/a/requirements.md", KIRO)
    saved(tmp_path, "specs/b/requirements.md", KIRO.replace("IF a payment fails", "IF [precondition]"))
    (tmp_path / "latin.csv").write_bytes("Text\ncafé\n".encode("latin-1"))
    for name, message in [
        ("specs", "still says"),
        ("latin.csv", "save it as UTF-8"),
        ("absent", "no file or folder"),
    ]:
        status, _, err = cli("import", tmp_path / name, "--yes")
        assert status == 2
        assert message in err
    assert not list(project.iterdir())


def test_it_joins_a_set_that_exists(project, tmp_path, files):
    for path, text in files.items():
        saved(project, path, text)
    before = spec_of(project)
    assert len(added := imported(project, saved(tmp_path, "holds.md", OPEN_SPEC))) == 3
    after = spec_of(project)
    assert not added.keys() & before.ids
    assert all(after.by_id[one.id].text == one.text for one in before.artifacts)
    assert History(after).product == History(before).product
    assert not faults(project)


def test_text_stays_text(project, tmp_path):
    words = "It SHALL show <script>x</script> \x1b[2J and ![a](http://a/b.png)"
    code = "````\n## Rationale\n```gherkin\n---\nid: x\ntype: y\n````"
    imported(
        project,
        saved(
            tmp_path,
            "a.md",
            f"### Requirement: # A: b\n{words}\n{code}\n#### Scenario: c\n- WHEN d\n{code}\n",
        ),
    )
    assert said(project) == {"FR-001": words.replace("\x1b", "␛")}
    assert "show \\<script>" in spec_of(project).by_id["FR-001"].body
    assert not faults(project)
