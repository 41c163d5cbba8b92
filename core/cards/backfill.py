"""Fills in `traces_to.tests`, `traces_to.code` and `status` from the evidence, and rebuilds what is derived."""

import re
from collections import defaultdict
from collections.abc import Sequence

from ...validators.code.change import is_test_side
from ...validators.schemas import Component, Requirement
from ...validators.specset import SpecSet
from ..engine.writer import change_to
from ..sdlc import front_matter
from ..sdlc.derived import rebuilt
from .card import DodLine
from .criteria import artifact_of, criteria_of
from .outdating import current_lines
from .records import Evidence, cards_in, evidence_in

_NOT_CODE = re.compile(r"(?:^|/)(?:\.[^/]*|[^/]*[.-]lock(?:\.\w+)?)$")


def is_code(path: str) -> bool:
    return not _NOT_CODE.search(path)


def backfilled(spec: SpecSet) -> dict[str, str]:
    """The files that change, with their new text."""
    proved = list(evidence_in(spec).values())
    removed = {path for path, content in _latest_code(proved).items() if not content}
    retired = {test for one in Evidence.all_in(spec) for test in one.card.named_tests}
    retired -= {test for one in proved for test in one.card.named_tests}
    tests, code = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for evidence in proved:
        files = [path for path in evidence.code if path not in removed and not is_test_side(path)]
        for component in evidence.card.builds:
            code[component] += files
        for line in evidence.card.dod:
            for artifact in map(artifact_of, line.traces):
                tests[artifact] += line.tests
                code[artifact] += [] if artifact.startswith("TS-") else files
    statuses, texts = _statuses(spec, proved), dict[str, str]()
    for artifact in (one for one in spec.artifacts if one.id in code):
        text = artifact.text
        for key, found in (("tests", tests), ("code", code)):
            for gone in sorted(
                (removed | retired).intersection(front_matter.get(text, ["traces_to", key]) or ())
            ):
                text = front_matter.discard(text, ["traces_to", key], gone)
            text = front_matter.add(text, ["traces_to", key], list(dict.fromkeys(found[artifact.id])))
        if artifact.id in statuses:
            text = front_matter.put(text, ["status"], statuses[artifact.id])
        texts[artifact.path] = text
    texts |= rebuilt(SpecSet({**spec.files, **texts}))
    return {path: change_to(path, spec.files.get(path), text).after or "" for path, text in texts.items()}


def _latest_code(proved: Sequence[Evidence]) -> dict[str, str]:
    return {path: content for one in proved for path, content in one.code.items()}


def _statuses(spec: SpecSet, proved: Sequence[Evidence]) -> dict[str, str]:
    """Verified takes something that was run for every criterion. With an inspection, it is only implemented."""
    lines = defaultdict[str, list[DodLine]](list)
    for line in (line for evidence in proved for line in current_lines(spec, evidence.card)):
        for trace in line.traces:
            lines[trace].append(line)
    built = {evidence.card.id for evidence in proved}
    to_come = [card for card in cards_in(spec).values() if card.id not in built]
    unfinished = {
        one for card in to_come for one in (*card.builds, *(t for line in card.dod for t in line.traces))
    }
    statuses = {one.id: "implemented" for one in spec.live(Component) if one.id not in unfinished}
    for requirement in spec.live(Requirement):
        criteria = [criterion.id for criterion in criteria_of(requirement)]
        if all(lines[one] and one not in unfinished for one in criteria):
            was_run = all(any(not line.inspect for line in lines[one]) for one in criteria)
            statuses[requirement.id] = "verified" if was_run else "implemented"
    return statuses
