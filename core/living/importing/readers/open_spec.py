"""OpenSpec's spec.md: a capability, or a change's delta to one. A requirement's name is its identity."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ....errors import GateworkError
from ..reading import Amendment, Entry, Reading, Scenario
from .gherkin import scenario_name, steps_in
from .outline import Block, Outline, exhibits, plain, prose, span
from .sections import CRITERIA

EXPECTED = "`### Requirement: its name`, then a sentence with SHALL and a `#### Scenario:`"

_REQUIREMENT = re.compile(
    r"(?:requirement|需求|要件|requisito)\s*(?P<number>[\d.]*)\s*(?:[:：]\s*|$)", re.IGNORECASE
)
_DELTA = re.compile(
    r"(ADDED|MODIFIED|REMOVED|RENAMED)(?: Requirements?\b|$)|(新增|修改|移除|重命名)需求", re.IGNORECASE
)
_IN_ENGLISH = {"新增": "ADDED", "修改": "MODIFIED", "移除": "REMOVED", "重命名": "RENAMED"}
_RENAMING = re.compile(r"\b(FROM|TO)[:：]\s*(.+?)\s*(?=(?:→|->)? ?\bTO[:：]|$)")
_TITLE = re.compile(
    r"^(?:spec(?:ification)?(?: delta)?|delta(?: spec)?(?: for)?|capability)\b:?"
    r"|\b(?:spec(?:ification)?|delta)$",
    re.I,
)


def is_open_spec(outline: Outline) -> bool:
    """Kiro numbers its requirements, so a number needs a scenario beside it."""
    headings = outline.headings
    has_scenarios = any(scenario_name(heading) is not None for heading in headings)
    named = (_REQUIREMENT.match(heading.text) for heading in headings if not heading.text.isalpha())
    is_delta = any(
        _DELTA.match(heading.text) and heading.text.lower() not in ("added", "modified", "removed")
        for heading in headings
    )
    is_kiros = any(CRITERIA.match(heading.text) for heading in headings) and not has_scenarios
    return is_delta or (
        not is_kiros and any(match and (has_scenarios or not match["number"]) for match in named)
    )


def read_open_spec(outline: Outline) -> Reading:
    reading = Reading("OpenSpec", outline.file, title=_TITLE.sub("", outline.title).strip(" :—–-"))
    reading.is_delta = any(_DELTA.match(heading.text) for heading in outline.headings)
    reading.amendments += _renamings(outline)
    operation = ""
    for block in outline.left():
        if block.kind == "heading" and (delta := _DELTA.match(block.text)):
            operation = _IN_ENGLISH.get(delta[2]) or delta[1].upper()
        elif operation == "REMOVED" and block.kind == "item" and "Requirement:" in block.text:
            outline.take(block)
            reading.amendments.append(Amendment(_name(block.text), span([block])))
        elif _opens_requirement(outline, block):
            blocks = _body(outline, block)
            outline.take(block, *blocks)
            if operation == "REMOVED":
                reading.amendments.append(
                    Amendment(_name(block.text), span([block]), why=plain(prose(blocks)))
                )
            else:
                reading.entries.append(_requirement(block, blocks))
            if operation == "ADDED":
                reading.added.add(_name(block.text))
    return reading


def _opens_requirement(outline: Outline, block: Block) -> bool:
    if block.kind != "heading" or _DELTA.match(block.text) or scenario_name(block) is not None:
        return False
    if _REQUIREMENT.match(block.text):
        return True
    # OpenSpec itself takes any third-level heading under Requirements for one.
    is_placed_so = block.depth == 3 and any(
        re.search(r"(?i)\brequirements$", heading) for heading in block.headings[-1:]
    )
    inside = outline.inside(block) if is_placed_so else []
    is_stated = any(
        re.search("SHALL|MUST", inner.text) or scenario_name(inner) is not None for inner in inside
    )
    return is_stated and not any(
        inner.kind == "heading" and _REQUIREMENT.match(inner.text) for inner in inside
    )


def _body(outline: Outline, heading: Block) -> list[Block]:
    def belongs(block: Block) -> bool:
        is_lower = block.depth > heading.depth and not _REQUIREMENT.match(block.text)
        return block.kind != "heading" or is_lower or scenario_name(block) is not None

    return outline.after(heading, belongs)


def _requirement(heading: Block, blocks: list[Block]) -> Entry:
    openers = [
        at for at, block in enumerate(blocks) if block.kind == "heading" or scenario_name(block) is not None
    ]
    statement = blocks[: min(openers, default=len(blocks))]
    scenarios, details = list[Scenario](), exhibits(statement)
    for start, end in pairwise([*openers, len(blocks)]):
        opener, *run = blocks[start:end]
        called, steps = scenario_name(opener), steps_in(run)
        if steps and (called is not None or any(step.startswith("Then") for step in steps)):
            scenarios.append(Scenario(name=opener.text if called is None else called, steps=steps))
        else:
            details += [prose(run, f"{opener.text}:"), *exhibits(run)]
    name = _name(heading.text)
    return Entry(
        label=name,
        title=name,
        text=prose(statement) or (name if scenarios else ""),
        scenarios=scenarios,
        details=details,
        lines=span([heading, *blocks]),
    )


def _renamings(outline: Outline) -> Iterator[Amendment]:
    old = None
    for block in outline.blocks:
        is_listed = any(re.match("(?i)RENAMED|重命名", heading) for heading in block.headings)
        for side, name in _RENAMING.findall(plain(block.text)) if is_listed else ():
            outline.take(block)
            if (side == "FROM") != (old is None):
                raise GateworkError(f"{outline.file}:{block.first}: expected a FROM: line, then a TO: line")
            if old is not None:
                yield Amendment(old, span([block]), new_label=_name(name))
            old = None if old is not None else _name(name)
    if old is not None:
        raise GateworkError(f"{outline.file}: “{old}” is renamed, but no TO: line follows its FROM: line")


def _name(text: str) -> str:
    text = plain(text)
    unquoted = text[1:-1] if text.startswith("`") and text.endswith("`") and "`" not in text[1] else text
    name = unquoted.lstrip("# ")
    heading = _REQUIREMENT.match(name)
    return f"{heading['number']} {name[heading.end() :]}".strip() if heading else name
