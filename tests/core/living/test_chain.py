import json

import pytest

from gatework.core import Workbench
from gatework.core.living.baseline import Baseline
from tests.support.living import edit
from tests.support.repos import write
from tests.support.runs import spec_of
from tests.support.sets import save

DOUBLING = "tests/test_double.py::test_double"
CARD = """
    id: C1
    title: Lend and return
    files_owned: src/**
    dod:
      - {id: DoD-1, text: It lends, traces: FR-001/AC-1, tests: "tests/test_desk.py::test_lends"}
      - {id: DoD-2, text: It returns, traces: [FR-002/AC-1], tests: ["tests/test_desk.py::test_returns"]}
"""


@pytest.fixture
def planned(project, files):
    save(project, files)
    write(project, {".sdlc/gatework/cards/C1.yaml": CARD})
    return project


def ids(steps, *kinds):
    return {step.node.id for step in steps if step.node.kind in kinds or not kinds}


def doubted(chain):
    return {node.id for node in chain.nodes.values() if node.doubts}


async def test_it_runs_from_the_brief_to_landed_code_and_marks_what_an_edit_puts_in_doubt(two_landed):
    chain = await Workbench(two_landed).chain()
    below = ids(chain.downstream("FR-001"), "card", "test", "file")
    assert below == {"C1", DOUBLING, "double.py", "tests/test_double.py"}
    for name in ("double.py", "tests/test_double.py", DOUBLING, "C1"):
        above = chain.upstream(name)
        assert ids(above, "requirement") == {"FR-001"}
        assert [one.node.title for one in above if one.node.kind == "source"] == [
            "The system shall double a number."
        ]
    assert doubted(chain) == set()

    edit(two_landed, "FR-001", "shall", "shall always")
    write(two_landed, {"square.py": "square = abs\n"})
    chain = await Workbench(two_landed).chain()
    dependants = {one.id for one in spec_of(two_landed).artifacts if "FR-001" in one.meta.traces_from}
    assert doubted(chain) == {"FR-001", *dependants, "C1", DOUBLING, "C2", "square.py"}
    assert ids(one for one in chain.children("FR-001") if one.link.is_suspect) == {
        *dependants,
        "C1",
        DOUBLING,
    }


async def test_a_test_rests_on_its_own_line_and_not_on_all_of_its_card(planned):
    chain = await Workbench(planned).chain()
    assert ids(chain.downstream("FR-001"), "test") == {"tests/test_desk.py::test_lends"}
    assert "FR-001" not in ids(chain.upstream("tests/test_desk.py::test_returns"))
    assert len(ids(chain.downstream("C1"), "test")) == 2


async def test_an_interface_leads_to_its_users_only_when_it_is_the_one_asked_about(planned):
    chain, spec = await Workbench(planned).chain(), spec_of(planned)
    user = next(one for one in spec.artifacts if getattr(one.meta, "depends_on", None))
    interface = spec.by_id[user.meta.depends_on[0]]
    assert user.id in ids(chain.downstream(interface.id))
    assert interface.id in ids(chain.downstream(interface.meta.provider))
    assert user.id not in ids(chain.downstream(interface.meta.provider))


async def test_a_card_that_proves_a_requirement_afresh_takes_the_place_of_the_old_one(planned):
    now = Baseline.of(spec_of(planned)).version("FR-001")
    for order, version in enumerate(("earlier", now), 1):
        line = {"traces": ["FR-001/AC-1"], "tests": [f"test_{order}.py::test"]}
        evidence = {
            "order": order,
            "card": {"id": f"C{order}", "dod": [line], "rests_on": {"FR-001": version}},
        }
        write(planned, {f".sdlc/gatework/evidence/C{order}.yaml": json.dumps(evidence)})
    chain = await Workbench(planned).chain()
    assert ids(chain.downstream("FR-001"), "card", "test") == {"C2", "test_2.py::test"}
    assert doubted(chain) == set()


async def test_a_cycle_ends(planned):
    for name, parent in (("FR-001", "FR-002"), ("FR-002", "FR-001")):
        listed = ", ".join(spec_of(planned).by_id[name].meta.traces_from)
        edit(planned, name, f"traces_from: [{listed}]", f"traces_from: [{parent}]")
    assert ids((await Workbench(planned).chain()).downstream("FR-001"), "requirement") == {"FR-002"}


def test_impact_tells_people_and_programs_the_same(planned, cli):
    edit(planned, "FR-001", "shall", "shall always")
    status, out, _ = cli("impact", "fr-001")
    report = json.loads(cli("impact", spec_of(planned).by_id["FR-001"].path, "--json")[1])
    assert (status, report["id"]) == (0, "FR-001")
    assert {one["kind"] for one in report["items"]} == {"design", "strategy", "card", "test", "file"}
    assert all(f"\n  {one['id']}" in out for one in report["items"])
    assert "! FR-001 has changed since CMP-001 was signed against it" in out
    assert "src/**  (planned, through C1)" in out
    assert "(brief, line " in cli("impact", "C1", "--up")[1]


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("FR-1", "did you mean FR-001?"),
        ("test_lends", "did you mean tests/test_desk.py::test_lends?"),
        ("", "give an artifact's"),
    ],
)
def test_an_unknown_item_is_refused_with_a_guess(planned, cli, typed, hint):
    status, out, _ = cli("impact", typed, "--json")
    assert status == 2
    assert hint in json.loads(out)["error"]


def test_files_that_cannot_be_read_are_owned_up_to(planned, cli):
    edit(planned, "FR-001", "title: ", "title: [")
    write(planned, {".sdlc/gatework/cards/C2.yaml": "id: [C2]"})
    write(planned, {".sdlc/qa/strategy/TS-001-twin.md": spec_of(planned).by_id["TS-001"].text})
    status, out, err = cli("impact", "FR-001")
    assert status == 0
    assert "FR-001 cannot be read" in out
    assert "CMP-001" in out
    assert "3 files cannot be read" in err
