"""The assets in force in a project: ours, with the project's own laid over them."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Self

from ...validators.text import slug
from ..engine import files
from ..engine.events import timestamp
from ..errors import GateworkError, disk_errors_explained
from .assets import Asset, Item, Kind, Problem
from .reading import PACKAGE, Reader
from .routing import audience, fit
from .terms import Terms

# The later wins.
OVERRIDE_ROOTS = (".pi/rstack", ".rstack")
_READING_TOOLS = ["read", "grep", "find", "ls", "bash"]
_GENERATED_AT = re.compile(r'"generated_at": ".*"')
_WRITERS = ("builder", "test-author", "delegated-builder")


@dataclass(frozen=True)
class Registry:
    """`problems` name the files that were left out."""

    project: Path
    assets: dict[str, Asset]
    problems: list[Problem]

    @classmethod
    def load(cls, project: Path) -> Self:
        reader = Reader(project.resolve(), "project")
        ours, our_problems = _packaged()
        theirs = [one for root in OVERRIDE_ROOTS for one in reader.assets_under(reader.home / root)]
        known = {one.id for one in (*ours, *theirs)}
        for asset in theirs.copy():
            if missing := [one for one in asset.front.includes if _prompt_id(one) not in known]:
                message = f"it includes '{missing[0]}', and there is no such prompt"
                reader.problems.append(Problem(path=asset.path, message=message))
                theirs.remove(asset)
        assets = _laid_over(ours, theirs)
        return cls(reader.home, dict(sorted(assets.items())), [*our_problems, *reader.problems])

    @property
    def items(self) -> list[Item]:
        return self.select()

    def select(self, kind: Kind | None = None, domain: str | None = None) -> list[Item]:
        items = (asset.item for asset in self.assets.values() if kind in (None, asset.kind))
        return [item for item in items if domain is None or domain.lower() in item.domains]

    def agent(self, name: str) -> Asset | None:
        """By its name or its ID."""
        return self.assets.get(f"agent.{slug(name, 64)}") or (
            self.assets.get(name) if name.startswith("agent.") else None
        )

    def prompts(self, names: Iterable[str]) -> list[Asset]:
        return [self.assets[one] for one in map(_prompt_id, names) if one in self.assets]

    def routed(self, role_name: str, text: str) -> list[Item]:
        """What fits this role on this task, each with its `why`: the best fit first, and the project's before ours."""
        task = Terms(text)
        fits = [(found, one) for one in self.assets.values() if (found := fit(one, role_name, task))]
        fits.sort(key=lambda pair: (-pair[0].rank, pair[1].origin != "project"))
        return [asset.item.model_copy(update={"why": found.why}) for found, asset in fits]

    def write(self) -> None:
        """RStack has no kind for prompts, so its files leave them out."""
        folder = self.project / ".rstack/registry"
        if not Path(os.path.realpath(folder)).is_relative_to(self.project):
            raise GateworkError(".rstack/registry is a link that leaves the project; remove it")
        assets = [asset for asset in self.assets.values() if asset.kind != "prompt"]
        entries = [asset.item.model_dump(exclude={"why"}) for asset in assets]
        documents = {
            "registry": entries,
            **{
                f"{kind}s": [one for one in entries if one["kind"] == kind]
                for kind in ("agent", "skill", "plugin")
            },
            "routing": {
                "format": files.FORMAT,
                "generated_at": timestamp(),
                "routes": [*map(_route, assets)],
            },
        }
        with disk_errors_explained():
            # The paths of our own assets are this machine's.
            _refresh(folder / ".gitignore", "*\n")
            for name, document in documents.items():
                _refresh(folder / f"{name}.json", json.dumps(document, indent=2) + "\n")


@cache
def _packaged() -> tuple[list[Asset], list[Problem]]:
    reader = Reader(PACKAGE, "package")
    return reader.assets_under(PACKAGE), reader.problems


def _laid_over(ours: list[Asset], theirs: Iterable[Asset]) -> dict[str, Asset]:
    """A plugin that is replaced takes its members with it."""
    assets = {asset.id: asset for asset in ours}
    for asset in theirs:
        if earlier := assets.get(asset.id):
            asset = replace(asset, front=asset.front.replacing(earlier.front), replaces=earlier.path)
            if asset.kind == "plugin":
                assets = {key: one for key, one in assets.items() if one.plugin != asset.name}
        assets[asset.id] = asset
    return assets


def _refresh(path: Path, text: str) -> None:
    """A run writes the registry often, and it seldom changes."""
    old = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    if _GENERATED_AT.sub("", old) != _GENERATED_AT.sub("", text):
        files.replace(path, text)


def _prompt_id(name: str) -> str:
    return f"prompt.{slug(name.rpartition('/')[2], 64)}"


def _route(asset: Asset) -> Mapping[str, object]:
    tools = [*_READING_TOOLS, *(("edit", "write") if asset.name in _WRITERS else ())]
    return asset.item.model_dump(include={"id", "name", "kind", "domains", "stage_affinity"}) | {
        "defaultTools": tools if asset.kind == "agent" else [],
        "roles": audience(asset),
        "keywords": asset.front.keywords,
    }
