"""With no model, the person is the test author and the builder. The gate judges them all the same."""

import re
from collections.abc import Sequence
from functools import partial

from ...agents.contracts.cards import Built, Named, Renamed, Tests
from ...validators.code.change import is_test_side
from .card import DodLine
from .gate.sanity import STRAY_FOLDERS
from .step import CardStep, Facts
from .titles import tests_in


async def write_tests(step: CardStep) -> Tests:
    lines = [line for line in step.card.dod if line.is_for_tests]
    example = _words(lines[0].id).replace(" ", "_")
    naming = (
        f"Put its line in each test's name, as in test_{example}_…. Stub what they call, so that they load."
    )
    await step.hand_over(
        "write failing tests, then go on.", "The tests are written", _facts(step, ("Naming", naming))
    )
    return await step.effect("named", Tests, partial(_tests_written_for, step, lines))


async def write_code(step: CardStep) -> Built:
    card = step.card
    facts = _facts(
        step, ("You may change", ", ".join(card.files_owned)), ("Must pass", "; ".join(card.acceptance))
    )
    await step.hand_over("write the code, then go on.", "The code is written", facts)
    return Built(summary="Written by hand.", stopped_by="nothing")


def _facts(step: CardStep, *more: tuple[str, str]) -> Facts:
    return [
        ("Worktree", str(step.worktree.project)),
        *((line.id, line.text) for line in step.card.dod),
        *more,
        *(("To mend", problem) for problem in step.progress.to_mend),
    ]


async def _tests_written_for(step: CardStep, lines: Sequence[DodLine]) -> Tests:
    repository, base = step.repository, step.progress.commits.base
    tree = await repository.tree_of(step.worktree.folder, base, STRAY_FOLDERS)
    written, renamed = list[tuple[str, str]](), list[Renamed]()
    for path in filter(is_test_side, await repository.changed(base, tree)):
        # An earlier card's test may share the file, and has a line of its own card in its name.
        earlier = tests_in(await repository.text(base, path) or "")
        file = step.worktree.project / path
        now = tests_in(file.read_text(encoding="utf-8", errors="replace") if file.is_file() else "")
        written += ((path, name) for name, words in now.items() if words != earlier.get(name))
        # A new name in the place of one that is gone is the same test.
        renamed += (
            Renamed(old=f"{path}::{old}", new=f"{path}::{new}")
            for old, new in zip(earlier, now, strict=False)
            if step.card.reopens and old not in now and new not in earlier
        )

    def tests_for(line: DodLine) -> list[str]:
        return [f"{path}::{name}" for path, name in written if _mentions(name, line.id)]

    return Tests(named=[Named(line=line.id, tests=tests_for(line)) for line in lines], renamed=renamed)


def _mentions(test: str, line_id: str) -> bool:
    return f" {_words(line_id)} " in f" {_words(test)} "


def _words(name: str) -> str:
    return " ".join(re.findall(r"[a-z]+|\d+", name.lower()))
