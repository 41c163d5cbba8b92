"""Whether an asset is for a role on a task, and why."""

from enum import IntEnum, auto
from typing import NamedTuple

from ...agents.registry import ROLES
from .assets import Asset
from .domains import CARD_WORK, domain
from .terms import Terms

# One word of a description may be shared by chance.
_ENOUGH_OF_A_DESCRIPTION = 3


class Rank(IntEnum):
    """What an author said outright comes before what is inferred."""

    ALWAYS = auto()
    KEYWORD = auto()
    NAME = auto()
    DOMAIN = auto()
    DESCRIPTION = auto()


class Fit(NamedTuple):
    rank: Rank
    why: str


def fit(asset: Asset, role_name: str, task: Terms) -> Fit | None:
    front = asset.front
    names = {role_name, ROLES[role_name].post if role_name in ROLES else role_name}
    if names.isdisjoint(audience(asset)):
        return None
    if front.always or (front.roles and not (front.keywords or front.domains)):
        return Fit(Rank.ALWAYS, f"it is always given to {role_name}")
    if front.keywords:
        return _mentioned(Rank.KEYWORD, task.mentions(front.keywords))
    if front.domains:
        return _by_domain(asset, task)
    by_name = _mentioned(Rank.NAME, task.mentions([front.name]))
    return by_name or _by_domain(asset, task) or _by_description(asset, task)


def audience(asset: Asset) -> list[str]:
    """The roles that may be given it. A role is played and a prompt included, so neither is advice to others."""
    if asset.kind == "plugin" or (asset.kind == "agent" and asset.name in ROLES):
        return []
    if asset.front.roles or asset.kind == "prompt":
        return asset.front.roles
    return list(dict.fromkeys(role for one in asset.domains for role in domain(one).roles) or CARD_WORK)


def _mentioned(rank: Rank, words: list[str], because: str = "") -> Fit | None:
    listed = ", ".join(f"“{word}”" for word in words[:3])
    return Fit(rank, f"{because}the task mentions {listed}") if words else None


def _by_domain(asset: Asset, task: Terms) -> Fit | None:
    for name in asset.domains:
        if signs := domain(name).signs_in(task):
            return _mentioned(Rank.DOMAIN, signs, f"its domain is {name}, and ")
    return None


def _by_description(asset: Asset, task: Terms) -> Fit | None:
    shared = Terms(f"{asset.front.name} {asset.front.description}").shared_with(task)
    return _mentioned(Rank.DESCRIPTION, shared) if len(shared) >= _ENOUGH_OF_A_DESCRIPTION else None
