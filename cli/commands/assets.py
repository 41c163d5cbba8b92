"""gatework list"""

from argparse import Namespace
from itertools import groupby
from typing import cast

from ...agents.registry import ROLES
from ...core import GateworkError, RegistryEntry
from ...core.access import reading
from ...core.registry import Registry
from ...core.registry.assets import Kind
from ...validators.text import shorten
from ..output import Exit, remark, report


def list_assets(arguments: Namespace) -> Exit:
    if arguments.task and not arguments.role:
        raise GateworkError("--task needs a --role to be routed to")
    if arguments.role and arguments.role not in ROLES:
        raise GateworkError(f"there is no role '{arguments.role}'; `gatework list agents` names them")
    with reading(arguments.project):
        registry = Registry.load(arguments.project)
    # Looking must not turn a folder into a project.
    if (arguments.project / ".rstack").is_dir():
        registry.write()
    items = registry.select(
        cast("Kind | None", arguments.kind and arguments.kind.removesuffix("s")), arguments.domain
    )
    if arguments.role:
        wanted = {item.id for item in items}
        items = [item for item in registry.routed(arguments.role, arguments.task) if item.id in wanted]
    problems = [problem.model_dump() for problem in registry.problems]
    document = {"items": [item.model_dump() for item in items], "problems": problems}
    report(arguments, document, _listing(items) or "Nothing fits.")
    for problem in registry.problems:
        remark(f"Left out: {problem}")
    return Exit.DONE


def _listing(items: list[RegistryEntry]) -> str:
    width = max((len(item.name) for item in items), default=0)
    kinds = groupby(sorted(items, key=lambda item: item.kind), lambda item: item.kind)
    return "\n\n".join(
        "\n".join(
            [f"{kind.title()}s", *(f"  {item.name:<{width}}  {_about(item)}".rstrip() for item in group)]
        )
        for kind, group in kinds
    )


def _about(item: RegistryEntry) -> str:
    marks = f"[in the plugin {item.plugin}]" if item.plugin else ""
    if item.origin == "project":
        marks += f"[replaced by {item.path}]" if item.replaces else f"[{item.path}]"
    return f"{item.why or shorten(item.description, 100)} {marks}".strip()
