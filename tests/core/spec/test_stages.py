import pytest
import yaml

from gatework.agents.contracts.qa import Declined
from gatework.agents.contracts.requirements import Term
from gatework.agents.roster import ROSTER
from gatework.core import Pick, Workbench
from gatework.core.engine.events import AgentFinished
from gatework.core.sdlc.records import Sidecar
from gatework.core.sdlc.store import read_set
from gatework.validators.fingerprint import fingerprint
from gatework.validators.kinds import KINDS, prefix_of
from gatework.validators.schemas import Component, Requirement, Strategy
from tests.support.runs import BRIEF, Person, changed, run, spec_of, text_of

ANSWERS = {
    "Which outside systems": "Mail service",
    "Where does the data": Pick(option=2),
    "What can CI": Pick(option=1),
}
SECOND = "## Loans\n\n- The desk shall list reservations.\n\n## Holds\n\n- The desk shall hold a book.\n"


async def test_all_nineteen_roles_play_in_their_order(project):
    events = []
    await Workbench(project, on_event=events.append).spec(BRIEF, answer=Person(ANSWERS))

    played = [event.role for event in events if isinstance(event, AgentFinished)]
    assert played == [post.role for posts in ROSTER.values() for post in posts if post.played_by != "nobody"]
    assert len(set(played)) == 19


async def test_every_kind_of_file_is_written_with_its_back_fills(project, recast):
    recast(
        "adr-generator",
        lambda _, reply: changed(reply, items=[changed(reply.items[0], affects=["CMP-001", "IF-001"])]),
    )
    terms = [
        Term(term="Loan", definition="A book that is out", aliases=["borrowing"]),
        Term(term="Fine", definition="A fee.", aliases=[]),
    ]
    recast("requirements-orchestrator", lambda _, reply: changed(reply, terms=terms))
    await run(project, Person(ANSWERS))

    spec = spec_of(project)
    assert {prefix_of(one) for one in spec.ids} == KINDS.keys() - {"UC"}
    assert (await Workbench(project).check(strict=True)).passed
    loans, mail = spec.by_id["CMP-001"].meta, spec.by_id["CMP-004"].meta
    assert (loans.depends_on, loans.traces_to.adr, loans.traces_to.diagrams) == (
        ["IF-001"],
        ["ADR-001"],
        ["DIA-003"],
    )
    assert (mail.boundary, mail.traces_to.diagrams) == ("external", ["DIA-001", "DIA-002"])
    assert 'Rel(cmp_001, ext_cmp_004, "Access to Mail service", "IF-001")' in spec.by_id["DIA-003"].body
    assert 'Rel(sys, ext_cmp_004, "Access to Mail service", "IF-001")' in spec.by_id["DIA-001"].body
    assert text_of(project, "requirements/glossary.md").endswith(
        "- **Fine**: A fee.\n- **Loan**: A book that is out. *Also: borrowing.*\n"
    )
    assert "- NFR-001: quality_attribute (significance: " in text_of(project, "design/drivers.md")
    assert "- **CI enforcement:** CI runs every automated test" in text_of(project, "qa/qa-strategy.md")
    queue = yaml.safe_load(text_of(project, "requirements/index.yaml"))["review_queue"]
    assert [entry["id"] for entry in queue] == [
        one.id for one in spec.in_stage("requirements") if one.meta.confidence == "low"
    ]
    assert (
        queue[0]["reason"]
        == "No acceptance criterion was given. Edit it to add a Given, When and Then, or accept it."
    )


async def test_each_stage_rewrites_the_definition_of_done(project):
    await run(project, through="requirements")
    assert "requirements ✓ · design — · qa —" in text_of(project, "definition-of-done.md")
    assert "(must) `[verification: test]`" in text_of(project, "definition-of-done.md")

    outcome = await run(project, Person(ANSWERS))
    done = text_of(project, "definition-of-done.md")
    assert outcome.stages[0].signed_as is None
    assert "- [ ] **FR-002 — Set its due date 21 days ahead** (must) `[CI]`" in done
    assert "- [ ] **FR-002** — covered by TS-002 (e2e, ci)" in done
    assert "It uses only IF-001." in done


async def test_sidecars_quote_the_brief_and_hold_their_parents_fingerprints(project):
    await run(project)
    spec = spec_of(project)

    (source,) = Sidecar.named(spec, "FR-002").sources
    assert (
        source.quote in text_of(project, f"gatework/briefs/{source.brief}").split("\n")[int(source.lines) - 1]
    )
    for artifact in spec.artifacts:
        parents = {one: fingerprint(spec.by_id[one]) for one in artifact.meta.traces_from}
        assert Sidecar.named(spec, artifact.id).parents == parents
    assert all(
        "format: 1\n" in text or "format 1 -->" in text
        for path, text in spec.files.items()
        if "/gatework/" in path
    )


async def test_a_second_brief_adds_to_the_set_and_hand_edits_survive(project):
    await run(project, Person(ANSWERS))
    spec = spec_of(project)
    for artifact_id, old, new in (
        ("CMP-001", "boundary: internal", "boundary: internal  # ours"),
        (
            "CMP-001",
            "traces_from: [FR-001, FR-002, FR-003]",
            "traces_from:\n  - FR-001  # first\n  - FR-002\n  - FR-003",
        ),
        ("CMP-001", "\n", "\r\n"),
        ("DIA-003", "\n```\n", '\n  Rel(cmp_002, cmp_001, "asks")\n```\n'),
    ):
        path = project / spec.by_id[artifact_id].path
        path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    before = read_set(project).files

    assert (await run(project, Person(), idea=SECOND)).status == "done"

    after, spec = read_set(project).files, spec_of(project)
    component = spec.by_id["CMP-001"].path
    assert after[component] == before[component].replace("  - FR-003\r\n", "  - FR-003\r\n  - FR-006\r\n")
    assert (
        'Rel(cmp_002, cmp_001, "asks")' in spec.by_id["DIA-003"].body,
        '"Holds"' in spec.by_id["DIA-003"].body,
    ) == (True, True)
    untouched = [
        one.path
        for one in spec.artifacts
        if one.path in before and one.meta.type != "diagram" and one.id != "CMP-001"
    ]
    assert all(after[path] == before[path] for path in untouched)
    assert before.keys() <= after.keys()
    assert {"FR-006", "FR-007"} <= spec.cited_by(Component) & spec.cited_by(Strategy)
    warnings = [one for one in (await Workbench(project).check()).findings if one.severity != "info"]
    assert [(one.rule, one.artifact_id) for one in warnings] == [("unsigned-change", "DIA-003")]


async def test_the_same_brief_again_changes_nothing(project):
    await run(project)
    before = read_set(project).files
    outcome = await run(project, idea=BRIEF.read_text().replace("\n", "\r\n"))

    assert ([stage.signed_as for stage in outcome.stages], read_set(project).files) == ([None] * 3, before)


async def test_a_revised_brief_adds_only_what_is_new(project):
    await run(project)
    outcome = await run(
        project, idea=BRIEF.read_text().replace("## Reminders", "- The desk shall beep.\n\n## Reminders")
    )

    assert outcome.stages[0].artifacts == ["FR-006"]
    assert len(Sidecar.named(spec_of(project), "FR-002").sources) == 2


async def test_the_id_of_a_deleted_file_is_not_used_again(project):
    await run(project, through="requirements")
    (project / spec_of(project).by_id["FR-005"].path).unlink()

    assert (await run(project, idea="The desk shall beep.", through="requirements")).stages[0].artifacts == [
        "FR-006"
    ]


async def test_the_entry_gate_stops_a_stage_until_the_set_is_mended(project, recast):
    await run(project, through="requirements")
    path, analyst = project / spec_of(project).by_id["FR-001"].path, recast("requirements-analyst")
    text = path.read_text()
    path.write_text(text.replace("traces_from: []", "traces_from: [FR-099]"))

    outcome = await run(project, brief=None)
    assert (outcome.status, [one.rule for one in outcome.findings], analyst) == (
        "failed",
        ["dangling-requirement-trace"],
        [],
    )
    path.write_text(text)
    assert (await Workbench(project).resume()).status == "done"


async def test_two_hundred_requirements_never_depend_on_one_reply(project, recast):
    roles = (
        "requirements-orchestrator",
        "fr-specialist",
        "requirements-critic",
        "component-specialist",
        "behavioural-test-specialist",
    )
    calls = {role: recast(role) for role in roles}
    brief = "".join(
        f"## Area {n // 20}\n\n" * (n % 20 == 0) + f"- The desk shall print form {n}.\n" for n in range(200)
    )
    await run(project, idea=brief)

    spec = spec_of(project)
    frs = spec.of(Requirement, "functional")
    assert [one.meta.description for one in frs] == [f"The desk shall print form {n}." for n in range(200)]
    assert {one.id for one in frs} <= spec.cited_by(Component) & spec.cited_by(Strategy)
    assert min(map(len, calls.values())) > 1
    assert max(len(task.needs) for task in calls["fr-specialist"]) <= 15


async def test_a_declined_requirement_becomes_an_accepted_risk(project, recast):
    declined = [
        Declined(
            requirement="NFR-001", risk="Search may be slow.", rationale="The owner will not pay for it."
        )
    ]
    recast("quality-attribute-test-specialist", lambda _, reply: changed(reply, items=[], declined=declined))
    await run(project)

    assert "- **AR-1** — Search may be slow (traces: NFR-001). The owner will not pay" in text_of(
        project, "qa/qa-strategy.md"
    )
    assert "**NFR-001** — **no strategy cites it**" in text_of(project, "definition-of-done.md")


HOSTILE = [
    "[bold red]x[/] [/unclosed",
    "\x1b[2J\x1b]0;title\x07 x",
    'x") } Rel(a, b, "c %% ``` IF-999 #35; (',
    "x: {y: [1, 2]} # z &a *a !!python/object |",
    "--- ## Terms <script>alert(1)</script> ![x](http://example.invalid/x.png)",
    "null",
    "図書館 \u2028 \x85 😀",
]


@pytest.mark.parametrize("words", HOSTILE)
async def test_anyones_text_stays_text(project, words):
    brief = f"# {words}\n\n## {words} too\n\n- The desk shall print {words}\n\n"
    brief += f"## Non-functional\n\n- a {words}\n\n## Assumptions\n\n- b {words}\n"
    outcome = await run(project, Person({"?": lambda q: words if q.progress else q.recommended}), idea=brief)

    assert outcome.status == "done"
    assert (await Workbench(project).check()).passed
    spec = spec_of(project)
    assert "\x1b" not in "".join(spec.files.values())
    assert (
        "<script>"
        not in "".join(one.body for one in spec.artifacts).replace("\\<", "").partition("```gherkin")[0]
    )
    assert words.split()[-1] in spec.by_id["FR-001"].meta.description
