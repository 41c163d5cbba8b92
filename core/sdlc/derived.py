"""Files that follow from the artifacts: whether each is up to date, and its text if it is not.

They are compared by what they say, so one that Groundwork worded differently still counts as up to date.
"""

import datetime
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple

from ...validators.companions import ASR_HEADING, DEFINITION_OF_DONE, DRIVERS, QA_STRATEGY
from ...validators.document import Unparseable, line_of, load, section, section_span
from ...validators.findings import Hit, Rule, rule, rules_in
from ...validators.kinds import ANY_ID, ROOT, STAGES, StageName, prefix_of, stage_of
from ...validators.rules import diagrams, traceability
from ...validators.schemas import Component, Diagram, Strategy
from ...validators.specset import SpecSet, is_artifact
from ...validators.text import comparable_markdown, unix
from .definition_of_done import definition_of_done
from .index import entries, index, index_path
from .qa_strategy import ranking, with_strategies

_GENERATED = "- **Derived from"
_FIX = "run `gatework check --fix`"
_GATED = (
    "Functional Acceptance Gates",
    "NFR Fitness Gates",
    "Architectural Conformance Gates",
    "Test Coverage",
)
_GATE = re.compile(rf"^- \[.\] \*\*({ANY_ID.pattern})( — .*?)?\*\*(.*(?:\n  .*)*)", re.MULTILINE)
_GATE_FACTS = re.compile(
    r"`\[[^\]]*\]`|\((?:must|should|could|wont)\)|`\.sdlc/[^`]*`|(?:Fit criterion|Response measure):.*?(?=Sc?\w+:|$)"
)
_RANKED = re.compile(r"^- \*\*(TS-[\w-]+)\*\* — (.*(?:\n  .*)*)", re.MULTILINE)
_MOST_NAMED = 3


class Stale(NamedTuple):
    hit: Hit
    rebuild: Callable[[], str]


@rule("warn")
def stale_index(spec: SpecSet) -> Iterator[Hit]:
    """The next stage reads index.yaml and its review queue, so they list the artifacts as they are."""
    return (stale.hit for stale in _stale_indexes(spec))


@rule("warn")
def stale_diagram(spec: SpecSet) -> Iterator[Hit]:
    """A diagram shows the components and interfaces as they are."""
    hits = [stale.hit for stale in _stale_diagrams(spec)]
    causes = (*rules_in(diagrams).values(), traceability.dangling_trace, traceability.dangling_dependency)
    if hits and not _is_reported(spec, causes):
        yield from hits


@rule("warn")
def stale_definition_of_done(spec: SpecSet) -> Iterator[Hit]:
    """Work is judged against the Definition of Done, so its gates are those of the set as it is."""
    return (stale.hit for stale in _stale_definition(spec))


@rule("warn")
def stale_qa_strategy(spec: SpecSet) -> Iterator[Hit]:
    """qa-strategy.md lists the test strategies as they are."""
    return (stale.hit for stale in _stale_qa_strategy(spec))


def rebuilt(spec: SpecSet) -> dict[str, str]:
    """New text for each derived file that is out of date. Diagrams go first, since the design index lists them."""
    files = {stale.hit.path: stale.rebuild() for stale in _stale_diagrams(spec)}
    others = (*_stale_indexes(spec), *_stale_definition(spec), *_stale_qa_strategy(spec))
    files |= {stale.hit.path: stale.rebuild() for stale in others}
    return files | _without_conflicts(spec) if _is_whole(spec) else files


def new_definition(spec: SpecSet, earlier: str) -> str:
    earlier, today = unix(earlier), datetime.date.today().isoformat()
    product = re.search(r"^- \*\*Project / feature:\*\* (.*)", earlier, re.MULTILINE)
    return definition_of_done(spec, product[1].strip() if product else "", today, earlier)


def _without_conflicts(spec: SpecSet) -> dict[str, str]:
    """A merge conflict in a file that nobody writes by hand needs no judgement."""
    conflicted = {broken.path: broken.text for broken in spec.broken if broken.text}
    files = {index_path(stage): index(spec, stage, {}) for stage in STAGES if index_path(stage) in conflicted}
    if _GENERATED in conflicted.get(DEFINITION_OF_DONE, ""):
        files[DEFINITION_OF_DONE] = new_definition(spec, conflicted[DEFINITION_OF_DONE])
    return files


def _is_whole(spec: SpecSet, stage: StageName | None = None) -> bool:
    """Nothing can be derived while a source cannot be read."""
    broken_stages = {stage_of(broken.path) for broken in spec.broken if is_artifact(broken.path)}
    is_readable = stage not in broken_stages if stage else not broken_stages
    has_sound_ids = not spec.renumbered and len(spec.by_id) == len(spec.artifacts)
    return is_readable and has_sound_ids and "requirements" in spec.stages


def _is_reported(spec: SpecSet, causes: Iterable[Rule]) -> bool:
    """What follows from a fault that has its own finding needs no other."""
    return any(any(cause.detect(spec)) for cause in causes)


def _is_missed(spec: SpecSet, path: str) -> bool:
    """Groundwork may leave a derived file out. A set that Gatework signed had them all."""
    if path in spec.files or any(broken.path == path for broken in spec.broken):
        return False
    return any(
        name.startswith(f"{ROOT}/gatework/sign-offs/") and "-migrate-" not in name for name in spec.files
    )


def _stale_indexes(spec: SpecSet) -> Iterator[Stale]:
    for stage in STAGES:
        if stage in spec.stages and _is_whole(spec, stage) and (hit := _index_fault(spec, stage)):
            yield Stale(hit, partial(index, spec, stage, {}))


def _index_fault(spec: SpecSet, stage: StageName) -> Hit | None:
    path = index_path(stage)
    if not spec.is_sound(path):
        return Hit(path, 1, "this file is missing", _FIX) if _is_missed(spec, path) else None
    try:
        listed, queued = _rows_and_queue(spec.text(path))
    except Unparseable as error:
        return Hit(path, error.line, str(error), _FIX)
    except (TypeError, KeyError):
        return Hit(path, 1, "it is not a list of entries with IDs", _FIX)
    wanted = {entry["id"]: entry for entry in entries(spec, stage)}
    differing = {
        name for name in listed.keys() & wanted.keys() if not _row_agrees(listed[name], wanted[name])
    }
    differing |= queued ^ {name for name, entry in wanted.items() if entry["confidence"] == "low"}
    extra, absent = listed.keys() - wanted.keys(), wanted.keys() - listed.keys()
    return _difference(spec, path, extra=extra, absent=absent, differing=differing)


# A fix reads each index to see if it is due, again to rebuild it, and again to check.
@lru_cache(maxsize=8)
def _rows_and_queue(text: str) -> tuple[dict[str, dict[str, Any]], set[str]]:
    fields = load(text).fields
    rows: list[dict[str, Any]] = fields.get("requirements") or fields.get("artifacts") or []
    queue: list[dict[str, Any]] = fields.get("review_queue") or []
    return {str(row["id"]): row for row in rows}, {str(row["id"]) for row in queue}


def _row_agrees(listed: Mapping[str, object], wanted: Mapping[str, str]) -> bool:
    """Groundwork leaves some columns out."""
    return all(str(listed[column]) == wanted[column] for column in listed.keys() & wanted.keys())


def _stale_diagrams(spec: SpecSet) -> Iterator[Stale]:
    has_asr_list = section_span(spec.sound_text(DRIVERS), f"## {ASR_HEADING}")
    if not (has_asr_list and spec.live(Diagram) and _is_whole(spec, "design")):
        return
    from .c4 import views
    from .c4_model import model_of
    from .redrawing import redrawn

    if not (model := model_of(spec)) or not model.containers:
        return
    housed = {part for container in model.containers for part in container.components}
    internal = {component.id for component in spec.of(Component) if component.meta.boundary == "internal"}
    # Only a person can say in which of several containers a new component runs.
    if len(model.containers) > 1 and not internal <= housed:
        return
    wanted = {view.key: view for view in views(spec, model)}
    for diagram in spec.live(Diagram):
        view = wanted.get((diagram.meta.level, diagram.meta.container))
        if view and (text := redrawn(diagram, view)) != diagram.text:
            pairs = enumerate(zip(diagram.text.split("\n"), text.split("\n"), strict=False), 1)
            line = next((number for number, (old, new) in pairs if old != new), 1)
            hit = Hit(diagram.path, line, "the diagram no longer matches the design", _FIX, diagram.id)
            yield Stale(hit, partial(str, text))


def _stale_definition(spec: SpecSet) -> Iterator[Stale]:
    if _is_whole(spec) and (hit := _definition_fault(spec)):
        yield Stale(hit, partial(new_definition, spec, spec.text(DEFINITION_OF_DONE)))


def _definition_fault(spec: SpecSet) -> Hit | None:
    if _is_missed(spec, DEFINITION_OF_DONE):
        return Hit(DEFINITION_OF_DONE, 1, "this file is missing", _FIX)
    text = spec.sound_text(DEFINITION_OF_DONE)
    if _GENERATED not in text:
        return None
    fresh = new_definition(spec, text)
    if text.partition(_GENERATED)[2] == fresh.partition(_GENERATED)[2]:
        return None
    listed, wanted = _gates(text), _gates(fresh)
    # Groundwork also lists what is obsolete or will not be built.
    retired = {artifact.id for artifact in spec.artifacts if not artifact.meta.live}
    extra, absent = listed.keys() - wanted.keys() - retired, wanted.keys() - listed.keys()
    differing = {name for name in listed.keys() & wanted.keys() if listed[name] != wanted[name]}
    if _is_reported(spec, (traceability.dangling_qa_trace, traceability.dangling_dependency)):
        differing.clear()
    return _difference(spec, DEFINITION_OF_DONE, extra=extra, absent=absent, differing=differing)


def _gates(text: str) -> dict[str, set[str]]:
    """What the gates and the coverage list say of each artifact, without the prose around it."""
    gates: dict[str, set[str]] = {}
    for artifact_id, title, rest in _GATE.findall("\n".join(section(text, f"## {name}") for name in _GATED)):
        links = (link for link in ANY_ID.findall(rest) if prefix_of(link) in ("TS", "IF"))
        facts = [title, *_GATE_FACTS.findall(" ".join(rest.split())), *links]
        gates.setdefault(artifact_id, set()).update(map(comparable_markdown, facts))
    return gates


def _stale_qa_strategy(spec: SpecSet) -> Iterator[Stale]:
    text = spec.sound_text(QA_STRATEGY)
    ranked = _RANKED.findall(section(text, "## Risk-Based Prioritisation"))
    # One that lists nothing was never generated.
    if not ranked or not _is_whole(spec, "qa"):
        return
    listed = {name: comparable_markdown(line) for name, line in ranked}
    wanted = {item.id: comparable_markdown(ranking(item.meta)) for item in spec.live(Strategy)}
    extra, absent = listed.keys() - spec.ids, wanted.keys() - listed.keys()
    differing = {name for name in listed.keys() & wanted.keys() if listed[name] != wanted[name]}
    if hit := _difference(spec, QA_STRATEGY, extra=extra, absent=absent, differing=differing):
        yield Stale(hit, partial(with_strategies, text, spec))


def _difference(
    spec: SpecSet, path: str, *, extra: set[str], absent: set[str], differing: set[str]
) -> Hit | None:
    groups = {"is out of date for": differing - extra - absent, "still lists": extra, "lacks": absent}
    if not (clauses := [f"{verb} {_some(ids)}" for verb, ids in groups.items() if ids]):
        return None
    first_listed = min((differing | extra) - absent, default="")
    return Hit(path, line_of(spec.text(path), first_listed), f"it {' and '.join(clauses)}", _FIX)


def _some(ids: set[str]) -> str:
    named, others = ", ".join(sorted(ids)[:_MOST_NAMED]), len(ids) - _MOST_NAMED
    return f"{named} and {others} more" if others > 0 else named
