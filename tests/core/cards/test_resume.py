"""However a build is stopped, it goes on with its spend and its replans, and repeats no finished call."""

import signal
import subprocess
from collections import Counter
from contextlib import suppress
from functools import partial

import pytest

from gatework.core import Workbench
from gatework.core.cards.progress import Ledger
from gatework.core.engine.journal import Journal
from gatework.core.workspace.repository import Repository
from tests.core.workspace.processes import LINGERER, eventually, is_released
from tests.support.api import Reply
from tests.support.crew import Crew, code, evidence, merged, wrong
from tests.support.repos import write
from tests.support.runs import GATEWORK, git


class Crash(BaseException):
    pass


async def test_a_crash_after_every_record_loses_and_repeats_nothing(sums, api, monkeypatch):
    crew, crashes = Crew(sums, acts={"C1 builder": [wrong(), wrong()]}), Counter()
    api.play = crew.on_api

    def crash_after(owner, name, applies=lambda *given: True):
        usual = getattr(owner, name)

        def crashing(self, *given):
            result = usual(self, *given)
            if applies(*given):
                crashes[name] += 1
                raise Crash
            return result

        monkeypatch.setattr(owner, name, crashing)

    async def point(self, branch, commit, usual=Repository.point):
        await usual(self, branch, commit)
        if branch.endswith("integration"):
            crashes["merge"] += 1
            raise Crash

    # qa and the reviewer run together, and a crash in one would cut the other's call short.
    crash_after(Journal, "append", lambda record: "-review/" not in record.key)
    crash_after(Ledger, "save")
    monkeypatch.setattr(Repository, "point", point)
    outcome = None
    while not outcome:
        assert crashes.total() < 200
        with suppress(Crash):
            outcome = await crew.workbench(backend="anthropic").build(yes=True)

    assert (outcome.status, evidence(sums)["replans"], crashes["merge"]) == ("done", 1, 1)
    assert Counter(seen.role for seen in api.requests) == {
        "card-splitter": 1,
        "planner": 1,
        "test-author": 2,
        "planner-coverage": 1,
        "builder": 6,
        "planner-replan": 1,
        "qa": 1,
        "reviewer": 1,
    }
    assert sum(one.calls for one in outcome.spend_by_role.values()) == len(api.requests)
    assert git(sums, "log", "--format=%s", "gatework/integration").count("Merge C1") == 1


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
async def test_a_real_kill_leaves_no_process_behind(sums, api, cli, stop):
    crew = Crew(sums, acts={"C1 builder": [wrong(), wrong()]})
    lingering = [
        Reply(text="", calls=[("run", {"command": f"test -e started || python - <<'E'\n{LINGERER}\nE"})])
    ]

    def play(role, task, body):
        if role == "builder" and crew.tasks["C1 planner-replan"]:
            body = body | {"messages": body["messages"][2:]}
            if not body["messages"]:
                return lingering.pop()
            write(worktree(), {"lock": None, "started": None})
        return crew.on_api(role, task, body)

    def worktree():
        (line,) = [one for one in git(sums, "worktree", "list").splitlines() if "gatework/C1" in one]
        return sums / line.split()[0]

    api.play = play
    command = [GATEWORK, "build", "--yes", "--backend", "anthropic", "--project", str(sums)]
    # A suite that a shell started in the background ignores SIGINT, and its children would inherit that.
    heed_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, preexec_fn=heed_interrupts
    ) as process:
        assert eventually(lambda: not lingering) and eventually((worktree() / "started").exists)
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode != 0
    assert eventually(lambda: is_released(worktree() / "lock"))

    spent = (await Workbench(sums).status()).run.spend.usd
    assert cli("resume")[0] == 0
    assert (evidence(sums)["replans"], merged(sums, "double.py")) == (1, code("double")["double.py"])
    assert (await Workbench(sums).status()).run.spend.usd > spent > 0
