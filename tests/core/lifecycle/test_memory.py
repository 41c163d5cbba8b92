import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from gatework.core import GateworkError, Pick, Say
from gatework.core.cards.card import Card
from gatework.core.cards.events import CardMoved
from gatework.core.cards.integration import Integration
from gatework.core.cards.records import Evidence, Reviewed
from gatework.core.engine.events import EventLog
from gatework.core.engine.inbox import Inbox
from gatework.core.engine.journal import Journal
from gatework.core.engine.run import Run
from gatework.core.engine.stops import Waiting
from gatework.core.lifecycle.memory.proposing import propose_learnings
from gatework.core.lifecycle.memory.store import LEARNINGS, Memory
from gatework.core.workspace.repository import Repository
from gatework.validators.specset import SpecSet
from tests.support.crew import Act, Crew, finding
from tests.support.repos import write
from tests.support.runs import Person

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3
RECORD = {
    "steering": ["Use Decimal.", "Round how? Down", "Which currency? Euros"],
    "decisions": ["Round how? A person: Down", "Which currency? Unattended: Euros", "Sign it? A person: Yes"],
    "diagnoses": ["defect: It added."],
    "review": Reviewed(by="a model", findings=[finding("Slow.", "should-fix"), finding("Nice.", "note")]),
}


def texts(project):
    return [one.learning for one in reversed(Memory(project).read().learnings)]


def spec_with(**record):
    card = Card(id="C1", title="Fines", files_owned=["**"], dod=[{"id": "DoD-1", "text": "It works"}])
    blank = dict.fromkeys(("date", "sandbox", "base", "pinned", "head"), "x")
    blank |= {"dod": [], "gate": [], "merged_tree": [], "review": Reviewed(by="a model")}
    return SpecSet({Evidence.path("C1"): Evidence(card=card, order=1, **blank | record).text()})


def run_in(project, person=None, name="first", unattended=False):
    (folder := project / ".rstack/runs" / name).mkdir(parents=True, exist_ok=True)
    log = EventLog(folder / "events.jsonl", None)
    return Run(name, Journal(folder / "journal.jsonl"), Inbox(folder), log, None, person, unattended)


async def propose(project, *answers, name="first"):
    person = Person({"Keep": list(answers)})
    await propose_learnings(run_in(project, person, name), project, spec_with(**RECORD), "memory")
    return person.asked


def test_a_learning_is_one_line_in_rstacks_shape_with_no_secret(project):
    Memory(project).append(f"Deploy with\n{TOKEN} to postgres://app:Zx81kQpw77@db.internal/loans")
    (line,) = (project / LEARNINGS).read_text().splitlines()
    kept = json.loads(line)
    assert (kept["format"], kept["type"], kept["ts"][-1]) == (1, "project_fact", "Z")
    assert kept["learning"].startswith("Deploy with [")
    assert TOKEN not in line
    assert "Zx81kQpw77" not in line


def test_a_secret_written_in_by_hand_is_not_recalled(project):
    write(project, {LEARNINGS: json.dumps({"ts": "", "learning": f"Use {TOKEN}", "type": "project_fact"})})
    assert texts(project) == ["Use [key removed]"]


def test_the_same_learning_is_kept_once(project):
    first = Memory(project).append("Café fines are in cents.")
    assert Memory(project).append("cafe\u0301 fines are  in cents") == first
    assert (project / LEARNINGS).read_text().count("\n") == 1


@pytest.mark.parametrize("text", ["", " \n", "word " * 300], ids=["empty", "blank", "long"])
def test_a_note_is_refused_rather_than_cut(project, text):
    with pytest.raises(GateworkError, match="1,000 characters"):
        Memory(project).append(text)


def test_bad_lines_are_named_and_no_write_loses_one(project):
    memory, path = Memory(project), project / LEARNINGS
    first = memory.append("First.")
    bad = b'[1]\n{"format": 2, "learning": "Newer."}\n{"learning": "torn caf\xc3'
    path.write_bytes(path.read_bytes() + bad)
    memory.append("Second.")
    assert texts(project) == ["First.", "Second."]
    assert [one.line for one in memory.read().problems] == [2, 3, 4]
    assert "newer Gatework" in memory.read().problems[1].message
    memory.forget(first.id)
    assert texts(project) == ["Second."]
    assert path.read_bytes().startswith(bad[:-1])


def test_writers_at_once_lose_nothing(project):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(Memory(project).append, [f"Fact {number % 10}" for number in range(20)]))
    assert (project / LEARNINGS).read_text().count("\n") == len(texts(project)) == 10


async def test_a_linked_file_is_neither_read_nor_written_and_fails_no_run(project, tmp_path):
    write(tmp_path, {"profile": '{"learning": "Private."}\n'})
    (project / LEARNINGS).parent.mkdir(parents=True)
    (project / LEARNINGS).symlink_to(tmp_path / "profile")
    assert texts(project) == []
    assert "plain file" in Memory(project).read().problems[0].message
    with pytest.raises(GateworkError, match="plain file"):
        Memory(project).append("A note.")
    await propose(project)
    assert "No learnings were kept" in (project / ".rstack/runs/first/events.jsonl").read_text()
    assert (tmp_path / "profile").read_text() == '{"learning": "Private."}\n'


def test_search_wants_every_word_and_recall_wants_enough(project):
    memory = Memory(project)
    fines = memory.append("Overdue fines are rounded down to whole cents before the cap applies.")
    money = memory.append("Use Decimal for money.")
    known = memory.read()
    assert known.search() == [money, fines]
    assert known.search("ROUNDING cent") == [fines]
    assert known.search("fines decimal") == []
    assert known.relevant_to("Cap an overdue fine") == [fines]
    assert known.relevant_to("Show the money that is overdue") == [money]
    assert known.relevant_to("Use the catalogue for search") == []


async def test_one_question_offers_what_the_record_holds(project):
    run = run_in(project)
    run.emit(CardMoved(card="C1", step=5, stage="replan", why="fines.py:2: [blocking] No cap."))
    run.emit(CardMoved(card="C2", step=5, stage="replan", why="[blocking] Never mended."))
    (question,) = await propose(project)
    assert question.facts == [
        ("1. steering", "Fines: Use Decimal."),
        ("2. decision", "Fines: Round how? Down"),
        ("3. diagnosis", "Fines: defect: It added."),
        ("4. mended blocker", "Fines: fines.py:2: No cap."),
        ("5. should-fix", "Fines: double.py:2: Slow. Mend it."),
    ]
    assert texts(project) == [text for _, text in question.facts]
    assert {(one.run_id, one.unattended) for one in Memory(project).read().learnings} == {("first", False)}


@pytest.mark.parametrize(
    ("answer", "kept"),
    [(Pick(option=2), []), ("1, 3-4", [0, 2, 3]), ("Keep 2 and 3.", [1, 2]), ("drop 2", [0, 2, 3])],
)
async def test_the_list_can_be_trimmed_and_the_rest_is_not_offered_again(project, answer, kept):
    (question,) = await propose(project, answer)
    assert texts(project) == [question.facts[place][1] for place in kept]
    assert await propose(project, name="second") == []


async def test_a_real_builds_blocker_and_diagnosis_are_offered_by_a_later_run(sums):
    await Crew(sums, acts={"C1 reviewer": [Act(reply={"findings": [finding("It drops the sign.")]})]}).build()
    integration = Integration(await Repository.of(sums))
    spec = await integration.spec_at(await integration.tip())
    await propose_learnings(run_in(sums, Person()), sums, spec, "memory")
    assert texts(sums) == ["double: defect: It adds.", "double: double.py:2: It drops the sign. Mend it."]


async def test_words_that_name_none_are_asked_again_and_not_guessed_at(project):
    asked = await propose(project, "anything except 2", "9", Pick(option=2))
    assert [one.objection(Say(text="1")) is None for one in asked] == [True, True, False]
    assert texts(project) == []


async def test_nothing_is_asked_or_written_when_there_is_nothing(project):
    await propose_learnings(run_in(project), project, spec_with(), "memory")
    assert not (project / LEARNINGS).parent.exists()


async def test_an_unattended_run_keeps_them_marked_until_a_person_says_so(project):
    await propose_learnings(run_in(project, unattended=True), project, spec_with(**RECORD), "memory")
    assert Memory(project).read().summarize().unattended == 4
    Memory(project).append("Fines: Use Decimal.")
    summary = Memory(project).read().summarize()
    assert (summary.total, summary.unattended, summary.topics) == (4, 3, ["fines"])


async def test_a_resumed_run_asks_once_and_does_not_bring_back_what_was_forgotten(project):
    with pytest.raises(Waiting):
        await propose_learnings(run_in(project), project, spec_with(**RECORD), "memory")
    assert texts(project) == []
    assert len(await propose(project)) == 1
    Memory(project).forget(Memory(project).read().search("Decimal")[0].id)
    assert await propose(project) == await propose(project, name="second") == []
    assert "Decimal" not in (project / LEARNINGS).read_text()
