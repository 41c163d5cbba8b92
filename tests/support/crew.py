"""Scripted card roles. Each card is one function in a module of its own name, and the rest is real."""

import json
from collections import defaultdict
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

import yaml

from gatework.core import Pick, Workbench
from gatework.core.engine.events import AgentWaiting
from gatework.core.running.replies import Replies
from tests.support.api import Reply
from tests.support.repos import commit, init, write
from tests.support.runs import Person, git, run

FUNCTIONS = {"double": "2 * number", "square": "number * number", "negate": "-number", "halve": "number / 2"}
IDEA = "# Sums\n\n" + "".join(f"- The system shall {name} a number.\n" for name in list(FUNCTIONS)[:3])
COMMANDS = {"unittest": "python -m unittest discover -s tests", "pytest": "python -m pytest -q"}


class Act(NamedTuple):
    """What a role writes and replies, over and above the usual. With `alone`, it writes only these files."""

    files: dict = {}
    reply: dict = {}
    alone: bool = False


def code(name, expression=None):
    return {f"{name}.py": f"def {name}(number):\n    return {expression or FUNCTIONS[name]}\n"}


def pinned(name, expression=None):
    cases = ((number, eval(expression or FUNCTIONS[name], {"number": number})) for number in (3, 8))
    asserts = "".join(f"    assert {name}({number}) == {result}\n" for number, result in cases)
    return {f"tests/test_{name}.py": f"from {name} import {name}\n\n\ndef test_{name}():\n{asserts}"}


def pinned_case(name, expression=None):
    """The same test as a method, for unittest."""
    ((path, text),) = pinned(name, expression).items()
    imports, test = text.replace("():", "(self):").split("\n\n\n")
    return {path: f"import unittest\n\n{imports}\n\n\nclass Test(unittest.TestCase):\n{indent(test, '    ')}"}


def draft(name, criterion, **fields):
    line = {
        "text": f"It can {name}",
        "traces": [criterion],
        "proof": "tests",
        "check": "",
        "preserves": False,
    }
    return {
        "key": name,
        "title": name,
        "objective": f"Add {name}.",
        "size": "S",
        "risk": "low",
        "kind": "swe",
        "skeleton": False,
        "depends_on": [],
        "needs": [],
        "builds": [],
        "files_owned": [f"{name}.py"],
        "reading": [],
        "acceptance": [COMMANDS["unittest"]],
        "dod": [line | fields.pop("line", {})],
    } | fields


def finding(problem, kind="blocking"):
    return {"path": "double.py", "line": 2, "kind": kind, "problem": problem, "fix": "Mend it."}


def wrong(name="double"):
    return Act(code(name, "number + 100"))


def merged(project, path):
    return git(project, "show", f"gatework/integration:{path}")


def evidence(project, card="C1"):
    return yaml.safe_load(merged(project, f".sdlc/gatework/evidence/{card}.yaml"))


def pick(label):
    return lambda question: Pick(
        option=next(number for number, one in enumerate(question.options, 1) if label in one.label)
    )


def team(project, **settings):
    write(project, {".sdlc/gatework/settings.yaml": yaml.safe_dump(settings)})


async def specified(project, files=None):
    """A repository with a spec of three requirements, which is not committed."""
    init(project)
    commit(
        project, {"pytest.ini": "[pytest]\npythonpath = .\n", ".gitignore": "__pycache__/\n", **(files or {})}
    )
    await run(project, idea=IDEA)


class Crew:
    """`cards` maps a function's name to changes in its draft. `acts` maps "C1 builder" to what it does, in turn.

    The `runner` is unittest, which starts several times faster, unless a test asks for pytest.
    """

    def __init__(self, project, cards=("double",), acts=None, runner="unittest"):
        self.runner = runner
        self.project, self.acts = project, defaultdict(list, acts or {})
        self.cards = cards if isinstance(cards, dict) else {name: {} for name in cards}
        self.tasks, self.events = defaultdict(list), []
        self.holds, self.held = lambda step: False, []
        self._replying = {}

    def workbench(self, **options):
        return Workbench(self.project, **{"backend": "host", "on_event": self.listen} | options)

    async def build(self, *cards, person=None, **options):
        """With a person who takes each recommendation, unless given another."""
        return await self.workbench().build(*cards, answer=person or Person(), wait=True, **options)

    def listen(self, event):
        self.events.append(event)
        self.held += [event.step] if isinstance(event, AgentWaiting) else []
        for step in [one for one in self.held if not self.holds(one)]:
            self.held.remove(step)
            self.answer(step)

    def answer(self, step):
        replies = Replies(self.project)
        for packet in (one for one in replies.packets() if one.step == step):
            files, reply = self.play(packet.role, packet.input)
            write(Path(packet.worktree), files)
            replies.submit(step, json.dumps(reply))

    def on_api(self, role, task, body):
        """The same work through tool calls: a turn that writes, and then the reply."""
        key = json.dumps([role, task])
        if len(body["messages"]) == 1:
            files, self._replying[key] = self.play(role, task)
            if files:
                return Reply(
                    text="", calls=[("write", {"path": path, "text": text}) for path, text in files.items()]
                )
        return Reply(text=json.dumps(self._replying[key]))

    def stages(self, card):
        moves = (one for one in self.events if type(one).__name__ == "CardMoved" and not one.replayed)
        return [one.stage for one in moves if one.card.removesuffix("-merge") == card]

    def play(self, role, task):
        context = task.get("context")
        who = f"{context['id']} {role}" if context else role
        self.tasks[who].append(task)
        act = self.acts[who].pop(0) if self.acts[who] else Act()
        files, reply = self._usual(role, task, context)
        return ({} if act.alone else files) | act.files, reply | act.reply

    def _usual(self, role, task, context):
        if role == "card-splitter":
            criteria = [one["id"] for demand in task["requirements"] for one in demand["criteria"]]
            pairs = zip(self.cards.items(), criteria, strict=False)
            usual = {"acceptance": [COMMANDS[self.runner]]}
            cards = [draft(name, criterion, **usual | fields) for (name, fields), criterion in pairs]
            left_out = [{"id": one, "reason": "Not now."} for one in criteria[len(cards) :]]
            return {}, {"setup": "", "cards": cards, "left_out": left_out}
        if role == "security-reviewer":
            asked = (*task["boundaries"], *task["requirements"])
            return {}, {
                "checked": [{"id": one["id"], "result": "met", "evidence": "Read."} for one in asked],
                "findings": [],
            }
        name, lines = context["title"], [line["id"] for line in context["dod"]]
        is_function = name in FUNCTIONS
        extras = [
            {"id": one["id"], "result": "met", "evidence": "Seen."} for one in task.get("extra_checks", ())
        ]
        match role:
            case "planner":
                empty = ("steps", "interfaces", "failure_cases", "risks", "exclusions", "doubts")
                return {}, {
                    "checks": [{"id": one, "text": "A test."} for one in lines],
                    **dict.fromkeys(empty, ()),
                }
            case "test-author" if not is_function:
                return {}, {}  # the test's own act says it all
            case "test-author":
                stub = {f"{name}.py": f"def {name}(number):\n    raise NotImplementedError\n"}
                named = [{"line": lines[0], "tests": [f"tests/test_{name}.py::test_{name}"]}]
                return stub | (pinned if self.runner == "pytest" else pinned_case)(name), {"named": named}
            case "planner-coverage":
                return {}, {"gaps": []}
            case "builder" | "documenter":
                documents = (
                    dict.fromkeys(("README.md", "CHANGELOG.md"), "# Sums\n")
                    if "README.md" in str(context["files_owned"]) and not is_function
                    else {}
                )
                return code(name) if is_function else documents, {"summary": "Done.", "stopped_by": "nothing"}
            case "planner-replan":
                return {}, {
                    "cause": "defect",
                    "diagnosis": "It adds.",
                    "steps": [],
                    "test_changes": [],
                    "doubts": [],
                }
            case "qa":
                return {}, {"findings": [], "extra_checks": extras, "unverified": []}
            case "reviewer":
                judged = [{"id": one, "result": "met", "evidence": "Read it."} for one in lines]
                return {}, {"lines": judged, "findings": [], "extra_checks": extras, "escalate": ""}
        return {}, {
            "rulings": [
                {"id": one["id"], "ruling": "confirm", "reason": "So it is."} for one in task["blockers"]
            ]
        }
