"""The C4 views are well formed and agree with the components."""

import re
from collections import Counter
from collections.abc import Iterator

from ..artifact import Artifact
from ..bodies import MERMAID_FENCE
from ..findings import Hit, at_key, in_body, rule
from ..kinds import id_pattern
from ..schemas import Component, Diagram
from ..specset import SpecSet

_DECLARATION = re.compile(
    r"\s*(?:(?:Person|System|Container|Component)(?:_Ext)?|(?:System|Container)_Boundary)\(\s*(\w+)\s*,"
)
_RELATION = re.compile(r"\s*(?:BiRel|Rel(?:_(?:Back|[UDLR]|Up|Down|Left|Right))?)\(\s*(\w+)\s*,\s*(\w+)")
_INTERFACE = re.compile(rf"\b{id_pattern('IF')}\b")
_REDRAW = "run `gatework check --fix`, or mend the diagram if that cannot"
_COMPONENT_ALIAS = re.compile(r"(ext_)?(cmp(?:_[a-z0-9]+)*_[0-9]{3,})")


@rule("error")
def diagram_syntax(spec: SpecSet) -> Iterator[Hit]:
    """A diagram is one Mermaid C4 block of its level, with balanced brackets and quotes."""
    for diagram in spec.of(Diagram):
        if len(MERMAID_FENCE.findall(diagram.body)) != 1:
            yield in_body(diagram, "```", "a diagram holds exactly one mermaid fence")
            continue
        lines = _lines(diagram)
        header = f"C4{diagram.meta.level.title()}"
        if not lines or lines[0].strip() != header:
            problem = f"at level {diagram.meta.level} the block opens with {header}"
            yield in_body(diagram, "```mermaid", problem)
        for line in lines:
            if line.count("(") != line.count(")") or line.count('"') % 2:
                problem = "this line's brackets or quotes do not balance"
                yield in_body(diagram, line, problem, "close what is open")


@rule("error")
def diagram_relation(spec: SpecSet) -> Iterator[Hit]:
    """A relation joins two declared elements, through an interface that exists."""
    for diagram in spec.of(Diagram):
        declared = set(_aliases(diagram))
        for line in _lines(diagram):
            if not (relation := _RELATION.match(line)):
                continue
            for alias in relation.groups():
                if alias not in declared:
                    declared.add(alias)  # so that it is reported once
                    problem = f"{alias} is not declared in this diagram"
                    yield in_body(diagram, line, problem, "declare it, or remove the relation")
            for interface in _INTERFACE.findall(line):
                if interface not in spec.ids:
                    yield in_body(diagram, line, f"{interface} is not an interface in this set", _REDRAW)


@rule("error")
def diagram_component(spec: SpecSet) -> Iterator[Hit]:
    """A drawn component exists, and is drawn as external exactly when it is."""
    boundaries = {component.id: component.meta.boundary for component in spec.of(Component)}
    for diagram in spec.of(Diagram):
        for alias, component_id in _components(diagram):
            drawn = "external" if alias.startswith("ext_") else "internal"
            if component_id not in spec.ids:
                yield in_body(diagram, alias, f"{component_id} is not a component in this set", _REDRAW)
            elif boundaries.get(component_id, drawn) != drawn:
                yield in_body(diagram, alias, f"{component_id} is drawn as {drawn}, which it is not", _REDRAW)


@rule("error")
def diagram_coverage(spec: SpecSet) -> Iterator[Hit]:
    """Once there are component views, each internal component is in exactly one."""
    views = [diagram for diagram in spec.of(Diagram) if diagram.meta.level == "component"]
    if not views or not all(map(_lines, views)) or any(name.startswith("DIA") for name in spec.in_doubt):
        return
    drawn = Counter(component_id for view in views for _, component_id in set(_components(view)))
    for component in spec.of(Component):
        if component.meta.boundary == "internal" and drawn[component.id] != 1:
            problem = f"it is in {drawn[component.id]} component views, not one"
            yield at_key(component, "id", problem, "draw it in its container's view")


def _lines(diagram: Artifact[Diagram]) -> list[str]:
    fence = MERMAID_FENCE.search(diagram.body)
    return [line for line in fence[1].split("\n") if line.strip()] if fence else []


def _aliases(diagram: Artifact[Diagram]) -> list[str]:
    return [match[1] for match in map(_DECLARATION.match, _lines(diagram)) if match]


def _components(diagram: Artifact[Diagram]) -> Iterator[tuple[str, str]]:
    for alias in _aliases(diagram):
        if match := _COMPONENT_ALIAS.fullmatch(alias):
            yield alias, match[2].upper().replace("_", "-")
