"""The C4 model. It is kept in the diagrams themselves, so that a person's edits to them count."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ...validators.artifact import Artifact
from ...validators.bodies import MERMAID_FENCE
from ...validators.schemas import Confidence, Diagram
from ...validators.specset import SpecSet

ELEMENT = re.compile(r"[ \t]*(\w+)\(\s*(\w+)\s*,\s*(\w*)(.*)\)")


@dataclass(frozen=True)
class Actor:
    key: str
    name: str
    description: str
    relationship: str
    entrypoint: str


@dataclass(frozen=True)
class Container:
    key: str
    name: str
    technology: str
    description: str
    components: list[str]


@dataclass(frozen=True)
class Model:
    """The c4-generator's reply has this shape too. Here it is plain data, which `check` can load quickly."""

    system_name: str
    system_description: str
    actors: list[Actor]
    containers: list[Container]
    confidence: Confidence
    reason: str = ""


class _Element(NamedTuple):
    keyword: str
    alias: str
    target: str
    labels: list[str]


def model_of(spec: SpecSet) -> Model | None:
    """None if there are no diagrams, or if they were not drawn with the usual aliases."""
    diagrams = spec.live(Diagram)
    elements = [element for diagram in diagrams for element in _elements(diagram)]
    declared = {
        one.alias: one.labels
        for one in reversed(elements)
        if one.keyword in ("System", "Person", "Container")
    }
    if "sys" not in declared:
        return None
    actors = (
        _actor(alias, declared[alias], elements) for alias in sorted(declared) if alias.startswith("actor_")
    )
    containers = [
        Container(key, *declared.get(alias_of("ctr", key), [key] * 3)[:3], components=_members(diagram))  # pyright: ignore[reportArgumentType]
        for diagram in diagrams
        if (key := diagram.meta.container)
    ]
    name, description, *_ = declared["sys"]
    return Model(name, description, list(actors), containers, diagrams[0].meta.confidence)


def alias_of(kind: str, key: str) -> str:
    return f"{kind}_{key}".lstrip("_").lower().replace("-", "_")


def _actor(alias: str, labels: list[str], elements: list[_Element]) -> Actor:
    relations = [one for one in elements if one.keyword == "Rel" and one.alias == alias]
    entrypoint = next((_key(one.target) for one in relations if one.target.startswith("ctr_")), "")
    return Actor(
        _key(alias), labels[0], labels[1], relations[0].labels[0] if relations else "uses", entrypoint
    )


def _members(view: Artifact[Diagram]) -> list[str]:
    return [one.alias.upper().replace("_", "-") for one in _elements(view) if one.keyword == "Component"]


def _elements(diagram: Artifact[Diagram]) -> Iterator[_Element]:
    for line in "".join(MERMAID_FENCE.findall(diagram.body)).split("\n"):
        if found := ELEMENT.match(line):
            labels = [label.strip() or "-" for label in re.findall(r'"([^"]*)"', found[4])]
            yield _Element(found[1], found[2], found[3], [*labels, "-", "-", "-"])


def _key(alias: str) -> str:
    return alias.partition("_")[2].replace("_", "-")
