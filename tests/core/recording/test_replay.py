import re
import shutil

import pytest
import yaml

from gatework.core import Accept, Correct, Drop, GateworkError, Workbench
from gatework.core.engine.events import Narrated
from gatework.core.recording.file import Recording
from tests.core.recording.conftest import CORRECTION
from tests.support.crew import Crew, merged
from tests.support.runs import Person, spec_of


def test_a_recording_holds_the_work_and_nothing_of_the_machine(recording):
    text, replies = recording.read_text(), {one.step: one for one in Recording.read(recording).replies}
    assert not re.search(r"/home/|/tmp/|[0-9a-f]{40}|plan/[0-9a-f]{6}/", text)
    assert replies["C1/build/builder"].reply["summary"] == "Done in double.py; see .."
    assert "number + 100" in replies["C1/build/builder#2"].files["double.py"]
    assert "2 * number" in replies["C1/build/builder#3"].files["double.py"]
    assert "requirements/sign-off/fr-specialist-1" in replies


async def test_a_person_is_cued_whatever_they_accept_on_the_way(project, recording):
    decisions = [Accept(item="FR-003"), Accept(item="FR-001"), lambda question: question.recorded]
    person = Person(requirements=decisions)
    outcome = await Workbench(project, recording=recording).spec(through="requirements", answer=person)
    assert outcome.status == "done"
    cues = [one.recorded for one in person.sign_offs("requirements")]
    assert cues[:3] == [Correct(item="FR-002", text=CORRECTION)] * 3 and cues[3].kind == "sign"
    assert outcome.stages[0].drafted_by == ["a recording, written by a model (through host)"]


async def test_a_departure_is_told_and_one_that_leads_nowhere_is_asked_again(project, recording):
    events, person = [], Person(requirements=[Correct(item="FR-001", text="The system shall triple it.")])
    workbench = Workbench(project, recording=recording, on_event=events.append)
    outcome = await workbench.spec(through="requirements", answer=person)
    assert outcome.status == "paused" and "does not fit" in outcome.reason
    assert any(isinstance(one, Narrated) and "not the recorded answer" in one.text for one in events)
    outcome = await Workbench(project).resume(answer=Person(requirements=[Drop(item="FR-003")]))
    assert outcome.status == "done"
    assert "FR-003" not in spec_of(project).ids


async def test_work_done_through_tools_replays_without_a_card_that_is_dropped(sums, api, tmp_path):
    again, out = shutil.copytree(sums, tmp_path / "again"), tmp_path / "run.yaml"
    api.play = (crew := Crew(sums, ("double", "square"))).on_api
    await crew.workbench(backend="anthropic").build(yes=True)
    await Workbench(sums).record(out)

    person = Person({"Accept": [Drop(item="C1")]})
    outcome = await Workbench(again, recording=out).build(answer=person)

    assert (outcome.status, [one.id for one in outcome.hand_back.cards]) == ("done", ["C2"])
    assert merged(again, "square.py") == merged(sums, "square.py")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("written_by: x\nreplies: [\n", r"recording.yaml:3 is not YAML"),
        ("format: 2", "newer Gatework"),
        (yaml.dump({"written_by": "x", "starts_with": {"../a": ""}}), "not a path among"),
    ],
)
async def test_a_broken_recording_is_refused(project, tmp_path, text, said):
    (tmp_path / "recording.yaml").write_text(text)
    with pytest.raises(GateworkError, match=said):
        await Workbench(project, recording=tmp_path / "recording.yaml").spec(yes=True)
