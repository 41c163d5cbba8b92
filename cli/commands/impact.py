"""gatework impact"""

from argparse import Namespace
from collections.abc import Iterator

from ...core.living.chain import Node, NodeKind, Step
from ...core.living.chain_builder import chain_in
from ...validators.text import count, one_line
from ..output import Exit, remark, say, say_json
from . import no_garbage_collection

_GROUPS: dict[NodeKind, str] = {
    "source": "Sources",
    "requirement": "Requirements",
    "design": "Design",
    "strategy": "Test strategies",
    "card": "Cards",
    "test": "Tests",
    "file": "Files",
}


def impact(arguments: Namespace) -> Exit:
    with no_garbage_collection():
        chain = chain_in(arguments.project.resolve())
        start = chain.find(arguments.id)
        steps = chain.upstream(start.id) if arguments.up else chain.downstream(start.id)
        if arguments.json:
            say_json(start._asdict() | {"items": list(map(_as_json, steps)), "unreadable": chain.unreadable})
        else:
            say("\n".join(_listing(start, steps, arguments.up)))
    if chain.unreadable:
        remark(
            f"{count(len(chain.unreadable), 'file')} cannot be read, so this may not be all; run `gatework check`."
        )
    return Exit.DONE


def _as_json(step: Step) -> dict[str, object]:
    how = {"via": step.via, "relation": step.link.relation, "suspect": step.link.is_suspect}
    return {**step.node._asdict(), **how, "depth": step.depth}


def _listing(start: Node, steps: list[Step], is_up: bool) -> Iterator[str]:
    yield from _lines(start, "", "")
    for kind, heading in _GROUPS.items():
        if group := [step for step in steps if step.node.kind == kind]:
            yield f"\n{heading}"
        for step in group:
            yield from _lines(step.node, "  ", f"through {step.via}" if step.depth > 1 else "")
    doubted = sum(bool(step.node.doubts) for step in steps)
    total = f"{count(len(steps), 'item')}, {doubted or 'none'} in doubt" if steps else "nothing"
    yield f"\n{'It rests on' if is_up else 'Resting on it'}: {total}."
    if not steps and not is_up and start.kind in ("test", "file"):
        yield "`--up` shows what it rests on."


def _lines(node: Node, indent: str, way: str) -> Iterator[str]:
    name = f"“{node.title}”" if node.kind == "source" else f"{node.id}  {node.title}".rstrip()
    is_noted = node.kind == "source" or node.status in ("obsolete", "planned")
    notes = one_line(", ".join(filter(None, (node.status if is_noted else "", way))))
    yield indent + name.replace("\n", " ") + (notes and f"  ({notes})")
    yield from (f"{indent}  ! {one_line(doubt)}" for doubt in node.doubts)
