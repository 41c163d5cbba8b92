"""A test's result, and the names that it answers to."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

Outcome = Literal["passed", "skipped", "failed", "unloaded"]
_WORST_LAST: tuple[Outcome, ...] = ("passed", "skipped", "failed", "unloaded")
_IN_WORDS = {"passed": "passed", "skipped": "was skipped", "failed": "failed", "unloaded": "did not load"}
_JOINTS = ("::", " > ", " ", ".", "/")


class Result(NamedTuple):
    """`trail` is the classes or suites around a test, then its name. It is empty if the file did not load."""

    path: str
    trail: tuple[str, ...]
    outcome: Outcome
    message: str = ""

    def __str__(self) -> str:
        return f"{set_apart(self.name)} {_IN_WORDS[self.outcome]}" + (self.message and f": {self.message}")

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"

    @property
    def is_bad(self) -> bool:
        return self.outcome in ("failed", "unloaded")

    @property
    def name(self) -> str:
        return "::".join(filter(None, (self.path, *self.trail)))

    @property
    def family(self) -> str:
        """The same for every case of a parametrized test."""
        return re.sub(r"\[.*", "", self.name, flags=re.DOTALL) if self.path.endswith(".py") else self.name

    def answers_to(self, named: str) -> bool:
        """A name may be of a test, with or without its suites and parameters, or of a whole suite or file."""
        path, _, name = named.partition("::")
        if self.path and self.path != path:
            return False
        if not name:
            return bool(self.path) or path in self.trail
        return name in _spellings(self.trail)


@lru_cache(maxsize=4096)
def _spellings(trail: tuple[str, ...]) -> frozenset[str]:
    """Every named test is looked for in every result of its file."""
    spans = (trail[start:end] for start in range(len(trail)) for end in range(start + 1, len(trail) + 1))
    whole = {joint.join(span) for span in spans for joint in _JOINTS}
    return frozenset(one[: cut.start()] for one in whole for cut in re.finditer(r"\[|\Z", one))


def file_of(named: str) -> str:
    return named.partition("::")[0]


def results_of(named: str, results: Collection[Result]) -> list[Result]:
    """The results of a named test, or else of its file, if that was skipped or did not load."""
    tests = [result for result in results if result.trail and result.answers_to(named)]
    return tests or [result for result in results if result.path == file_of(named) and not result.trail]


def worst_of_each(results: Iterable[Result]) -> list[Result]:
    """A report that says both that a test failed and that it passed is believed in the first."""
    ranked = sorted(results, key=lambda result: _WORST_LAST.index(result.outcome))
    return list({result.name: result for result in ranked}.values())


def set_apart(test: str) -> str:
    """A name that is a sentence would run into the words around it."""
    return f"“{test}”" if " " in test else test
