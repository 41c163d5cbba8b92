"""Projects the components and a C4 model into Mermaid views."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...validators.companions import DRIVERS, asr_ids
from ...validators.schemas import Component, Interface
from ...validators.specset import SpecSet
from ...validators.text import one_line
from .c4_model import Actor, Container, Model, alias_of

# Mermaid has no escapes inside a C4 label, so its own punctuation gives way to look-alikes.
_INERT = str.maketrans(
    {'"': "'", "(": "", ")": "", "`": "'", "#": "＃", ";": ",", "<": "‹", ">": "›", "\\": "/"}
)
ViewKey = tuple[str, str | None]


@dataclass(frozen=True)
class View:
    level: str
    container: str | None
    title: str
    description: str
    traces_from: list[str]
    shows: list[str]
    mermaid: str

    @property
    def key(self) -> ViewKey:
        return self.level, self.container


def views(spec: SpecSet, model: Model) -> list[View]:
    drawing = _Drawing(spec, model)
    return [drawing.context(), drawing.containers(), *map(drawing.components, drawing.placed)]


class _Edge(NamedTuple):
    """One component uses an interface that another provides."""

    user: str
    provider: str
    interface: str
    title: str


class _Drawing:
    def __init__(self, spec: SpecSet, model: Model) -> None:
        self._spec, self._model = spec, model
        self._parts = {component.id: component.meta for component in spec.live(Component)}
        self._externals = [part.id for part in self._parts.values() if part.boundary == "external"]
        self.placed = _placed(model, [part for part in self._parts if part not in self._externals])
        self._home = {member: container for container in self.placed for member in container.components}
        self._actors = sorted(model.actors, key=lambda actor: actor.key)
        interfaces = {interface.id: interface.meta for interface in spec.live(Interface)}
        self._edges = sorted(
            _Edge(part.id, interfaces[used].provider, used, interfaces[used].title)
            for part in self._parts.values()
            for used in part.depends_on
            if used in interfaces and interfaces[used].provider in self._parts
        )

    def context(self) -> View:
        spec, name = self._spec, self._model.system_name
        crossing = (
            edge for edge in self._edges if (edge.user in self._home) != (edge.provider in self._home)
        )
        lines = [
            *map(_person, self._actors),
            _element("System", "sys", name, self._model.system_description),
            *map(self._external, self._externals),
            *(_use_by(actor, "sys") for actor in self._actors),
            *self._relations(dict.fromkeys(self._home, "sys"), crossing),
        ]
        live = spec.in_doubt | {
            artifact.id for artifact in spec.artifacts if artifact.meta.status != "obsolete"
        }
        return View(
            level="context",
            container=None,
            title="System Context",
            description=f"Who uses {name}, and the outside systems that it relies on.",
            traces_from=[asr for asr in asr_ids(spec.text(DRIVERS)) if asr in live],
            shows=self._externals,
            mermaid=_fence("Context", f"System Context — {name}", lines),
        )

    def containers(self) -> View:
        name, keys = self._model.system_name, {container.key for container in self.placed}
        entering = (actor for actor in self._actors if actor.entrypoint in keys)
        lines = [
            *map(_person, self._actors),
            *_boundary("System_Boundary", "sys", name, map(_container, self.placed)),
            *map(self._external, self._externals),
            *(_use_by(actor, alias_of("ctr", actor.entrypoint)) for actor in entering),
            *self._relations(self._as_containers(self._home), self._edges),
        ]
        return View(
            level="container",
            container=None,
            title="Container View",
            description=f"The parts of {name} that run on their own.",
            traces_from=self._served(self._home),
            shows=self._externals,
            mermaid=_fence("Container", f"Container View — {name}", lines),
        )

    def components(self, container: Container) -> View:
        members, title = container.components, f"Component View — {container.name}"
        edges = [edge for edge in self._edges if edge.user in members or edge.provider in members]
        neighbours = {end for edge in edges for end in (edge.user, edge.provider)}.difference(members)
        inside = (self._internal(member, container.technology) for member in members)
        lines = [
            *_boundary("Container_Boundary", alias_of("ctr", container.key), container.name, inside),
            *(_container(other) for other in self.placed if neighbours.intersection(other.components)),
            *(self._external(part) for part in self._externals if part in neighbours),
            *self._relations(self._as_containers(neighbours & self._home.keys()), edges),
        ]
        return View(
            level="component",
            container=container.key,
            title=title,
            description=f"The components of {container.name}.",
            traces_from=self._served(members),
            shows=members,
            mermaid=_fence("Component", title, lines),
        )

    def _internal(self, part: str, technology: str) -> str:
        meta = self._parts[part]
        return _element("Component", alias_of("", part), meta.title, technology, meta.responsibility)

    def _external(self, part: str) -> str:
        meta = self._parts[part]
        return _element("System_Ext", alias_of("ext", part), meta.title, meta.responsibility)

    def _as_containers(self, parts: Iterable[str]) -> dict[str, str]:
        return {part: alias_of("ctr", self._home[part].key) for part in parts}

    def _relations(self, shown_as: dict[str, str], edges: Iterable[_Edge]) -> list[str]:
        def alias(part: str) -> str:
            return shown_as.get(part) or alias_of("" if part in self._home else "ext", part)

        lines: list[str] = []
        for edge in edges:
            source, target = alias(edge.user), alias(edge.provider)
            if source != target:
                # An ID in a title would be read as the relation's own, so it gets a look-alike hyphen.
                title = edge.title.replace("IF-", "IF‑")
                lines.append(_element("Rel", f"{source}, {target}", title, edge.interface))
        return list(dict.fromkeys(lines))

    def _served(self, parts: Iterable[str]) -> list[str]:
        return sorted({served for part in parts for served in self._parts[part].traces_from} & self._spec.ids)


def _placed(model: Model, internal: list[str]) -> list[Container]:
    """The containers, after drops and edits: a component with no home goes to the first."""
    unplanned = Container(
        key="application", name=model.system_name, technology="Undecided", description="-", components=[]
    )
    containers = sorted(model.containers or [unplanned], key=lambda container: container.key)
    homes = {part: container.key for container in containers for part in container.components}
    members = defaultdict[str, list[str]](list)
    for part in internal:
        members[homes.get(part, containers[0].key)].append(part)
    occupied = (container for container in containers if container.key in members)
    return [replace(container, components=members[container.key]) for container in occupied]


def _person(actor: Actor) -> str:
    return _element("Person", alias_of("actor", actor.key), actor.name, actor.description)


def _use_by(actor: Actor, target: str) -> str:
    return _element("Rel", f"{alias_of('actor', actor.key)}, {target}", actor.relationship)


def _container(container: Container) -> str:
    alias = alias_of("ctr", container.key)
    return _element("Container", alias, container.name, container.technology, container.description)


def _boundary(keyword: str, alias: str, name: str, inside: Iterable[str]) -> list[str]:
    if lines := [f"  {line}" for line in inside]:
        return [_element(keyword, alias, name) + " {", *lines, "}"]
    return [_element("System", alias, name)]


def _element(keyword: str, aliases: str, *labels: str) -> str:
    return f"{keyword}({aliases}, " + ", ".join(f'"{_label(label)}"' for label in labels) + ")"


def _fence(level: str, title: str, lines: Iterable[str]) -> str:
    return "\n  ".join([f"C4{level}", f"title {_label(title)}", *lines]) + "\n"


def _label(text: str) -> str:
    return re.sub("%(?=%)", "% ", one_line(text).translate(_INERT)).strip() or "-"
