"""Projects the components and a C4 model into Mermaid views."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ...validators.companions import DRIVERS, asr_ids
from ...validators.schemas import Component, Interface
from ...validators.specset import SpecSet
from ...validators.text import one_line
from .c4_model import Container, Model, alias_of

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


class _Drawing:
    def __init__(self, spec: SpecSet, model: Model) -> None:
        self._spec, self._model = spec, model
        self._live = spec.in_doubt | {one.id for one in spec.artifacts if one.meta.status != "obsolete"}
        self._parts = {component.id: component.meta for component in spec.live(Component)}
        self._externals = [part.id for part in self._parts.values() if part.boundary == "external"]
        self.placed = _placed(model, [one for one in self._parts if one not in self._externals])
        self._home = {member: container for container in self.placed for member in container.components}
        self._actors = sorted(model.actors, key=lambda actor: actor.key)
        interfaces = {interface.id: interface.meta for interface in spec.live(Interface)}
        self._edges = sorted(
            (part.id, interfaces[used].provider, used, interfaces[used].title)
            for part in self._parts.values()
            for used in part.depends_on
            if used in interfaces and interfaces[used].provider in self._parts
        )

    def context(self) -> View:
        name = self._model.system_name
        lines = [
            *self._people(),
            _element("System", "sys", name, self._model.system_description),
            *map(self._external, self._externals),
            *(
                _element("Rel", f"{alias_of('actor', one.key)}, sys", one.relationship)
                for one in self._actors
            ),
            *self._relations(
                dict.fromkeys(self._home, "sys"),
                (edge for edge in self._edges if (edge[0] in self._home) != (edge[1] in self._home)),
            ),
        ]
        asrs = [one for one in asr_ids(self._spec.text(DRIVERS)) if one in self._live]
        about = f"Who uses {name}, and the outside systems that it relies on."
        return View(
            "context",
            None,
            "System Context",
            about,
            asrs,
            self._externals,
            _fence("Context", f"System Context — {name}", lines),
        )

    def containers(self) -> View:
        name, keys = self._model.system_name, {container.key for container in self.placed}
        lines = [
            *self._people(),
            *_boundary("System_Boundary", "sys", name, map(_container, self.placed)),
            *map(self._external, self._externals),
            *(
                _element(
                    "Rel",
                    f"{alias_of('actor', one.key)}, {alias_of('ctr', one.entrypoint)}",
                    one.relationship,
                )
                for one in self._actors
                if one.entrypoint in keys
            ),
            *self._relations(self._as_containers(self._home), self._edges),
        ]
        about = f"The parts of {name} that run on their own."
        mermaid = _fence("Container", f"Container View — {name}", lines)
        return View(
            "container", None, "Container View", about, self._served(self._home), self._externals, mermaid
        )

    def components(self, container: Container) -> View:
        members = container.components
        edges = [edge for edge in self._edges if edge[0] in members or edge[1] in members]
        touched = {end for edge in edges for end in edge[:2]}.difference(members)
        inside = (
            _element(
                "Component",
                alias_of("", one),
                self._parts[one].title,
                container.technology,
                self._parts[one].responsibility,
            )
            for one in members
        )
        lines = [
            *_boundary("Container_Boundary", alias_of("ctr", container.key), container.name, inside),
            *(_container(other) for other in self.placed if touched.intersection(other.components)),
            *(self._external(one) for one in self._externals if one in touched),
            *self._relations(self._as_containers(touched & self._home.keys()), edges),
        ]
        title, about = f"Component View — {container.name}", f"The components of {container.name}."
        return View(
            "component",
            container.key,
            title,
            about,
            self._served(members),
            members,
            _fence("Component", title, lines),
        )

    def _people(self) -> list[str]:
        return [
            _element("Person", alias_of("actor", one.key), one.name, one.description) for one in self._actors
        ]

    def _external(self, part: str) -> str:
        return _element(
            "System_Ext", alias_of("ext", part), self._parts[part].title, self._parts[part].responsibility
        )

    def _as_containers(self, parts: Iterable[str]) -> dict[str, str]:
        return {part: alias_of("ctr", self._home[part].key) for part in parts}

    def _relations(self, shown_as: dict[str, str], edges: Iterable[tuple[str, str, str, str]]) -> list[str]:
        lines: dict[str, None] = {}
        for *ends, interface, title in edges:
            source, target = (
                shown_as.get(end) or alias_of("" if end in self._home else "ext", end) for end in ends
            )
            if source != target:
                # An ID in a title would be read as the relation's own.
                lines[_element("Rel", f"{source}, {target}", title.replace("IF-", "IF‑"), interface)] = None
        return list(lines)

    def _served(self, parts: Iterable[str]) -> list[str]:
        return sorted({served for part in parts for served in self._parts[part].traces_from} & self._spec.ids)


def _placed(model: Model, internal: list[str]) -> list[Container]:
    """The containers, after drops and edits: a component with no home goes to the first."""
    unplanned = Container(
        key="application", name=model.system_name, technology="Undecided", description="-", components=[]
    )
    containers = sorted(model.containers or [unplanned], key=lambda container: container.key)
    homes = {part: container.key for container in containers for part in container.components}
    members = {
        one.key: [part for part in internal if homes.get(part, containers[0].key) == one.key]
        for one in containers
    }
    return [replace(one, components=members[one.key]) for one in containers if members[one.key]]


def _container(container: Container) -> str:
    return _element(
        "Container",
        alias_of("ctr", container.key),
        container.name,
        container.technology,
        container.description,
    )


def _boundary(keyword: str, alias: str, name: str, inside: Iterable[str]) -> list[str]:
    lines = [f"  {line}" for line in inside]
    return (
        [_element(keyword, alias, name) + " {", *lines, "}"] if lines else [_element("System", alias, name)]
    )


def _element(keyword: str, aliases: str, *labels: str) -> str:
    return f"{keyword}({aliases}, " + ", ".join(f'"{_label(label)}"' for label in labels) + ")"


def _fence(level: str, title: str, lines: Iterable[str]) -> str:
    return "\n  ".join([f"C4{level}", f"title {_label(title)}", *lines]) + "\n"


def _label(text: str) -> str:
    return re.sub("%(?=%)", "% ", one_line(text).translate(_INERT)).strip() or "-"
