"""What each component needs from the others, and which interface meets each need."""

from collections.abc import Iterable, Iterator

from ...agents.contracts.design import Capability, Wanted
from ...validators.text import comparable
from .desk import Link


class Capabilities:
    def __init__(self) -> None:
        self._wanted: dict[str, Wanted] = {}
        self._issued = 0

    def __iter__(self) -> Iterator[Wanted]:
        return iter(list(self._wanted.values()))

    def of(self, component: str) -> list[Wanted]:
        return [wanted for wanted in self if wanted.component == component]

    def add(self, component: str, needs: Iterable[Capability], met_by: str = "") -> None:
        for need in needs:
            if all(comparable(one.capability) != comparable(need.capability) for one in self.of(component)):
                self._issued += 1
                key = f"C{self._issued}"
                self._wanted[key] = Wanted(id=key, component=component, met_by=met_by, **need.model_dump())

    def restate(self, component: str, needs: list[Capability]) -> None:
        """A need that is worded as before keeps its interface."""
        kept = {comparable(need.capability) for need in needs}
        for wanted in self.of(component):
            if comparable(wanted.capability) not in kept:
                del self._wanted[wanted.id]
        self.add(component, needs)

    def meet(self, capability: str, interface: str) -> None:
        self._wanted[capability] = self._wanted[capability].model_copy(update={"met_by": interface})

    def links(self) -> list[Link]:
        return [Link(wanted.component, ("depends_on",), wanted.met_by) for wanted in self if wanted.met_by]
