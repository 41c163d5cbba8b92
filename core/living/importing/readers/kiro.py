"""Kiro's requirements.md and bugfix.md. Each numbered criterion is a requirement of its own."""

import re
from collections.abc import Iterator
from itertools import takewhile

from ..reading import Entry, Reading, Skipped
from .gherkin import of_criterion
from .outline import Block, Outline, plain, prose, span
from .sections import CRITERIA, OBLIGATION, entry_of, listed_requirements

EXPECTED = "`### Requirement 1` with criteria such as `1. WHEN a loan is late THEN the system SHALL say so`"

_TITLE = re.compile(
    r"\s*[:：—–-]?\s*(?:(?:bugfix )?requirements?(?: document| specification)?"
    r"|要件定義書?|要件文書|要件ドキュメント|需求文档)\s*[:：—–-]?\s*",
    re.IGNORECASE,
)
_NUMBERED = re.compile(
    r"(?:requirement|要件|要求|需求|requisito|requerimiento|exigence|anforderung|요구 ?사항|требование|yêu cầu)"
    r"\s*#?(?P<number>[A-Z]{0,4}-?\d+(?:\.\d+)*[A-Za-z]?)\s*[:：.—–-]?\s*",
    re.IGNORECASE,
)
_CODED = re.compile(r"(?:(?P<number>[A-Z]{0,5}-?\d+(?:\.\d+)*)\s*[:：.—–-]?\s+)?")
_STORY = re.compile(
    r"user story|story|objective|ユーザーストーリー|目的|用户故事|hist[oó]ria|사용자 스토리", re.IGNORECASE
)
_WANTED = re.compile(r"(?:expected|unchanged) behaviou?r", re.IGNORECASE)
_DEFECT = re.compile(r"current behaviou?r", re.IGNORECASE)


def has_numbered_requirements(outline: Outline) -> bool:
    return any(_NUMBERED.match(heading.text) for heading in outline.headings)


def is_kiro(outline: Outline) -> bool:
    is_worded_so = any(block.number and OBLIGATION.search(block.text) for block in outline.blocks)
    has_criteria = any(_is_criteria_label(block) or _WANTED.match(block.text) for block in outline.blocks)
    is_titled_so = bool(_TITLE.fullmatch(outline.title)) and "document" in outline.title.lower()
    return has_numbered_requirements(outline) or is_titled_so or (has_criteria and is_worded_so)


def read_kiro(outline: Outline) -> Reading:
    title = _TITLE.sub(" ", outline.title).strip()
    reading = Reading("Kiro", outline.file, title=title, has_stable_labels=False)
    for heading in outline.headings:
        if _DEFECT.match(heading.text) and (defects := outline.inside(heading)):
            outline.take(*defects)
            why = "it describes the defect, not what is wanted"
            reading.skipped.append(Skipped(outline.file, span(defects), f"“{heading.text}”", why))
    groups = (block for block in outline.left() if _opens_group(outline, block))
    reading.entries = [
        entry for at, heading in enumerate(groups, 1) for entry in _group(outline, heading, at)
    ]
    reading.entries += [
        entry.model_copy(update={"scenarios": [of_criterion(entry.text)]})
        if OBLIGATION.search(entry.text)
        else entry
        for entry in listed_requirements(outline)
    ]
    # Stories alone are a spec that was left half way.
    if all(entry.tier == "stakeholder" for entry in reading.entries):
        reading.entries = []
    return reading


def _opens_group(outline: Outline, block: Block) -> bool:
    if block.is_label and _NUMBERED.match(block.field[0]):
        return True
    if block.kind != "heading" or CRITERIA.match(block.text) or _STORY.fullmatch(block.text):
        return False
    own = outline.after(
        block,
        lambda later: later.kind != "heading" or CRITERIA.match(later.text) or _STORY.fullmatch(later.text),
    )
    has_parts = any(other.is_label and _NUMBERED.match(other.field[0]) for other in own)
    return bool(_WANTED.match(block.text)) or (not has_parts and any(map(_is_criteria_label, own)))


def _group(outline: Outline, heading: Block, position: int) -> Iterator[Entry]:
    def belongs(block: Block) -> bool:
        is_peer = block.kind == "heading" and (heading.kind != "heading" or block.depth <= heading.depth)
        return not _opens_group(outline, block) and (not is_peer or bool(CRITERIA.match(block.text)))

    blocks, name = outline.after(heading, belongs), heading.field[0]
    named = _NUMBERED.match(name) or _CODED.match(name)
    assert named, "the second pattern matches any text"
    number, topic = named["number"] or str(position), name[named.end() :]
    preamble = list(takewhile(lambda block: not _is_criteria_label(block), blocks))
    story = _story(outline, preamble)
    criteria = _criteria(blocks[len(preamble) :]) or _criteria(
        [block for block in blocks if not outline.is_taken(block)]
    )
    opening = set(map(id, criteria))
    for at, block in enumerate(criteria, 1):
        # Bullets under a number are its own, however they are indented.
        inside = outline.after(
            block, lambda later: later.kind != "heading" and later.depth and id(later) not in opening
        )
        label = block.number if "." in block.number else f"{number}.{block.number or at}"
        if block.text.startswith("~~"):
            continue
        entry = entry_of(outline, block, inside, label, block.text)
        yield entry.model_copy(
            update={"topic": topic, "rationale": story, "scenarios": [of_criterion(entry.text)]}
        )
    if not criteria and (story or not any(_opens_group(outline, inner) for inner in outline.inside(heading))):
        statement = [block for block in blocks if not outline.is_taken(block) and not block.is_label]
        entry = entry_of(outline, heading, statement, number, story)
        tier = "solution" if OBLIGATION.search(entry.text) else "stakeholder"
        yield entry.model_copy(update={"title": topic, "topic": topic, "tier": tier})


def _story(outline: Outline, preamble: list[Block]) -> str:
    for at, block in enumerate(preamble):
        label, value = block.field
        if _STORY.match(label) or re.match(r"As an? ", plain(block.text)):
            rest = [] if value else [*takewhile(lambda block: not block.number, preamble[at + 1 :])]
            outline.take(block, *rest)
            return plain(prose(rest, value))
    return ""


def _criteria(blocks: list[Block]) -> list[Block]:
    """The numbered items, or else the bullets. Under a later heading, they need their SHALL."""
    home = next((block.headings for block in blocks if block.kind == "item"), ())
    items = [
        block
        for block in blocks
        if block.kind == "item" and (block.depth == 1 or "." in block.number)
        if block.headings == home or OBLIGATION.search(block.text) or any(map(CRITERIA.match, block.headings))
    ]
    sentences = [
        block for block in blocks if block.kind in ("paragraph", "row") and OBLIGATION.search(block.text)
    ]
    return [item for item in items if item.number] or items or sentences


def _is_criteria_label(block: Block) -> bool:
    return block.is_label and bool(CRITERIA.match(block.field[0]))
