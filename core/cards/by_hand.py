"""With no model, the person is the test author and the builder. The gate judges them all the same."""

import re

from ...agents.contracts.cards import Named, Tests
from ...validators.code.signs import is_test_side
from ..engine.questions import Option
from .gate.inspection import STRAY_FOLDERS
from .job import Job

_TEST_NAME = re.compile(r"""def (test\w*)|\b(?:test|it)\(\s*(["'`])(.+?)\2""")


async def write_tests(job: Job) -> Tests:
    lines = [line for line in job.card.dod if line.is_for_tests]
    example = _words(lines[0].id).replace(" ", "_")
    naming = (
        f"Put its line in each test's name, as in test_{example}_…. Stub what they call, so that they load."
    )
    await _hand_over(job, "write failing tests, then go on.", "The tests are written", ("Naming", naming))

    async def find() -> Tests:
        repository, base = job.site.repository, job.progress.commits.base
        project = job.worktree.folder / repository.prefix
        changed = await repository.changed(
            base, await repository.tree_of(job.worktree.folder, base, STRAY_FOLDERS)
        )
        tests = [
            (path, found[1] or found[3])
            for path in changed
            if is_test_side(path) and (project / path).is_file()
            for found in _TEST_NAME.finditer((project / path).read_text(encoding="utf-8", errors="replace"))
        ]
        return Tests(
            named=[
                Named(
                    line=line.id, tests=[f"{path}::{name}" for path, name in tests if _names(name, line.id)]
                )
                for line in lines
            ]
        )

    return await job.effect("named", Tests, find)


async def write_code(job: Job) -> None:
    card = job.card
    facts = (("You may change", ", ".join(card.files_owned)), ("Must pass", "; ".join(card.acceptance)))
    await _hand_over(job, "write the code, then go on.", "The code is written", *facts)


async def _hand_over(job: Job, prompt: str, done: str, *more: tuple[str, str]) -> None:
    facts = [
        ("Worktree", str(job.worktree.folder / job.site.repository.prefix)),
        *((line.id, line.text) for line in job.card.dod),
        *more,
        *(("To mend", one) for one in job.progress.to_mend),
    ]
    await job.ask("by-hand", prompt, {"done": Option(label=done)}, facts, takes_words=False)


def _names(test: str, line_id: str) -> bool:
    return f" {_words(line_id)} " in f" {_words(test)} "


def _words(name: str) -> str:
    return " ".join(re.findall(r"[a-z]+|\d+", name.lower()))
