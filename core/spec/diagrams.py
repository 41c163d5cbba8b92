"""Keeps the DIA files in step with the components. A view keeps its ID, and a person's edits to it."""

from collections.abc import Callable

from ...validators.artifact import Artifact
from ...validators.schemas import Component, Diagram
from ...validators.specset import SpecSet
from ..sdlc import c4, front_matter
from ..sdlc.artifacts import path_of
from ..sdlc.c4_model import Model, model_of
from ..sdlc.markdown import inline
from ..sdlc.redrawing import redrawn

_BACK_FILL = ("traces_to", "diagrams")


class Diagrams:
    def __init__(self, base: SpecSet, allocate: Callable[[str], str], date: str) -> None:
        self._allocate, self._date = allocate, date
        self.model: Model | None = model_of(base)
        self.ids: dict[c4.ViewKey, str] = {}
        self.rebase(base)

    def rebase(self, base: SpecSet) -> None:
        self._on_disk: dict[c4.ViewKey, Artifact[Diagram]] = {
            (one.meta.level, one.meta.container): one for one in base.live(Diagram)
        }
        self.ids |= {key: diagram.id for key, diagram in self._on_disk.items()}

    def draw(self, files: dict[str, str]) -> None:
        if self.model is None:
            return
        spec = SpecSet(files)
        views = {view.key: view for view in c4.views(spec, self.model)}
        for key, view in views.items():
            self.ids[key] = self.ids.get(key) or self._allocate("DIA")
            if diagram := self._on_disk.get(key):
                files[diagram.path] = redrawn(diagram, view, with_model=True)
            else:
                files[path_of(self.ids[key], view.title)] = self._new(self.ids[key], view, self.model)
        for key in self._on_disk.keys() - views.keys():
            del files[self._on_disk[key].path]
        for component in spec.live(Component):
            listed = component.meta.traces_to.diagrams
            wanted = {self.ids[key] for key, view in views.items() if component.id in view.shows}
            wanted |= set(listed).difference(self.ids.values())
            if wanted != set(listed):
                files[component.path] = front_matter.put(files[component.path], _BACK_FILL, sorted(wanted))

    def _new(self, diagram_id: str, view: c4.View, model: Model) -> str:
        fields: dict[str, object] = {
            "id": diagram_id,
            "type": "diagram",
            "title": view.title,
            "description": view.description,
            "level": view.level,
            **({"container": view.container} if view.container else {}),
            "traces_from": view.traces_from,
            "traces_to": {},
            "status": "draft",
            "confidence": model.confidence,
            "created_at": self._date,
        }
        return front_matter.document(fields, f"# {inline(view.title)}", f"```mermaid\n{view.mermaid}```")
