"""A scripted person, and short ways to run a project and read what it wrote."""

import json
import multiprocessing
import subprocess
import sys
import warnings
from pathlib import Path

from gatework.agents.contracts.common import Remark
from gatework.core import Choice, Say, Sign, SignOff, Workbench
from gatework.core.sdlc.store import read_set

REPOSITORY = Path(__file__).parents[2]
BRIEF = REPOSITORY / "examples/library-loans.md"
SAMPLES = REPOSITORY.parent / "shared/samples"
GATEWORK = str(Path(sys.executable).with_name("gatework"))


class Person:
    """Answers a choice by the first of `says` found in its prompt, and makes each stage's `decisions` before signing.

    An answer or decision may be a function of the question, and a list of answers is used up in order.
    """

    def __init__(self, says=None, **decisions):
        self.says, self.decisions, self.asked = says or {}, decisions, []

    def __call__(self, question):
        self.asked.append(question)
        assert len(self.asked) < 100 or isinstance(question, SignOff), "the run goes round in circles"
        if isinstance(question, SignOff):
            pending = self.decisions.get(question.stage)
            answer = pending.pop(0) if pending else Sign(digest=question.digest)
        else:
            answer = next((answer for words, answer in self.says.items() if words in question.prompt), [])
            if isinstance(answer, list):
                answer = answer.pop(0) if answer else question.recommended
        answer = answer(question) if callable(answer) else answer
        return Say(text=answer) if isinstance(answer, str) else answer

    def sign_offs(self, stage):
        return [one for one in self.asked if isinstance(one, SignOff) and one.stage == stage]

    def choices(self, words=""):
        return [one for one in self.asked if isinstance(one, Choice) and words in one.prompt]


async def run(project, person=None, brief=BRIEF, **options):
    brief = None if "idea" in options else brief
    return await Workbench(project, backend="offline").spec(
        brief, answer=person, yes=person is None, **options
    )


def spec_of(project):
    return read_set(project).parsed()


def text_of(project, name):
    return (project / ".sdlc" / name).read_text()


def remark(item, problem="It is wrong.", *, severity="revise", id="", about=()):
    return Remark(
        id=id,
        item=item,
        severity=severity,
        criterion="faithful",
        problem=problem,
        fix="Mend it.",
        about=list(about),
    )


def changed(model, **fields):
    return model.model_copy(update=fields)


def gatework(*arguments, **options):
    options = {"input": "", "text": True, "capture_output": True, "timeout": 120} | options
    return subprocess.run([GATEWORK, *map(str, arguments)], **options)


def forked(target, *arguments):
    """A fresh interpreter would take seconds to import the SDK. The only other threads are a server's."""
    process = multiprocessing.get_context("fork").Process(target=target, args=arguments, daemon=True)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        process.start()
    return process


def git(project, *arguments):
    return subprocess.run(["git", *arguments], cwd=project, check=True, capture_output=True, text=True).stdout


def run_file(project, name, goal=""):
    """Of the newest run."""
    return (max(project.glob(f".rstack/runs/*{goal}")) / name).read_text()


def fits_rstack(folder):
    """Checks a run against RStack's own schemas, where the samples are at hand."""
    import jsonschema

    def schema(name, part=None):
        whole = json.loads((SAMPLES / f"schemas/rstack/{name}.schema.json").read_text())
        return whole["definitions"][part] if part else whole

    def read(pattern):
        return [json.loads(path.read_text()) for path in folder.glob(pattern)]

    if not SAMPLES.exists():
        return
    for documents, fitting in (
        (read("manifest.json"), schema("rstack-run", "manifest")),
        (read("tasks.json"), schema("rstack-task", "file")),
        (read("tasks.json")[0]["tasks"], schema("rstack-task", "task")),
        (read("decisions.json"), schema("rstack-decision", "file")),
        (read("decisions.json")[0]["decisions"], schema("rstack-decision", "decision")),
        (read("approvals.json"), schema("approval")),
        (read("tasks/*/builder.json"), schema("builder-contract")),
        (read("tasks/*/validation.json"), schema("validator-contract")),
        ([*map(json.loads, (folder / "evidence.jsonl").read_text().splitlines())], schema("evidence")),
    ):
        assert documents
        for document in documents:
            jsonschema.validate(document, fitting)
