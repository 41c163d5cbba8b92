"""What the sections around the requirements hold. Every block ends up in a note, or is listed as skipped."""

import re
from collections.abc import Iterator
from itertools import groupby

from .....validators.text import count, shorten
from ..reading import Entry, Note, NoteKind, Prefix, Reading, Skipped
from .outline import Block, Outline, exhibits, plain, prose, span
from .placeholders import is_placeholder

OBLIGATION = re.compile(r"(?<![A-Za-z])(?:SHALL|MUST|shall)(?![A-Za-z])")
CRITERIA = re.compile(
    r"[\d. ]*(?:acceptance (?:criteri|scenario|test)|scenarios$|受け?入れ?|[验驗]收|接受"
    r"|(?:수용|인수|승인) ?(?:기준|조건)|crit[eéè]r\w+ d|(?:escenarios|cenários) de|akzeptanz|критерии при)",
    re.IGNORECASE,
)
_NAMES: dict[NoteKind | Prefix | None, str] = {
    None: "checklist|traceab|coverage matrix|execution (?:flow|status)|guidelines|change ?log|revision",
    "Terms": "glossar|glosario|key entities|terminology|definitions|用語|术语|용어",
    "Out of Scope": "out.of.scope|non.?goals?|not in scope|スコープ外|対象外|fuera de alcance",
    "Assumptions": "assumptions?|前提|假设|supuestos|premissas",
    "Dependencies": "dependencies|依存|依赖",
    "Open Questions": "(?:open|unresolved) (?:questions?|issues)",
    "Edge Cases": "edge cases?|エッジケース|边界情况",
    "Clarifications": "clarifications",
    "NFR": "non.?functional|success (?:criteria|metrics)|measurable outcomes|非機能|非功能",
    "CON": "constraints|制約|约束",
    "BR": "business rules",
    "FR": "functional requirements|機能要件|功能需求",
    "Background": "introdu|purpose|overview|summary|background|context|why$|はじめに|概要|[简簡]介|概述|引言|소개",
}
# The name must be what the heading is about, so "Session Context" is no background.
_PATTERNS: dict[NoteKind | Prefix | None, re.Pattern[str]] = {
    part: re.compile(rf"(?:{names})" if part is None else rf"^[\d. ]*(?:key |technical )?(?:{names})", re.I)
    for part, names in _NAMES.items()
}
_DEFINITION = re.compile(r"\*\*([^*]+?)[:：]?\*\*\s*(?:[:：—–-]\s*)?(.+)|([^:：]{1,40})[:：]\s*(.+)")
_QUESTION = re.compile(r"\[NEEDS CLARIFICATION[:：]?\s*((?:[^\[\]]|\[[^\[\]]*\])*)\]")


def part_of(block: Block) -> NoteKind | Prefix | None:
    """The nearest heading that says anything decides."""
    for heading in reversed(block.headings):
        for part, pattern in _PATTERNS.items():
            if pattern.search(heading):
                return part
    return None


def is_aside(block: Block) -> bool:
    """A requirement's ID or wording in such a section only mentions it."""
    is_listing = any(_PATTERNS[None].search(name) for name in block.headings[-1:])
    return is_listing or part_of(block) in ("Terms", "Out of Scope", "Open Questions", "Clarifications")


def entry_of(outline: Outline, block: Block, inside: list[Block], label: str, text: str) -> Entry:
    outline.take(block, *inside)
    part = part_of(block)
    return Entry(
        label=label,
        text=prose(inside, text),
        prefix=part if part in ("NFR", "CON", "BR") else "FR",
        details=exhibits(inside),
        lines=span([block, *inside]),
    )


def listed_requirements(outline: Outline) -> Iterator[Entry]:
    """Items with no ID that are requirements by their heading, or by their number and their SHALL."""
    for block in outline.left():
        is_stated = block.number and OBLIGATION.search(block.text) and not is_aside(block)
        is_listed = part_of(block) in ("FR", "NFR", "CON", "BR")
        if block.kind == "item" and block.text[:2] not in ("", "~~") and (is_stated or is_listed):
            heading = block.headings[-1] if block.headings else ""
            label = f"{heading} {block.number}".strip() if block.number else ""
            entry = entry_of(outline, block, outline.inside(block), label, block.text)
            yield entry.model_copy(update={"topic": heading})


def questions_in(entry: Entry) -> list[str]:
    words = " ".join([entry.text, *entry.details, *entry.steps])
    return [question or entry.text for question in _QUESTION.findall(words)]


def account_for_the_rest(outline: Outline, reading: Reading) -> None:
    for block in outline.left():
        kind = part_of(block)
        if block.kind in ("heading", "code") or kind in (None, "FR", "NFR", "CON", "BR"):
            continue
        inside = [
            inner for inner in outline.inside(block) if inner.kind != "code" and not outline.is_taken(inner)
        ]
        inside = [] if kind == "Terms" and block.kind == "paragraph" else inside
        text = " ".join([prose(inside, block.text), *exhibits(inside)]).strip()
        if text and not is_placeholder(text) and not text.startswith(("TBD", "What happens when [")):
            outline.take(block, *inside)
            reading.notes.append(_term(block, text) if kind == "Terms" else Note(kind=kind, text=text))
    asked = [question for entry in reading.entries for question in questions_in(entry)]
    asked += [
        question
        for note in reading.notes
        if note.kind != "Open Questions"
        for question in _QUESTION.findall(note.text)
    ]
    reading.notes += [Note(kind="Open Questions", text=question) for question in asked if question]
    reading.skipped += _skipped(outline)


def _term(block: Block, text: str) -> Note:
    if len(block.cells) > 1:
        term, *meanings = (cell for _, cell in block.cells)
        return Note(kind="Terms", term=plain(term), text="; ".join(meanings))
    if block.kind == "item" and (definition := _DEFINITION.fullmatch(text)):
        return Note(
            kind="Terms", term=plain(definition[1] or definition[3]), text=definition[2] or definition[4]
        )
    return Note(kind="Background", text=text)


def _skipped(outline: Outline) -> Iterator[Skipped]:
    def section_and_wording(block: Block) -> tuple[tuple[str, ...], bool]:
        return block.headings[:1], bool(OBLIGATION.search(block.text))

    left = (block for block in outline.left() if block.text and not block.is_label)
    for (headings, obliges), run in groupby(left, section_and_wording):
        blocks = list(run)
        opening = shorten(" ".join(plain(blocks[0].text).split()), 70)
        more = f" and {count(len(blocks) - 1, 'more passage')}" if len(blocks) > 1 else ""
        where = f"under “{shorten(headings[0], 50)}”" if headings else "at the top"
        why = (
            f"it reads like a requirement, but is not listed as one {where}"
            if obliges
            else f"no field holds this text {where}"
        )
        yield Skipped(outline.file, span(blocks), f"“{opening}”{more}", why)
