import json

import pytest

from gatework.core.checking import RULES
from tests.support.sets import edited, path_in, save

SETTINGS = ".sdlc/gatework/settings.yaml"


@pytest.fixture
def vague(project, files):
    save(project, edited(files, "FR-003-", "shall refuse", "shall quickly refuse"))


def test_a_finding_reads_like_a_compilers(cli, project, files):
    save(project, edited(files, "TS-002-", "[FR-002,", "[FR-020,"))
    status, out, _ = cli("check")

    assert (status, out.split("\n")) == (
        1,
        [
            f"{project / path_in(files, 'TS-002-')}:11: error dangling-qa-trace: "
            "FR-020 is not a requirement or a design artifact in this set",
            "   11 | traces_from: [FR-020, CMP-001]",
            "      = did you mean FR-002?",
            "",
            "5 of 5 FRs with a component",
            "7 of 8 requirements with a test strategy",
            "2 of 2 architecturally significant ones with a test strategy",
            "25 artifacts: 1 error, 0 warnings, 0 notes",
            "",
        ],
    )


def test_github_annotations_are_escaped_and_relative_to_the_workspace(cli, project, files, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(project.parent))
    save(project, files | {".sdlc/qa/a,b%.md": "::error::\x1b[2J"})
    out = cli("check", "--github")[1]

    assert out.startswith(
        "::error file=loans/.sdlc/qa/a%2Cb%25.md,line=1,title=index-unparseable::it has no front"
    )
    assert ("\x1b" in out, out.count("\n::")) == (False, 0)


def test_explain_needs_no_set(cli):
    assert cli("check", "--explain", "compound")[:2] == (
        0,
        f"compound (advice)\n    {RULES['compound'].reason}\n",
    )
    assert [
        one["rule"] for one in json.loads(cli("check", "--explain", "all", "--json")[1])["rules"]
    ] == list(RULES)
    assert "did you mean compound?" in cli("check", "--explain", "compund")[2]


@pytest.mark.parametrize(("artifact", "status"), [("FR-003", 0), ("FR-004", 1)])
def test_a_team_silences_a_rule_for_one_artifact(cli, project, vague, artifact, status):
    settings = (
        f"\ufeffformat: 1\r\nsilence:\r\n- {{rule: vague-qualifier, artifact: {artifact}, reason: Law}} # ok"
    )
    save(project, {SETTINGS: settings})
    found, out, _ = cli("check", "--fail-on", "vague-qualifier")
    assert (found, "1 silenced" in out) == (status, not status)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("silence:\n- rule: compound\n  artifact: FR-003", ":2: reason is missing"),
        (
            "silence:\n- {rule: compund, artifact: FR-003, reason: x}",
            ":2: there is no rule 'compund'; did you mean compound?",
        ),
        ("silence:\n- {rule: dangling-trace, artifact: FR-003, reason: x}", "cannot be silenced"),
        ("format: 1\nsilense: []", ":2: 'silense' is not a known key; did you mean silence?"),
        ("silence: []\nsilence: [a]", ":2: 'silence' is given twice"),
        ("format: 2", "newer Gatework"),
    ],
)
def test_faulty_team_settings_are_named(cli, project, vague, settings, said):
    save(project, {SETTINGS: settings})
    status, _, err = cli("check")
    assert (status, said in err) == (2, True)


def test_fix_then_checks(cli, project, files):
    save(project, edited(files, "FR-002-", "priority: must", "priority: could"))
    stale = "stale-index,stale-definition-of-done"
    assert cli("check", "--fail-on", stale)[0] == 1

    status, out, _ = cli("check", "--fail-on", stale, "--fix", "--json")
    assert (status, json.loads(out)["fixed"]) == (
        0,
        [".sdlc/definition-of-done.md", ".sdlc/requirements/index.yaml"],
    )


def test_migrate_shows_its_diff_and_waits_for_a_signature(cli, project, files):
    save(project, edited(files, "IF-001-", "    interaction:", "interaction:"))
    assert "`gatework migrate` upgrades them" in cli("check")[1]

    status, out, _ = cli("migrate")
    assert (status, "-interaction: synchronous\n+    interaction: synchronous" in out, cli("check")[0]) == (
        3,
        True,
        1,
    )
    assert (cli("migrate", "--yes")[0], cli("check", "--strict")[0]) == (0, 0)
    assert cli("migrate")[:2] == (0, "There is nothing to migrate.\n")


def test_lint_gives_the_same_findings_by_line_and_exits_0(cli, tmp_path):
    (tmp_path / "list.txt").write_bytes("\ufeffIt shall beep.\r\n\r\nIt shall be fast.\r\n".encode())
    status, out, _ = cli("lint", tmp_path / "list.txt", "--json")

    (finding,) = json.loads(out)["findings"]
    assert (status, finding["rule"], finding["line"]) == (0, "vague-qualifier", 3)
    assert finding["message"] == "'fast' says when or how fast with no measure; give a time limit"
    assert "    3 | It shall be fast.\n" in cli("lint", tmp_path / "list.txt")[1]


@pytest.mark.parametrize(
    ("data", "cause"), [(b"a\ncaf\xe9", ":2: it is not UTF-8"), (b"a" * (5 << 20), "4 MiB")], ids="ab"
)
def test_lint_refuses_what_it_cannot_read(cli, tmp_path, data, cause):
    (tmp_path / "list.txt").write_bytes(data)
    status, _, err = cli("lint", tmp_path / "list.txt")
    assert (status, cause in err) == (2, True)
