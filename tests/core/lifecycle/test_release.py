import json

from gatework.core import Drop, Pick
from tests.support.crew import Act, Crew, code, finding, pick, pinned_case
from tests.support.repos import commit, write
from tests.support.runs import Person, run_file

SIGNS = {"Sign the release": pick("Sign")}
FAILING_TEST = """
    import unittest

    class Test(unittest.TestCase):
        def test_mine(self):
            assert False
"""


def weakness(shown_by="It halves"):
    return Act(
        reply={"findings": [finding("Anyone can double.") | {"shown_by": shown_by, "files": ["halve.py"]}]}
    )


async def test_a_release_is_reviewed_mended_documented_and_signed_for_its_content(sums):
    named = {"named": [{"line": "DoD-1", "tests": ["tests/test_halve.py::test_halve"]}]}
    acts = {
        "security-reviewer": [weakness()],
        "C2 test-author": [Act(code("halve", "None") | pinned_case("halve"), named, alone=True)],
        "C2 builder": [Act(code("halve"))],
    }
    crew = Crew(sums, acts=acts)
    workbench = crew.workbench()
    definition = sums / ".sdlc/definition-of-done.md"
    definition.write_text(
        definition.read_text().replace(
            "\n---\n", "\n## Ours\n\n- [x] Legal agrees.\n- [ ] FR-001 is fast.\n\n---\n"
        )
    )
    assert (await workbench.release(answer=Person(), wait=True)).reason == "the release is not signed"
    outcome = await workbench.resume(answer=Person(SIGNS), wait=True)

    first, second = crew.tasks["security-reviewer"]
    assert "2 * number" in first["diff"]
    assert ".sdlc" not in second["diff"]
    assert "Anyone" in second["earlier_blockers"][0]
    assert [(one.title, one.status) for one in outcome.hand_back.cards][1:] == [
        ("Security: It halves", "done"),
        ("Documentation and release notes", "done"),
    ]
    assert "FR-001: The system shall double" in crew.tasks["C3 documenter"][0]["context"]["objective"]
    standings = {line.text: line.standing for line in (await workbench.release_readiness()).lines}
    assert [
        standings[one]
        for one in ("FR-001 — Double a number (must)", "FR-002 — Square a number (must)", "Legal agrees.")
    ] == ["proved", "unverified", "ticked"]
    assert standings["FR-001 is fast."] == "unverified"
    assert {"requirements.json is unattended", "left out: FR-002/AC-1: Not now."} <= set(
        outcome.released.caveats
    )
    assert json.loads(run_file(sums, "manifest.json"))["status"] == "DONE"
    assert {task["status"] for task in json.loads(run_file(sums, "tasks.json"))["tasks"]} == {"PASS"}
    assert [one.kind for one in await workbench.trace("FR-001")] == [
        "source",
        "drafted",
        "signed",
        "built",
        "proved",
        "released",
    ]

    await workbench.land(await workbench.preview_landing())
    assert (await workbench.approvals())[-1].state == "approved"
    assert (await workbench.status()).next_reason == "it is released"
    commit(sums, code("double", "number + number"))
    assert (await workbench.approvals())[-1].state == "stale"
    assert (await workbench.release_readiness()).is_stale


async def test_only_a_person_can_let_a_security_blocker_stand(one_built):
    crew = Crew(one_built, acts={"security-reviewer": [weakness()]})
    drops = Person({"Accept": [Drop(item="C2")], "security review still": Pick(option=2), **SIGNS})
    outcome = await crew.workbench().release(answer=drops, wait=True)
    assert drops.choices("security review still")[0].needs_person
    assert any(one.startswith("security, accepted by a person") for one in outcome.released.caveats)


async def test_a_stale_approval_or_failing_evidence_stops_a_release_and_unattended_is_said(one_built):
    workbench = Crew(one_built).workbench()
    (path,) = one_built.glob(".sdlc/requirements/functional/FR-002*")
    path.write_text(path.read_text().replace("shall square", "shall cube"))
    assert "FR-002; `gatework approve`" in (await workbench.release(yes=True, wait=True)).reason

    await workbench.approve("requirements")
    write(one_built, {"tests/test_mine.py": FAILING_TEST})
    commit(one_built)
    assert "not ready for release: acceptance" in (await workbench.resume(wait=True)).reason
    commit(one_built, {"tests/test_mine.py": None})
    assert (await workbench.resume(wait=True)).released.signed_as == "unattended"
    assert json.loads(run_file(one_built, "approvals.json"))[-1]["approver"] == "unattended"
