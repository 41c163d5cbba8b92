"""Files that follow from the artifacts: whether each is up to date, and its text if it is not.

They are compared by what they say, so one that Groundwork worded differently still counts as up to date.
"""

import datetime
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from ...validators.companions import ASR_HEADING, DEFINITION_OF_DONE, DRIVERS, QA_STRATEGY
from ...validators.document import Unparseable, line_of, load, section, section_span
from ...validators.findings import Hit, Rule, rule, rules_in
from ...validators.kinds import ANY_ID, ROOT, STAGES, StageName, stage_of
from ...validators.rules import diagrams, traceability
from ...validators.schemas import Component, Diagram, Strategy
from ...validators.specset import SpecSet, is_artifact
from ...validators.text import comparable, unix
from .definition_of_done import definition_of_done
from .index import entries, index, index_path
from .qa_strategy import with_strategies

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
    stale = [one.hit for one in _stale_diagrams(spec)]
    causes = (*rules_in(diagrams).values(), traceability.dangling_trace, traceability.dangling_dependency)
    return iter(() if stale and _is_reported(spec, causes) else stale)


@rule("warn")
def stale_definition_of_done(spec: SpecSet) -> Iterator[Hit]:
    """Work is judged against the Definition of Done, so its gates are those of the set as it is."""
    return (stale.hit for stale in _stale_definition(spec))


@rule("warn")
def stale_qa_strategy(spec: SpecSet) -> Iterator[Hit]:
    """qa-strategy.md lists the test strategies as they are."""
    return (stale.hit for stale in _stale_overview(spec))


def rebuilt(spec: SpecSet) -> dict[str, str]:
    """New text for each derived file that is out of date. Diagrams go first, since the design index lists them."""
    files = {stale.hit.path: stale.rebuild() for stale in _stale_diagrams(spec)}
    others = (*_stale_indexes(spec), *_stale_definition(spec), *_stale_overview(spec))
    files |= {stale.hit.path: stale.rebuild() for stale in others}
    # A conflict in a file that nobody writes by hand needs no judgement.
    for broken in spec.broken if _is_whole(spec) else ():
        if broken.path == DEFINITION_OF_DONE and _GENERATED in (broken.text or ""):
            files[broken.path] = new_definition(spec, broken.text or "")
        elif (stage := stage_of(broken.path)) and broken.path == index_path(stage) and broken.text:
            files[broken.path] = index(spec, stage, {})
    return files


def new_definition(spec: SpecSet, earlier: str) -> str:
    product = re.search(r"^- \*\*Project / feature:\*\* (.*)", unix(earlier), re.MULTILINE)
    return definition_of_done(
        spec, product[1].strip() if product else "", datetime.date.today().isoformat(), unix(earlier)
    )


def _is_whole(spec: SpecSet, stage: StageName | None = None) -> bool:
    """Nothing can be derived while a source cannot be read."""
    unreadable = (one for one in spec.broken if is_artifact(one.path) and stage in (None, stage_of(one.path)))
    has_sound_ids = not spec.renumbered and len(spec.by_id) == len(spec.artifacts)
    return has_sound_ids and "requirements" in spec.stages and not any(unreadable)


def _is_reported(spec: SpecSet, causes: Iterable[Rule]) -> bool:
    """What follows from a fault that has its own finding needs no other."""
    return any(any(cause.detect(spec)) for cause in causes)


def _is_missed(spec: SpecSet, path: str) -> bool:
    """Groundwork may leave a derived file out. A set that Gatework signed had them all."""
    is_absent = path not in spec.files and all(broken.path != path for broken in spec.broken)
    return is_absent and any(
        one.startswith(f"{ROOT}/gatework/sign-offs/") and "-migrate-" not in one for one in spec.files
    )


def _stale_indexes(spec: SpecSet) -> Iterator[Stale]:
    for stage in STAGES:
        path = index_path(stage)
        if stage in spec.stages and _is_whole(spec, stage):
            missed = _is_missed(spec, path) and Hit(path, 1, "this file is missing", _FIX)
            if hit := missed or (spec.is_sound(path) and _index_fault(spec, stage)):
                yield Stale(hit, partial(index, spec, stage, {}))


def _index_fault(spec: SpecSet, stage: StageName) -> Hit | None:
    path, wanted = index_path(stage), {entry["id"]: entry for entry in entries(spec, stage)}
    try:
        fields: dict[str, Any] = load(spec.text(path)).fields
        rows: list[dict[str, Any]] = fields.get("requirements") or fields.get("artifacts") or []
        listed = {str(row["id"]): row for row in rows}
        queue: list[dict[str, Any]] = fields.get("review_queue") or []
        queued = {str(row["id"]) for row in queue}
    except Unparseable as error:
        return Hit(path, error.line, str(error), _FIX)
    except (TypeError, KeyError):
        return Hit(path, 1, "it is not a list of entries with IDs", _FIX)
    # Groundwork leaves some columns out.
    differing = {
        one
        for one in listed.keys() & wanted.keys()
        if not wanted[one].items() >= _shared(listed[one], wanted[one])
    }
    differing |= queued ^ {one for one, entry in wanted.items() if entry["confidence"] == "low"}
    return _difference(spec, path, listed.keys() - wanted.keys(), wanted.keys() - listed.keys(), differing)


def _shared(listed: Mapping[str, object], wanted: Mapping[str, str]) -> Any:
    return {key: str(value) for key, value in listed.items() if key in wanted}.items()


def _stale_diagrams(spec: SpecSet) -> Iterator[Stale]:
    has_asr_list = spec.is_sound(DRIVERS) and section_span(spec.text(DRIVERS), f"## {ASR_HEADING}")
    if not (has_asr_list and spec.live(Diagram) and _is_whole(spec, "design")):
        return
    from .c4 import views
    from .c4_model import model_of
    from .redrawing import redrawn

    if not (model := model_of(spec)) or not model.containers:
        return
    housed = {part for container in model.containers for part in container.components}
    internal = {one.id for one in spec.of(Component) if one.meta.boundary == "internal"}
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
    if not _is_whole(spec):
        return
    text = spec.text(DEFINITION_OF_DONE)
    if _is_missed(spec, DEFINITION_OF_DONE):
        yield Stale(
            Hit(DEFINITION_OF_DONE, 1, "this file is missing", _FIX), partial(new_definition, spec, text)
        )
    elif spec.is_sound(DEFINITION_OF_DONE) and _GENERATED in text:
        fresh = new_definition(spec, text)
        if text.partition(_GENERATED)[2] != fresh.partition(_GENERATED)[2]:
            listed, wanted = _gates(text), _gates(fresh)
            # Groundwork also lists what is obsolete or will not be built.
            extra = {
                one
                for one in listed.keys() - wanted.keys()
                if one not in spec.ids or spec.by_id[one].meta.live
            }
            differing = {one for one in listed.keys() & wanted.keys() if listed[one] != wanted[one]}
            if _is_reported(spec, (traceability.dangling_qa_trace, traceability.dangling_dependency)):
                differing.clear()
            if hit := _difference(spec, DEFINITION_OF_DONE, extra, wanted.keys() - listed.keys(), differing):
                yield Stale(hit, partial(str, fresh))


def _gates(text: str) -> dict[str, set[str]]:
    """What the gates and the coverage list say of each artifact, without the prose around it."""
    gates: dict[str, set[str]] = {}
    for artifact_id, title, rest in _GATE.findall("\n".join(section(text, f"## {name}") for name in _GATED)):
        facts = [
            title,
            *_GATE_FACTS.findall(" ".join(rest.split())),
            *(one for one in ANY_ID.findall(rest) if one[:2] in "TS IF"),
        ]
        gates.setdefault(artifact_id, set()).update(comparable(fact.replace("\\", "")) for fact in facts)
    return gates


def _stale_overview(spec: SpecSet) -> Iterator[Stale]:
    text = spec.text(QA_STRATEGY) if spec.is_sound(QA_STRATEGY) and _is_whole(spec, "qa") else ""
    ranking = section(text, "## Risk-Based Prioritisation")
    # One that lists nothing was never generated.
    if listed := dict(re.findall(r"^- \*\*(TS-[\w-]+)\*\* — (.*(?:\n  .*)*)", ranking, re.MULTILINE)):
        wanted = {
            one.id: f"{one.meta.title} ({one.meta.risk_level}): {one.meta.risk_rationale}"
            for one in spec.live(Strategy)
        }
        differing = {
            one for one in listed.keys() & wanted.keys() if _plain(listed[one]) != _plain(wanted[one])
        }
        if hit := _difference(
            spec, QA_STRATEGY, listed.keys() - spec.ids, wanted.keys() - listed.keys(), differing
        ):
            yield Stale(hit, partial(with_strategies, text, spec))


def _plain(text: str) -> str:
    return comparable(text.replace("\\", ""))


def _difference(
    spec: SpecSet, path: str, extra: set[str], absent: set[str], differing: set[str]
) -> Hit | None:
    groups = {"is out of date for": differing - extra - absent, "still lists": extra, "lacks": absent}
    said = [f"{verb} {_some(ids)}" for verb, ids in groups.items() if ids]
    line = 1
    with suppress(ValueError):
        line = line_of(spec.text(path), min((differing | extra) - absent))
    return Hit(path, line, f"it {' and '.join(said)}", _FIX) if said else None


def _some(ids: set[str]) -> str:
    return ", ".join(sorted(ids)[:3]) + (f" and {len(ids) - 3} more" if len(ids) > 3 else "")
