"""One run by scripted roles, recorded once."""

import asyncio
import json

import pytest

from gatework.agents.backends.offline.backend import PLAYERS
from gatework.agents.registry import ROLES
from gatework.core import Accept, Correct, Workbench
from gatework.core.cards.gate import probe
from gatework.core.running.replies import Replies
from tests.support.crew import IDEA, Act, Crew, code, pick
from tests.support.repos import commit, init
from tests.support.runs import Person

CORRECTION = "The system shall square any number."
UNITTEST = {"acceptance": ["python3 -m unittest"]}


def unit_tests(name, result):
    text = (
        f"import unittest\n\nfrom {name} import {name}\n\n\nclass Test(unittest.TestCase):\n"
        f"    def test_it(self):\n        self.assertEqual({name}(3), {result})\n"
    )
    stub = {f"{name}.py": f"def {name}(number):\n    raise NotImplementedError\n"}
    named = [{"line": "DoD-1", "tests": [f"test_{name}.py::Test::test_it"]}]
    return Act(stub | {f"test_{name}.py": text}, {"named": named}, alone=True)


class WholeCrew(Crew):
    """Built-in rules stand in for the roles of the spec."""

    def answer(self, step):
        if step.partition("/")[0] not in ("requirements", "design", "qa"):
            return super().answer(step)
        replies = Replies(self.project)
        packet = next(one for one in replies.packets() if one.step == step)
        task = ROLES[packet.role].input.model_validate_json(json.dumps(packet.input))
        return replies.submit(step, PLAYERS[packet.role](task).model_dump_json())


async def _record(project, out):
    init(project)
    commit(project, {"brief.md": IDEA})
    worktree = "/home/user/.local/share/gatework/worktrees/sums-1a2b3c4d/C1"
    claim = {"summary": f"Done in {worktree}/double.py; see {project}."}
    wrong = code("double", "number + 100")
    acts = {
        "C1 test-author": [unit_tests("double", 6)],
        "C2 test-author": [unit_tests("square", 9)],
        "C1 builder": [Act(wrong | {"spare.py": "SPARE = 1\n"}, claim), Act(wrong)],
    }
    cards = {
        "double": UNITTEST | {"skeleton": True, "files_owned": ["double.py", "spare.py"]},
        "square": UNITTEST | {"depends_on": ["double"]},
    }
    workbench = WholeCrew(project, cards, acts).workbench(sandbox=False)
    person = Person(
        {"Sign the release": pick("Sign")},
        requirements=[Accept(item="FR-001"), Correct(item="FR-002", text=CORRECTION)],
    )
    await workbench.spec(project / "brief.md", answer=person, wait=True)
    await workbench.plan(answer=person, wait=True)
    outcome = await workbench.release(answer=person, wait=True)
    assert outcome.status == "done", outcome.reason
    await Workbench(project).record(out)


@pytest.fixture(scope="session")
def recording(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    (folder / "sums").mkdir()
    with pytest.MonkeyPatch.context() as patch:
        for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
            patch.setenv(name, str(folder / name))
        patch.setattr(probe, "MOST_MUTANTS", 1)
        asyncio.run(_record(folder / "sums", folder / "recording.yaml"))
    return folder / "recording.yaml"
