import pytest

from gatework.core import GateworkError, Workbench
from gatework.core.sdlc.records import SignOffRecord
from gatework.core.sdlc.store import read_set
from gatework.validators.document import section
from tests.support.runs import spec_of
from tests.support.sets import edited, findings_in, path_in, save

DERIVED = ("index.yaml", "definition-of-done.md", "qa-strategy.md", "/DIA-")


async def test_fix_rebuilds_what_is_derived_and_touches_nothing_that_a_person_wrote(project, files):
    mine = '  %% mine\n  System_Boundary(bank, "Bank") {\n    System(till, "Till")\n  }\n  Rel(cmp_002, till, "pays")\n'
    for edit in (
        ("DIA-003-", "\n```\n", f"\n{mine}```\n\nMy note.\n"),
        ("qa-strategy", "## Accepted Risks", "## Mine\n\nKeep.\n\n## Accepted Risks"),
        ("requirements/index", "No acceptance criterion was given.", "Ask the board."),
        ("CMP-002-", "Reminders", "Notices"),
        ("FR-002-", "priority: must", "priority: could"),
    ):
        files = edited(files, *edit)
    del files[path_in(files, "TS-001-")], files[".sdlc/design/index.yaml"]
    files = {path: text.replace("\n", "\r\n") for path, text in files.items()}
    save(project, files)
    assert {one.rule[:5] for one in findings_in(files)} == {"stale"}

    fixed = await Workbench(project).fix()

    after = read_set(project).files
    assert (findings_in(after), await Workbench(project).fix()) == ([], [])
    assert {path for path in after if after[path] != files.get(path)} == set(fixed)
    assert all(any(name in path for name in DERIVED) for path in fixed)
    diagram = after[path_in(after, "DIA-003-")]
    assert '"Notices"' in diagram
    assert diagram.endswith(f"{mine}```\n\nMy note.\n".replace("\n", "\r\n"))
    assert "Keep." in after[".sdlc/qa/qa-strategy.md"]
    assert after[".sdlc/requirements/index.yaml"].count("Ask the board.") == 1


async def test_fix_settles_a_conflict_in_an_index_and_keeps_the_reasons_of_both_sides(project, files):
    reason = "  - id: FR-005\n    confidence: low\n"
    files = edited(files, "requirements/index", reason, f"=======\n{reason}")
    files = edited(files, "requirements/index", "review_queue:\n", "review_queue:\n<<<<<<< ours\n")
    save(
        project,
        files | {".sdlc/definition-of-done.md": files[".sdlc/definition-of-done.md"] + "<<<<<<< ours\n"},
    )

    await Workbench(project).fix()
    assert findings_in(read_set(project).files) == []
    assert "no reason given" not in spec_of(project).text(".sdlc/requirements/index.yaml")


async def test_nothing_is_derived_from_a_set_with_a_file_that_cannot_be_read(project, files):
    save(project, edited(files, "FR-002-", "tier: solution", "tier: [solution"))
    assert await Workbench(project).fix() == []


def test_a_definition_of_done_in_other_words_is_not_stale(files):
    files = edited(
        files, "definition-of-done", "Its acceptance criteria pass.", "All of its scenarios are green."
    )
    files = edited(files, "definition-of-done", "Fit criterion: A test", "Fit criterion: A\n  test")
    assert findings_in(edited(files, "definition-of-done", "- [ ]", "- [x]")) == []


def test_an_accepted_decision_is_once_in_the_checklist_and_once_among_the_gates(files):
    """Groundwork's format has it in both."""
    done = files[".sdlc/definition-of-done.md"]
    for heading in ("## PR Checklist", "## Architectural Conformance Gates"):
        assert section(done, heading).count("**ADR-001") == 1
    assert done.count("**ADR-001") == 2


async def test_every_older_shape_is_upgraded_and_comments_and_other_bytes_stay(project, files):
    current = edited(files, "FR-002-", "from: []", "from: [CON-001]  # why")
    current = edited(current, "CON-001-", "  tests: []", "  tests:\n    - test_linux.py  # real")
    current = edited(current, "NFR-001-", "Performance Efficiency →", "Extension: Cost →")
    current = edited(current, "TS-001-", "verification_mode: test\n", "")
    older = edited(current, "FR-002-", "[CON-001]", "[]")
    older = edited(older, "CON-001-", "# real", "# real\n    - FR-002")
    older = edited(older, "NFR-001-", "Extension: Cost", "Cost (extension)")
    older = edited(older, "IF-001-", "    interaction: synchronous", "interaction: synchronous")
    older[".sdlc/requirements/definition-of-done.md"] = older.pop(".sdlc/definition-of-done.md")
    save(project, {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in older.items()})
    workbench = Workbench(project)
    assert [one.fix for one in (await workbench.check()).findings].count("run `gatework migrate`") == 5

    await workbench.migrate(await workbench.preview_migration())

    after = read_set(project).files
    current = edited(current, "TS-001-", "null\n---", "null\nverification_mode: test\n---")
    for artifact in spec_of(project).artifacts:
        assert after[artifact.path] == "\ufeff" + current[artifact.path].replace("\n", "\r\n")
    assert after.keys() >= files.keys() and ".sdlc/requirements/definition-of-done.md" not in after
    assert (findings_in(after), (await workbench.preview_migration()).changes) == ([], [])
    assert [one.signed_as for one in SignOffRecord.all_in(spec_of(project)) if one.stage == "migrate"] == [
        "approved"
    ]


async def test_a_migration_is_refused_if_the_set_changed_after_its_diff(project, files):
    older = edited(files, "IF-001-", "    interaction:", "interaction:")
    save(project, older)
    migration = await Workbench(project).preview_migration()
    save(project, edited(older, "IF-001-", "## Rationale", "## Why"))

    with pytest.raises(GateworkError, match="has changed since that diff"):
        await Workbench(project).migrate(migration)


def test_what_a_person_adds_to_a_diagram_does_not_make_it_stale(files):
    store = '\n    Container(ctr_db, "Store", "SQLite", "Loans")\n  }\n  Rel(ctr_application, ctr_db, "x")'
    for edit in (
        ("DIA-002-", "\n  }", store),
        ("DIA-001-", "Rel(sys, ext", "Rel_D(sys, ext"),
        ("DIA-001-", '"IF-001")', '"IF-001", $tags="v1")\n  Person(actor_vet, "Clerk", "Audits")'),
    ):
        files = edited(files, *edit)
    assert findings_in(files) == []


async def test_fix_keeps_ticks_added_sections_prose_and_a_reason_that_broke_the_yaml(project, files):
    for edit in (
        ("definition-of-done", "- [ ] **FR-00", "- [x] **FR-00"),
        ("definition-of-done", "\n---\n", "\n## Team gates\n\n- [ ] Demo it\n\n---\n"),
        (
            "qa-strategy",
            "## Risk-Based Prioritisation\n",
            "## Risk-Based Prioritisation\n\nLoans come first.\n",
        ),
        (
            "requirements/index",
            "No acceptance criterion was given. Edit it to add a Given, When and Then, or accept it.",
            "See Q-1: ask the board",
        ),
        ("FR-002-", "priority: must", "priority: could"),
        ("TS-001-", "risk_level: high", "risk_level: low"),
    ):
        files = edited(files, *edit)
    save(project, files)
    await Workbench(project).fix()

    after = read_set(project).files
    done = after[".sdlc/definition-of-done.md"]
    assert all(
        words in done for words in ("[x] **FR-001 —", "[ ] **FR-002 —", "## Team gates\n\n- [ ] Demo it")
    )
    assert "Loans come first.\n\n- **TS-002**" in after[".sdlc/qa/qa-strategy.md"]
    assert "'See Q-1: ask the board'" in after[".sdlc/requirements/index.yaml"]
    assert findings_in(after) == []


async def test_migrate_keeps_comments_in_lists_and_a_definition_of_done_written_by_hand(project, files):
    files = edited(files, "CON-001-", "  design: []", "  design:\n  - FR-001  # one\n  - FR-002  # two")
    files = edited(files, "FR-001-", "from: []", "from: [\n  BR-001,  # three\n]")
    save(
        project,
        files | {".sdlc/definition-of-done.md": "Ours.", ".sdlc/requirements/definition-of-done.md": "Old."},
    )
    workbench = Workbench(project)
    await workbench.migrate(await workbench.preview_migration())

    after = read_set(project).files
    assert all(f"# {word}" in "".join(after.values()) for word in ("one", "two", "three"))
    assert (after[".sdlc/definition-of-done.md"], findings_in(after)) == ("Ours.", [])
