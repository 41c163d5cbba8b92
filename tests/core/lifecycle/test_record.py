"""The run's folder, and what happens when it is damaged."""

import json
import shutil

import pytest

from tests.support.crew import IDEA
from tests.support.runs import run, run_file


@pytest.fixture
def two_runs(prepared):
    async def run_twice(project):
        for idea in (IDEA, "The system shall halve a number."):
            assert (await run(project, idea=idea)).status == "done"

    return sorted(prepared(run_twice).glob(".rstack/runs/*"))


def test_the_specs_are_projections_and_none_is_a_stub(cli, project):
    cli("spec", "--idea", IDEA, "--yes")
    (folder,) = project.glob(".rstack/runs/*")
    assert {path.name for path in folder.glob("specs/*")} == {
        "product-brief.md",
        "requirements.json",
        "architecture.md",
        "qa-report.json",
    }
    first = json.loads(run_file(project, "specs/requirements.json"))["requirements"][0]
    assert first["description"] == "The system shall double a number."
    assert first["acceptance_criteria"][0]["id"] == "FR-001/AC-1"
    assert "CMP-001" in run_file(project, "specs/architecture.md")
    assert json.loads(run_file(project, "tasks.json"))["tasks"] == []
    assert cli("validate")[0] == 0
    assert "gatework plan" in cli("status")[1]


@pytest.mark.parametrize(
    "name", ["manifest.json", "journal.jsonl", "decisions.json", "checkpoints/0001-requirements.json"]
)
def test_a_corrupt_file_is_named_and_the_other_runs_stay_usable(cli, two_runs, name):
    (two_runs[0] / name).write_text("{ rubbish\n")
    status, said, _ = cli("validate")
    assert status == 1
    assert f"{two_runs[0].name}/{name}" in said
    assert [cli(command)[0] for command in ("status", "resume", "trace", "decisions", "rollback")] == [0] * 5
    assert two_runs[1].name in cli("runs")[1]


def test_a_torn_log_loses_nothing(cli, two_runs):
    before = cli("trace")[1]
    with (two_runs[1] / "events.jsonl").open("a") as log:
        log.write('{"ts": "2026-')
    assert cli("trace")[1] == before
    cli("decisions", "--add", "Which colour?")
    assert cli("trace")[1].startswith(before)
    assert "Which colour?" in cli("trace")[1].removeprefix(before)


def test_a_pin_on_a_missing_run_and_unknown_names(cli, project, two_runs):
    shutil.rmtree(two_runs[1])
    for command in ("resume", "validate"):
        assert two_runs[1].name in "".join(cli(command)[1:])
    assert cli("trace", two_runs[0].name)[0] == 0
    assert [cli("trace", name)[0] for name in ("C9", "../..", "/etc")] == [2, 2, 2]
    (project / ".rstack/session.json").write_text('{"run_id": "../../elsewhere"}')
    assert "is not the name of a run" in cli("resume")[2]
    (project / ".rstack/session.json").unlink()
    assert cli("resume")[0] == 0
