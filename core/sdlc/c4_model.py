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
    """`target` is a relation's second alias. There are always at least three `labels`."""

    keyword: str
    alias: str
    target: str
    labels: list[str]


def model_of(spec: SpecSet) -> Model | None:
    """None if there are no diagrams, or if they were not drawn with the usual aliases."""
    diagrams = spec.live(Diagram)
    elements = [element for diagram in diagrams for element in _elements(diagram)]
    labels: dict[str, list[str]] = {}
    for element in elements:
        if element.keyword in ("System", "Person", "Container"):
            labels.setdefault(element.alias, element.labels)
    if "sys" not in labels:
        return None
    actors = [
        _actor(alias, labels[alias], elements) for alias in sorted(labels) if alias.startswith("actor_")
    ]
    containers = [_container(view.meta.container, view, labels) for view in diagrams if view.meta.container]
    name, description, *_ = labels["sys"]
    return Model(name, description, actors, containers, diagrams[0].meta.confidence)


def alias_of(kind: str, key: str) -> str:
    return f"{kind}_{key}".lstrip("_").lower().replace("-", "_")


def _actor(alias: str, labels: list[str], elements: list[_Element]) -> Actor:
    name, description, *_ = labels
    relations = [element for element in elements if element.keyword == "Rel" and element.alias == alias]
    relationship = relations[0].labels[0] if relations else "uses"
    entered = (relation.target for relation in relations if relation.target.startswith("ctr_"))
    return Actor(_key(alias), name, description, relationship, entrypoint=_key(next(entered, "")))


def _container(key: str, view: Artifact[Diagram], labels: dict[str, list[str]]) -> Container:
    name, technology, description, *_ = labels.get(alias_of("ctr", key), [key] * 3)
    aliases = (element.alias for element in _elements(view) if element.keyword == "Component")
    return Container(
        key, name, technology, description, [alias.upper().replace("_", "-") for alias in aliases]
    )


def _elements(diagram: Artifact[Diagram]) -> Iterator[_Element]:
    for line in "".join(MERMAID_FENCE.findall(diagram.body)).split("\n"):
        if match := ELEMENT.match(line):
            keyword, alias, target, rest = match.groups()
            labels = [label.strip() or "-" for label in re.findall(r'"([^"]*)"', rest)]
            yield _Element(keyword, alias, target, [*labels, "-", "-", "-"])


def _key(alias: str) -> str:
    return alias.partition("_")[2].replace("_", "-")
