"""Reads the chain from a project's files. `impact` waits for this, so it does without pydantic."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...validators.kinds import KINDS, ROOT, StageName, prefix_of, reading_order
from ...validators.schemas import Component, Design, Interface, Meta, Requirement, Strategy
from ...validators.specset import SpecSet, is_artifact
from ...validators.text import shorten
from ..access import reading
from ..checking import existing_set
from . import staleness
from .baseline import SIDECARS, Baseline, KnownFormat, records_in
from .chain import Chain, Lineal, Link, Node, NodeKind, Sideways

_CARDS = f"{ROOT}/gatework/cards/"
_NODE_KINDS: dict[StageName, NodeKind] = {"requirements": "requirement", "design": "design", "qa": "strategy"}
# A card file may give one entry in place of a list.
_Several = list[str] | str | None


class _Source(KnownFormat, frozen=True, kw_only=True):
    quote: str
    brief: str = ""
    lines: str | int = ""
    question: str = ""
    file: str = ""
    original_id: str = ""
    unattended: bool = False


class _Sourced(KnownFormat, frozen=True, kw_only=True):
    id: str
    sources: list[_Source] = []


class _Line(KnownFormat, frozen=True, kw_only=True):
    traces: _Several = None
    tests: _Several = None


class _Card(KnownFormat, frozen=True, kw_only=True):
    id: str
    title: str = ""
    depends_on: _Several = None
    builds: _Several = None
    files_owned: _Several = None
    dod: list[_Line] = []
    rests_on: dict[str, str] = {}
    renames: dict[str, str] = {}


class _Built(KnownFormat, frozen=True, kw_only=True):
    card: _Card
    order: int
    tests: dict[str, str] = {}
    code: dict[str, str] = {}

    @property
    def files(self) -> dict[str, str]:
        return self.code | self.tests


def chain_in(project: Path) -> Chain:
    with reading(project):
        return chain_of(existing_set(project), project)


def chain_of(spec: SpecSet, project: Path) -> Chain:
    builder = _Builder(spec)
    builder.add_artifacts()
    builder.add_cards()
    builder.add_listed_code()
    builder.add_sources()
    return builder.chain(list(staleness.everything(spec, project)))


class _Builder:
    def __init__(self, spec: SpecSet) -> None:
        self._spec = spec
        self._nodes: dict[str, Node] = {}
        self._links: list[Link] = []
        self._unreadable = [
            broken.path for broken in spec.broken if is_artifact(broken.path) or _is_ours(broken.path)
        ]
        # Of two files with one ID, only one can have a place.
        self._unreadable += (
            artifact.path for artifact in spec.artifacts if spec.by_id[artifact.id] is not artifact
        )

    def add_artifacts(self) -> None:
        broken = {file.id: file for file in self._spec.broken if file.id and is_artifact(file.path)}
        for name in sorted({*self._spec.by_id, *broken}, key=reading_order):
            kind = _NODE_KINDS[KINDS[prefix_of(name)].stage]
            if artifact := self._spec.by_id.get(name):
                self._add(Node(name, kind, artifact.meta.title, artifact.meta.status, artifact.path))
                self._links += _links_of(artifact.meta)
            else:
                doubt = f"{name} cannot be read: {broken[name].problems[0].message}"
                self._add(Node(name, kind, "", "unreadable", broken[name].path, (doubt,)))

    def add_cards(self) -> None:
        evidence = records_in(self._spec, staleness.EVIDENCE, _Built)
        planned = records_in(self._spec, _CARDS, _Card)
        self._unreadable += [*evidence.unreadable, *planned.unreadable]
        self._add_built_cards(sorted(evidence.readable.values(), key=lambda built: built.order))
        for card in planned.readable.values():
            if card.id not in self._nodes:
                self._add_card(card, "planned", taken_over=set())
                for pattern in _listed(card.files_owned):
                    self._add_file(pattern, "planned", card.id, "is written for")

    def add_listed_code(self) -> None:
        """A set that was not built by cards may still name its tests and code."""
        for artifact in (*self._spec.of(Requirement), *self._spec.of(Design), *self._spec.of(Strategy)):
            for test in artifact.meta.traces_to.tests:
                self._add_test(test, "listed")
                self._links.append(Link(artifact.id, test, "proves"))
            for path in artifact.meta.traces_to.code:
                self._add_file(path, "listed", artifact.id, "is written for")

    def add_sources(self) -> None:
        sidecars, damaged = records_in(self._spec, SIDECARS, _Sourced)
        self._unreadable += damaged
        for sidecar in sidecars.values():
            for node in map(_source_node, sidecar.sources):
                self._add(node)
                self._links.append(Link(node.id, sidecar.id, "quotes"))

    def chain(self, stale: list[staleness.Stale]) -> Chain:
        if stale:
            self._mark_doubts(stale)
        return Chain(self._nodes.values(), self._links, sorted(self._unreadable))

    def _mark_doubts(self, stale: list[staleness.Stale]) -> None:
        doubts = defaultdict[str, list[str]](list)
        suspect: dict[tuple[str, str], str] = {}
        for doubt in stale:
            doubts[doubt.subject].append(doubt.hit.message)
            if doubt.kind in ("test", "code"):
                doubts[doubt.cause].append(doubt.hit.message)
            elif doubt.kind in ("link", "requirement"):
                suspect[doubt.cause, doubt.subject] = doubt.hit.message

        # A test is in doubt with its file, and with the requirement that its card proved by it.
        card_of = {link.child: link.parent for link in self._links if link.relation == "is pinned by"}
        for parent, child, relation, _ in self._links:
            if relation == "holds":
                doubts[parent] += doubts[child]
            elif relation == "proves" and (message := suspect.get((parent, card_of.get(child, "")))):
                suspect[parent, child] = message
                doubts[child].append(message)

        for name in doubts.keys() & self._nodes.keys():
            node = self._nodes[name]
            self._nodes[name] = node._replace(doubts=tuple(dict.fromkeys((*node.doubts, *doubts[name]))))
        self._links = [
            link._replace(is_suspect=True) if (link.parent, link.child) in suspect else link
            for link in self._links
        ]

    def _add(self, node: Node) -> None:
        self._nodes.setdefault(node.id, node)

    def _add_built_cards(self, in_order: list[_Built]) -> None:
        baseline = Baseline.of(self._spec)
        latest = {name: was for built in in_order for name, was in built.card.rests_on.items()}
        # A file that a card deleted has no fingerprint.
        fingerprints = {path: content for built in in_order for path, content in built.files.items()}
        pins = {path for built in in_order for path in built.tests}
        for place, built in enumerate(in_order, 1):
            taken_over = {
                name
                for name, was in built.card.rests_on.items()
                if was != latest[name] and not baseline.still_proves(name, was)
            }
            self._add_card(built.card, "built", taken_over, later=in_order[place:])
            for path in filter(fingerprints.get, built.files):
                self._add_file(
                    path, "built", built.card.id, "is pinned by" if path in pins else "is written for"
                )

    def _add_card(self, card: _Card, status: str, taken_over: set[str], later: Sequence[_Built] = ()) -> None:
        """`taken_over` are the requirements that a later card has proved afresh."""
        self._add(Node(card.id, "card", card.title, status, f"{_CARDS}{card.id}.yaml"))
        self._links += (Link(name, card.id, "proves") for name in card.rests_on if name not in taken_over)
        for line in card.dod:
            traced = [trace.partition("/")[0] for trace in _listed(line.traces)]
            if taken_over.isdisjoint(traced):
                self._links += (Link(name, card.id, "proves") for name in traced)
                tests = _listed(line.tests)
                for built in later:
                    tests = [built.card.renames.get(test, test) for test in tests]
                for test in tests:
                    self._add_test(test, status)
                    self._links += (Link(name, test, "proves") for name in traced)
                    self._links.append(Link(card.id, test, "is pinned by"))
        self._links += (Link(component, card.id, "builds") for component in _listed(card.builds))
        self._links += (Link(earlier, card.id, "comes after") for earlier in _listed(card.depends_on))

    def _add_test(self, name: str, status: str) -> None:
        path = name.partition("::")[0]
        self._add(Node(name, "test", status=status, path=path))
        if path != name:
            self._add_file(path, status, name, "holds")

    def _add_file(self, path: str, status: str, parent: str, relation: Lineal | Sideways) -> None:
        self._add(Node(path, "file", status=status, path=path))
        self._links.append(Link(parent, path, relation))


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
        lines = "lines" if "-" in str(source.lines) else "line"
        place, path = f"brief, {lines} {source.lines}", f"{ROOT}/gatework/briefs/{source.brief}"
    else:
        answer = "recommended answer" if source.unattended else "answer"
        place, path = f"{answer} to “{shorten(source.question, 80)}”", ""
    return Node(f"{place}: {source.quote}", "source", title=source.quote, status=place, path=path)


def _is_ours(path: str) -> bool:
    return path.startswith((SIDECARS, _CARDS, staleness.EVIDENCE))


def _listed(several: _Several) -> list[str]:
    return [several] if isinstance(several, str) else several or []
