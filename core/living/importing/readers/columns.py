"""Which column of a sheet holds what."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from .....validators.text import shorten
from ....errors import GateworkError

# For each role, the headers that surely mean it, then those that may if there is none of the first.
_HEADERS = {
    "id": (
        "(?:req(?:uirement)?|story|issue|original) ?(?:id|key|no|number|ref)|id|identifier|key",
        "ref(?:erence)?|#|no|nr|number|code|req",
    ),
    "text": (
        "(?:requirement )?(?:description|text|statement)|requirements?|user story|story"
        "|beschreibung|anforderung|descripción|requisito|exigence|要件|内容|需求|描述",
        "details?|need|specification|feature",
    ),
    "title": ("(?:requirement |short )?(?:title|name)|titel|titre|título", "summary|subject"),
    "type": ("(?:requirement )?type|kind|typ|tipo", "category|class"),
    "priority": ("priority|moscow|prio|priorität|priorité|prioridad|優先度|优先级", "importance"),
    "rationale": ("rationale|reason|justification|why", "benefit"),
    "criteria": ("acceptance(?: criteri(?:a|on)| tests?)?|scenarios?|gherkin", "criteria"),
    "fit": ("fit criteri(?:on|a)", "measure|metric|target"),
    "method": ("verification(?: method)?|verified by", "method"),
    "tier": ("tier", "level"),
    "topic": ("topic|area|epic", "module|section|group|theme"),
    "status": ("status", "state"),
    "notes": ("notes?", "comments?|remarks?"),
}
ROLES = tuple(_HEADERS)
# Any other column is left out rather than asked about.
_NEEDED = ("text", "id", "title", "priority", "criteria")


class AmbiguousColumn(GateworkError):
    def __init__(self, file: str, role: str, candidates: Sequence[str]) -> None:
        self.role, self.candidates = role, list(candidates)
        self.question = f"{file}: which column holds each requirement's {role}?"
        named = ", ".join(f"“{shorten(candidate, 40)}”" for candidate in candidates)
        super().__init__(f"{self.question} It may be {named}; say so with --column {role}=NAME")


def known_roles(header: Sequence[str], chosen: Mapping[str, str]) -> int:
    return sum(bool(_candidates(role, header) or _named(chosen.get(role, ""), header)) for role in ROLES)


def positions(
    file: str, header: Sequence[str], chosen: Mapping[str, str], remembered: Mapping[str, str]
) -> dict[str, int]:
    """Each role's column. An empty `chosen` name means no column; an earlier choice settles a doubt."""
    columns = {role: _position(file, role, name, header) for role, name in chosen.items() if name}
    for role in ROLES:
        if role in chosen:
            continue
        free = [at for at, name in enumerate(header) if name and at not in columns.values()]
        candidates = [at for at in _candidates(role, header) if at in free]
        if role == "text" and not candidates:
            candidates = [at for at in _candidates("title", header) if at in free] or free
        candidates = [at for at in _named(remembered.get(role, ""), header) if at in candidates] or candidates
        if len(candidates) > 1 and role in _NEEDED:
            names = [header[at] if header.count(header[at]) == 1 else str(at + 1) for at in candidates]
            raise AmbiguousColumn(file, role, names)
        if len(candidates) == 1:
            columns[role] = candidates[0]
    if "text" not in columns:
        raise GateworkError(f"{file}: no column is left for the text; name one with --column text=NAME")
    return columns


def _position(file: str, role: str, name: str, header: Sequence[str]) -> int:
    if role not in ROLES:
        raise GateworkError(f"a column cannot hold '{role}'; the roles are {', '.join(ROLES)}")
    if named := _named(name, header):
        return named[0]
    if name.isdecimal() and 0 < int(name) <= len(header):
        return int(name) - 1
    raise GateworkError(f"{file} has no column “{name}”; it has {', '.join(filter(None, header))}")


def _named(name: str, header: Sequence[str]) -> list[int]:
    return [at for at, heading in enumerate(header) if name and heading.casefold() == name.casefold()]


def _candidates(role: str, header: Sequence[str]) -> list[int]:
    names = [*map(_bare, header)]
    tiers = (
        [at for at, name in enumerate(names) if re.fullmatch(pattern, name)] for pattern in _HEADERS[role]
    )
    return next((tier for tier in tiers if tier), list[int]())


def _bare(header: str) -> str:
    header = unicodedata.normalize("NFKC", header).replace(" #", " no")
    return " ".join(re.sub(r"\(.*\)|[\W_]", " ", header).lower().split()) or header
