"""Fills in `traces_to.tests`, `traces_to.code` and `status` from the evidence, and rebuilds what is derived."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ...validators.code.change import is_test_side
from ...validators.schemas import Component, Requirement
from ...validators.specset import SpecSet
from ..engine.writer import change_to
from ..sdlc import front_matter
from ..sdlc.derived import rebuilt
from .criteria import BUILT, artifact_of, criteria_of, traces_of
from .outdating import current_lines
from .records import Evidence, cards_in, evidence_in

_Links = dict[str, list[str]]
_NOT_CODE = re.compile(r"(?:^|/)(?:\.[^/]*|[^/]*[.-]lock(?:\.\w+)?)$")


def is_code(path: str) -> bool:
    return not _NOT_CODE.search(path)


def backfilled(spec: SpecSet) -> dict[str, str]:
    """The files that change, with their new text."""
    stored, proved = Evidence.all_in(spec), list(evidence_in(spec).values())
    latest_code = {path: content for evidence in proved for path, content in evidence.code.items()}
    removed = {path for path, content in latest_code.items() if not content}
    retired = _named_tests(stored) - _named_tests(proved)
    given_up = _given_up(stored)
    links = {name: _Links(tests=[], code=[]) for name in given_up} | _links(proved, removed)
    unproved = (one.id for one in spec.live(Requirement) if one.id in given_up and one.meta.status in BUILT)
    statuses = dict.fromkeys(unproved, "approved") | _statuses(spec, proved)
    texts: dict[str, str] = {}
    for artifact in spec.artifacts:
        if artifact.id in links:
            text = _with_links(artifact.text, links[artifact.id], gone=removed | retired)
            if artifact.id in statuses:
                text = front_matter.put(text, ["status"], statuses[artifact.id])
            texts[artifact.path] = text
    texts |= rebuilt(SpecSet({**spec.files, **texts}))
    return {path: change_to(path, spec.files.get(path), text).after or "" for path, text in texts.items()}


def _named_tests(proved: Iterable[Evidence]) -> set[str]:
    return {test for evidence in proved for test in evidence.card.named_tests}


def _given_up(stored: Sequence[Evidence]) -> set[str]:
    """The artifacts behind the lines that a person has retired."""
    cards = [evidence.card for evidence in stored]
    retired = {name for card in cards for name in card.retires}
    lines = (line for card in cards for line in card.dod if card.name_of(line) in retired)
    return {artifact_of(trace) for line in lines for trace in line.traces}


def _links(proved: Sequence[Evidence], removed: set[str]) -> dict[str, _Links]:
    """By the ID of each artifact that a card has built or traced to."""
    links = defaultdict[str, _Links](lambda: {"tests": [], "code": []})
    for evidence in proved:
        files = [path for path in evidence.code if path not in removed and not is_test_side(path)]
        for component in evidence.card.builds:
            links[component]["code"] += files
        for line in evidence.card.dod:
            for artifact in map(artifact_of, line.traces):
                links[artifact]["tests"] += line.tests
                if not artifact.startswith("TS-"):
                    links[artifact]["code"] += files
    return dict(links)


def _with_links(text: str, links: _Links, gone: set[str]) -> str:
    for kind, targets in links.items():
        keys = ["traces_to", kind]
        for target in sorted(gone.intersection(front_matter.get(text, keys) or ())):
            text = front_matter.discard(text, keys, target)
        text = front_matter.add(text, keys, list(dict.fromkeys(targets)))
    return text


def _statuses(spec: SpecSet, proved: Sequence[Evidence]) -> dict[str, str]:
    """Verified takes something that was run for every criterion. With an inspection, it is only implemented."""
    lines = [line for evidence in proved for line in current_lines(spec, evidence.card)]
    met = {trace for line in lines for trace in line.traces}
    run = {trace for line in lines if not line.inspect for trace in line.traces}
    built = {evidence.card.id for evidence in proved}
    to_come = [card for card in cards_in(spec).values() if card.id not in built]
    unfinished = traces_of(to_come).union(*(card.builds for card in to_come))
    statuses = {part.id: "implemented" for part in spec.live(Component) if part.id not in unfinished}
    for requirement in spec.live(Requirement):
        criteria = {criterion.id for criterion in criteria_of(requirement)}
        if criteria <= met and criteria.isdisjoint(unfinished):
            statuses[requirement.id] = "verified" if criteria <= run else "implemented"
    return statuses
