"""Cycles in a directed graph."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise

Graph = Mapping[str, Collection[str]]


def cycles(graph: Graph) -> Iterator[list[str]]:
    """A shortest cycle through each edge that is on any, each once and starting from its lowest node."""
    core = _without_dead_ends(_reversed(_without_dead_ends(_reversed(graph))))
    reported = set[tuple[str, str]]()
    for node in sorted(core):
        for following in core[node]:
            if (node, following) not in reported and (cycle := _shortest_way(core, following, node)):
                reported.update(pairwise([*cycle, cycle[0]]))
                lowest = cycle.index(min(cycle))
                yield cycle[lowest:] + cycle[:lowest]


def _reversed(graph: Graph) -> Graph:
    sources = defaultdict[str, list[str]](list)
    for node, targets in graph.items():
        for target in targets:
            sources[target].append(node)
    return dict(sources)


def _without_dead_ends(graph: Graph) -> Graph:
    """Peels off nodes that lead nowhere, which leaves nothing of a sound graph, in linear time."""
    sources = _reversed(graph)
    remaining = {node: len(graph.get(node, ())) for node in (*graph, *sources)}
    dead = [node for node, targets in remaining.items() if not targets]
    for node in dead:
        for source in sources.get(node, ()):
            remaining[source] -= 1
            if not remaining[source]:
                dead.append(source)
    return {
        node: sorted(target for target in targets if remaining[target])
        for node, targets in graph.items()
        if remaining[node]
    }


def _shortest_way(graph: Graph, origin: str, goal: str) -> list[str]:
    came_from, queue = {origin: ""}, deque([origin])
    while queue and goal not in came_from:
        node = queue.popleft()
        for following in graph[node]:
            if following not in came_from:
                came_from[following] = node
                queue.append(following)
    if goal not in came_from:
        return []
    way = [goal]
    while way[-1] != origin:
        way.append(came_from[way[-1]])
    return way[::-1]
