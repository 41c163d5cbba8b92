"""Reads the chain from a project's files. `impact` waits for this, so it does without pydantic."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ...validators.kinds import KINDS, ROOT, StageName, prefix_of, reading_order
from ...validators.schemas import Component, Design, Interface, Meta, Requirement, Strategy
from ...validators.specset import SpecSet, is_artifact
from ...validators.text import shorten
from ..access import reading
from ..checking import existing_set
from . import staleness
from .baseline import SIDECARS, Baseline, Known, records_in
from .chain import Chain, Link, Node, NodeKind

_CARDS = f"{ROOT}/gatework/cards/"
_NODE_KINDS: dict[StageName, NodeKind] = {"requirements": "requirement", "design": "design", "qa": "strategy"}
# A card file may give one entry in place of a list.
_Several = list[str] | str | None


class _Source(Known, frozen=True, kw_only=True):
    quote: str
    brief: str = ""
    lines: str | int = ""
    question: str = ""
    file: str = ""
    original_id: str = ""
    unattended: bool = False


class _Sourced(Known, frozen=True, kw_only=True):
    id: str
    sources: list[_Source] = []


class _Line(Known, frozen=True, kw_only=True):
    traces: _Several = None
    tests: _Several = None


class _Card(Known, frozen=True, kw_only=True):
    id: str
    title: str = ""
    depends_on: _Several = None
    builds: _Several = None
    files_owned: _Several = None
    dod: list[_Line] = []
    rests_on: dict[str, str] = {}


class _Built(Known, frozen=True, kw_only=True):
    card: _Card
    order: int
    tests: dict[str, str] = {}
    code: dict[str, str] = {}


def chain_in(project: Path) -> Chain:
    with reading(project):
        return chain_of(existing_set(project), project)


def chain_of(spec: SpecSet, project: Path) -> Chain:
    smith = _Smith(spec)
    smith.add_artifacts()
    smith.add_cards()
    smith.add_listed_code()
    smith.add_sources()
    return smith.chain(list(staleness.everything(spec, project)))


class _Smith:
    def __init__(self, spec: SpecSet) -> None:
        self._spec = spec
        self._nodes: dict[str, Node] = {}
        self._links: list[Link] = []
        self._unreadable = [one.path for one in spec.broken if is_artifact(one.path) or _is_ours(one.path)]
        # Of two files with one ID, only one can have a place.
        self._unreadable += (one.path for one in spec.artifacts if spec.by_id[one.id] is not one)

    def add_artifacts(self) -> None:
        broken = {one.id: one for one in self._spec.broken if one.id and is_artifact(one.path)}
        for name in sorted({*self._spec.by_id, *broken}, key=reading_order):
            kind = _NODE_KINDS[KINDS[prefix_of(name)].stage]
            if artifact := self._spec.by_id.get(name):
                self._add(Node(name, kind, artifact.meta.title, artifact.meta.status, artifact.path))
                self._links += _links_of(artifact.meta)
            else:
                doubt = f"{name} cannot be read: {broken[name].problems[0].message}"
                self._add(Node(name, kind, "", "unreadable", broken[name].path, (doubt,)))

    def add_cards(self) -> None:
        proved, damaged = records_in(self._spec, staleness.EVIDENCE, _Built)
        planned, misspelt = records_in(self._spec, _CARDS, _Card)
        self._unreadable += [*damaged, *misspelt]
        built, baseline = sorted(proved.values(), key=lambda one: one.order), Baseline.of(self._spec)
        latest = {name: was for one in built for name, was in one.card.rests_on.items()}
        present = {path: content for one in built for path, content in (one.code | one.tests).items()}
        pins = {path for one in built for path in one.tests}
        for one in built:
            taken_over = {
                name
                for name, was in one.card.rests_on.items()
                if was != latest[name] and not baseline.still_proves(name, was)
            }
            self._add_card(one.card, "built", taken_over)
            for path in filter(present.get, one.code | one.tests):
                self._add(Node(path, "file", "", "built", path))
                self._links.append(
                    Link(one.card.id, path, "is pinned by" if path in pins else "is written for")
                )
        for card in (one for one in planned.values() if one.id not in self._nodes):
            self._add_card(card, "planned", set())
            for pattern in _listed(card.files_owned):
                self._add(Node(pattern, "file", "", "planned", pattern))
                self._links.append(Link(card.id, pattern, "is written for"))

    def add_listed_code(self) -> None:
        """A set that was not built by cards may still name its tests and code."""
        for one in (*self._spec.of(Requirement), *self._spec.of(Design), *self._spec.of(Strategy)):
            for test in one.meta.traces_to.tests:
                self._add_test(test, "listed")
                self._links.append(Link(one.id, test, "proves"))
            for path in one.meta.traces_to.code:
                self._add(Node(path, "file", "", "listed", path))
                self._links.append(Link(one.id, path, "is written for"))

    def add_sources(self) -> None:
        sidecars, damaged = records_in(self._spec, SIDECARS, _Sourced)
        self._unreadable += damaged
        for sidecar in sidecars.values():
            for node in map(_source_node, sidecar.sources):
                self._add(node)
                self._links.append(Link(node.id, sidecar.id, "quotes"))

    def chain(self, stale: list[staleness.Stale]) -> Chain:
        doubts = defaultdict[str, list[str]](list)
        for one in stale:
            for name in (one.subject, one.cause) if one.kind in ("test", "code") else (one.subject,):
                doubts[name].append(one.hit.message)
        suspect = {(one.cause, one.subject): one for one in stale if one.kind in ("link", "requirement")}
        cards = {link.child: link.parent for link in self._links if link.relation == "is pinned by"}
        for link in self._links if stale else ():
            # A test is in doubt with its file, and with the requirement that its card proved by it.
            if link.relation == "holds":
                doubts[link.parent] += doubts[link.child]
            elif link.relation == "proves" and (why := suspect.get((link.parent, cards.get(link.child, "")))):
                suspect[link.parent, link.child] = why
                doubts[link.child].append(why.hit.message)
        for name in doubts.keys() & self._nodes.keys():
            node = self._nodes[name]
            self._nodes[name] = node._replace(doubts=tuple(dict.fromkeys((*node.doubts, *doubts[name]))))
        links = (one._replace(is_suspect=True) if one[:2] in suspect else one for one in self._links)
        return Chain(self._nodes.values(), links, sorted(self._unreadable))

    def _add(self, node: Node) -> None:
        self._nodes.setdefault(node.id, node)

    def _add_card(self, card: _Card, status: str, taken_over: set[str]) -> None:
        self._add(Node(card.id, "card", card.title, status, f"{_CARDS}{card.id}.yaml"))
        self._links += (Link(one, card.id, "proves") for one in card.rests_on if one not in taken_over)
        for line in card.dod:
            traced = [trace.partition("/")[0] for trace in _listed(line.traces)]
            if taken_over.isdisjoint(traced):
                self._links += (Link(one, card.id, "proves") for one in traced)
                for test in _listed(line.tests):
                    self._add_test(test, status)
                    self._links += (Link(one, test, "proves") for one in traced)
                    self._links.append(Link(card.id, test, "is pinned by"))
        self._links += (Link(one, card.id, "builds") for one in _listed(card.builds))
        self._links += (Link(one, card.id, "comes after") for one in _listed(card.depends_on))

    def _add_test(self, name: str, status: str) -> None:
        path = name.partition("::")[0]
        self._add(Node(name, "test", "", status, path))
        if path != name:
            self._add(Node(path, "file", "", status, path))
            self._links.append(Link(name, path, "holds"))


def _links_of(meta: Meta) -> Iterator[Link]:
    yield from (Link(parent, meta.id, "traces from") for parent in meta.traces_from)
    if isinstance(meta, Requirement):
        yield from (Link(meta.id, design, "traces from") for design in meta.traces_to.design)
    if isinstance(meta, Design):
        yield from (Link(decision, meta.id, "follows") for decision in meta.traces_to.adr)
        yield from (Link(meta.id, diagram, "draws") for diagram in meta.traces_to.diagrams)
    if isinstance(meta, Component):
        yield from (Link(interface, meta.id, "uses") for interface in meta.depends_on)
    if isinstance(meta, Interface):
        yield Link(meta.provider, meta.id, "is provided by")


def _source_node(source: _Source) -> Node:
    if source.file:
        place, path = f"{source.file}:{source.lines} {source.original_id}".strip(), source.file
    elif source.brief:
        place, path = (
            f"brief, line{'s' * ('-' in str(source.lines))} {source.lines}",
            f"{ROOT}/gatework/briefs/{source.brief}",
        )
    else:
        place, path = f"{'recommended ' * source.unattended}answer to “{shorten(source.question, 80)}”", ""
    return Node(f"{place}: {source.quote}", "source", source.quote, place, path)


def _is_ours(path: str) -> bool:
    return path.startswith((SIDECARS, _CARDS, staleness.EVIDENCE))


def _listed(several: _Several) -> list[str]:
    return [several] if isinstance(several, str) else several or []
