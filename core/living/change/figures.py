"""Where a requirement's figure is repeated, and so may be left behind when it changes."""

import re
from collections.abc import Iterable, Sequence

from ....validators.artifact import Artifact
from ....validators.companions import DRIVERS, GLOSSARY, NOTES
from ....validators.schemas import Requirement
from ....validators.specset import SpecSet
from ...cards.criteria import criteria_of

_NUMBER = r"\d+(?:[.,]\d+)*"
_FIGURE = re.compile(
    rf"(?<![\w.-])(?:[$€£] ?(?P<sum>{_NUMBER})|(?P<size>{_NUMBER})[ -]?(?P<unit>%|[^\W\d]+))"
)
_NEVER_REWRITTEN = (GLOSSARY, DRIVERS, *NOTES.values())


def borrowing_criteria(requirements: Sequence[Artifact[Requirement]]) -> dict[str, list[str]]:
    """For each requirement, its criteria that hold a figure which only other requirements state."""
    own = {one.id: _figures(f"{one.meta.description} {one.meta.fit_criterion}") for one in requirements}
    stated = {key for figures in own.values() for key in figures}
    return {
        one.id: [
            criterion.text
            for criterion in criteria_of(one)
            if any(key in stated and key not in own[one.id] for key in _figures(criterion.text))
        ]
        for one in requirements
    }


def repeats_in_prose(spec: SpecSet, descriptions: Iterable[str]) -> dict[str, list[str]]:
    """Each of their figures, with the files that hold it too and that no agent rewrites."""
    stated = _figures(" ".join(descriptions))
    prose = {path: _figures(spec.text(path)) for path in _NEVER_REWRITTEN}
    repeats = {words: [path for path in prose if key in prose[path]] for key, words in stated.items()}
    return {words: paths for words, paths in repeats.items() if paths}


def _figures(text: str) -> dict[str, str]:
    """Each as it is written, under a key that "5 seconds" and "a 5-second pause" share."""
    return {
        found["sum"] or found["size"] + found["unit"].casefold().removesuffix("s"): found[0]
        for found in _FIGURE.finditer(text)
    }
