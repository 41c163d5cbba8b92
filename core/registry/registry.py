"""The assets in force in a project: ours, with the project's own laid over them."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Self

import msgspec

from ..engine import files
from ..engine.events import timestamp
from ..errors import GateworkError, disk_errors_explained
from .assets import Asset, Kind, Problem, RegistryEntry, asset_id
from .reading import PACKAGE, Reader
from .routing import Fit, audience, fit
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
    def items(self) -> list[RegistryEntry]:
        return self.select()

    def select(self, kind: Kind | None = None, domain: str | None = None) -> list[RegistryEntry]:
        items = (asset.item for asset in self.assets.values() if kind in (None, asset.kind))
        return [item for item in items if domain is None or domain.lower() in item.domains]

    def agent(self, name: str) -> Asset | None:
        """By its name or its ID."""
        by_id = self.assets.get(name) if name.startswith("agent.") else None
        return self.assets.get(asset_id("agent", name)) or by_id

    def prompts(self, names: Iterable[str]) -> list[Asset]:
        return [self.assets[one] for one in map(_prompt_id, names) if one in self.assets]

    def routed(self, role_name: str, text: str) -> list[RegistryEntry]:
        """What fits this role on this task, each with its `why`: the best fit first, and the project's before ours."""
        task = Terms(text)
        fitting: list[tuple[Fit, Asset]] = []
        for asset in sorted(self.assets.values(), key=lambda asset: asset.origin != "project"):
            if reason := fit(asset, role_name, task):
                fitting.append((reason, asset))
        fitting.sort(key=lambda pair: pair[0].rank)
        return [asset.item.model_copy(update={"why": reason.why}) for reason, asset in fitting]

    def write(self) -> None:
        """RStack has no kind for prompts, so its files leave them out."""
        folder = self.project / ".rstack/registry"
        if not Path(os.path.realpath(folder)).is_relative_to(self.project):
            raise GateworkError(".rstack/registry is a link that leaves the project; remove it")
        assets = [asset for asset in self.assets.values() if asset.kind != "prompt"]
        entries = [asset.item.model_dump(exclude={"why"}) for asset in assets]
        documents: dict[str, object] = {
            "registry": entries,
            "routing": {
                "format": files.FORMAT,
                "generated_at": timestamp(),
                "routes": [*map(_route, assets)],
            },
        }
        for kind in ("agent", "skill", "plugin"):
            documents[f"{kind}s"] = [entry for entry in entries if entry["kind"] == kind]
        with disk_errors_explained():
            # The paths of our own assets are this machine's.
            _refresh(folder / ".gitignore", "*\n")
            for name, document in documents.items():
                # json's own indenting is ten times slower, and every run ends here.
                _refresh(folder / f"{name}.json", msgspec.json.format(json.dumps(document)) + "\n")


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
    return asset_id("prompt", name.rpartition("/")[2])


def _route(asset: Asset) -> Mapping[str, object]:
    tools = [*_READING_TOOLS, *(("edit", "write") if asset.name in _WRITERS else ())]
    return asset.item.model_dump(include={"id", "name", "kind", "domains", "stage_affinity"}) | {
        "defaultTools": tools if asset.kind == "agent" else [],
        "roles": audience(asset),
        "keywords": asset.front.keywords,
    }
