"""With no model, the person is the test author and the builder. The gate judges them all the same."""

import re

from ...agents.contracts.cards import Named, Tests
from ...validators.code.change import is_test_side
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
        tests: list[tuple[str, str]] = []
        for path in (one for one in changed if is_test_side(one) and (project / one).is_file()):
            # An earlier card's test may share the file, and has a line of its own card in its name.
            earlier = _tests_in(await repository.text(base, path) or "").items()
            now = _tests_in((project / path).read_text(encoding="utf-8", errors="replace"))
            tests += ((path, name) for name, words in now.items() if (name, words) not in earlier)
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


def _tests_in(text: str) -> dict[str, list[str]]:
    """Each test's name, with its words, which end at the next test or the next paragraph at the margin."""
    found = list(_TEST_NAME.finditer(text))
    ends = [*(one.start() for one in found[1:]), len(text)]
    return {
        one[1] or one[3]: re.split(r"\n\s*\n(?=\S)", text[one.start() : end])[0].split()
        for one, end in zip(found, ends, strict=False)
    }


def _names(test: str, line_id: str) -> bool:
    return f" {_words(line_id)} " in f" {_words(test)} "


def _words(name: str) -> str:
    return " ".join(re.findall(r"[a-z]+|\d+", name.lower()))
