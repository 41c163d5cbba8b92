"""What a release has stored opens in every later one. The product wrote format-1/, which is never written again."""

import json
import subprocess
from importlib import import_module
from pathlib import Path

import pytest
import yaml

from gatework.core import GateworkError, Workbench
from gatework.core.cards.card import Card
from gatework.core.cards.records import PlanRecord, card_digest, cards_in
from gatework.core.engine.writer import Change, digest_of
from gatework.core.guard.places import data_folder
from gatework.core.recording.file import Recording
from gatework.core.sdlc.records import Stored
from gatework.core.spec.brief import Brief
from gatework.validators.fingerprint import file_fingerprint
from tests.promises.samples import SAMPLES, unpack
from tests.support.crew import pinned
from tests.support.living import doubted, edit
from tests.support.repos import init, write
from tests.support.runs import REPOSITORY, Person, git, spec_of

RECORDS = sorted(SAMPLES.glob("*/sdlc/gatework/*/*.yaml"))


@pytest.fixture(scope="module")
def models():
    for home in ("lifecycle.release.records", "living.adoption.record", "living.importing.ledger"):
        import_module(f"gatework.core.{home}")
    return {"cards": Card} | {kind.folder: kind for kind in Stored.__subclasses__()}


def holds(whole, part):
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def test_every_kind_of_record_has_a_sample(models):
    assert {path.parent.name for path in RECORDS} == set(models)


def test_the_manual_names_every_key_of_a_record(models):
    rows = (REPOSITORY / "docs/files.md").read_text().splitlines()
    for folder in models.keys() - {"cards"}:
        (row,) = (one for one in rows if one.startswith(f"| `{folder}/` | ") and one.count(" | ") == 2)
        assert [key for key in models[folder].model_fields if f"`{key}`" not in row] == ["format"], folder


def test_a_record_is_read_whole_and_a_newer_one_is_refused(models):
    for path in RECORDS:
        model, stored = models[path.parent.name], yaml.safe_load(path.read_text())
        assert holds(model.model_validate(stored).model_dump(mode="json"), stored), path
        assert stored["format"] == model.model_fields["format"].default == 1, path
        with pytest.raises(ValueError, match="from a newer Gatework"):
            model.model_validate(stored | {"format": 99})


def test_a_brief_is_read_and_a_newer_one_is_refused(project):
    unpack("released", project)
    (path,) = project.glob(".sdlc/gatework/briefs/*")
    assert Brief.stored(spec_of(project), path.name).name == path.name

    path.write_text(path.read_text().replace("format 1", "format 99"))
    with pytest.raises(GateworkError, match="from a newer Gatework"):
        Brief.stored(spec_of(project), path.name)


def test_what_was_signed_and_proved_still_is(project):
    unpack("released", project)
    spec = spec_of(project)
    accepted = {digest for plan in PlanRecord.all_in(spec) for digest in plan.cards.values()}
    assert {card_digest(card) for card in cards_in(spec).values()} == accepted
    assert doubted(project) == set()

    edit(project, "FR-001", "shall double", "shall treble")
    write(project, {"double.py": "pass\n"})
    assert {rule for rule, _ in doubted(project)} == {"unsigned-change", "suspect-link", "stale-evidence"}


def test_the_recipes_that_no_sample_can_show():
    changes = [Change(path="b", before=None, after="é\n"), Change(path="a", before="1", after=None)]
    assert digest_of(changes) == "15c69e2c57a13f830271d33fd5d832a94587d360ba430aca945433f2a806a066"
    assert file_fingerprint(b"\xef\xbb\xbfif a:  \r\n    b\r\n\n") == "906644db185b0b9d"
    assert file_fingerprint(b"\0 \n") == "738f8b037c71bf43"


def test_each_file_of_a_stopped_run_carries_its_version():
    documents = [path.read_text() for path in SAMPLES.glob("*/rstack/**/*.json")]
    documents += [line for path in SAMPLES.rglob("*.jsonl") for line in path.read_text().splitlines()]
    assert {json.loads(one).get("format") for one in documents} == {1}


async def test_an_interview_resumes_with_the_answers_in_its_journal_and_its_inbox(project):
    unpack("in-interview", project)
    outcome = await Workbench(project).resume(answer=Person())

    assert (outcome.status, [one.stage for one in outcome.stages]) == ("done", ["requirements"])
    (interview,) = project.glob(".sdlc/gatework/interviews/*")
    answers = [one["answer"] for one in yaml.safe_load(interview.read_text())["answers"]]
    assert answers[:2] == ["Clerks at the front desk", "Nothing about money"]


async def test_a_build_resumes_at_the_step_that_its_card_had_reached(project, monkeypatch):
    monkeypatch.setenv("GATEWORK_NO_SANDBOX", "1")
    init(project)
    unpack("in-build", project)
    with (project / "history.fast-export").open() as history:
        subprocess.run(["git", "fast-import", "--quiet"], cwd=project, stdin=history, check=True)
    git(project, "read-tree", "main")

    outcome = await Workbench(project).resume()

    assert [one.step for one in outcome.waiting] == ["C1/3-build/builder"]
    assert set(outcome.spend_by_role) == {"card-splitter", "planner", "test-author", "planner-coverage"}
    (packet,) = await Workbench(project).packets()
    ((name, text),) = pinned("double").items()
    assert Path(packet.worktree, name).read_text() == text


async def test_a_write_that_was_cut_short_is_finished_and_the_runs_records_open(project):
    unpack("governed", project)
    (grants,) = project.glob("grants/*")
    write(
        data_folder(), {f"grants/loans/{grants.name}": grants.read_text().replace("/project", str(project))}
    )
    workbench = Workbench(project)

    assert [stage.artifacts for stage in (await workbench.status()).stages] == [{"FR": 1}]
    assert await workbench.validate() == []
    decisions = {decision.question: decision.resolution for decision in await workbench.decisions()}
    assert (decisions["Whole numbers only?"], decisions["Is there a largest number?"]) == ("Yes.", "")
    assert [kept.learning for kept in await workbench.learnings()] == ["Sums are pure functions."]
    assert (await workbench.guard(command="git push --force")).granted_by == "destructive-action"
    assert "Sign off Requirements?" in str(await workbench.trace())

    edit(project, "FR-001", "shall double", "shall treble")
    (doubt,) = await workbench.doubts()
    assert any(line.startswith("-") and "shall double" in line for line in doubt.diff)
    await workbench.rollback(await workbench.preview_rollback("requirements"))
    assert await workbench.doubts() == []


async def test_a_recording_is_read_whole_and_plays(project):
    path = SAMPLES / "governed/recording.yaml"
    assert holds(Recording.read(path).model_dump(mode="json"), yaml.safe_load(path.read_text()))

    outcome = await Workbench(project, recording=path).spec(through="requirements", yes=True)
    assert (outcome.status, "shall double" in spec_of(project).by_id["FR-001"].text) == ("done", True)
