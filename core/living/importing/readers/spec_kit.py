"""Spec Kit's spec.md. Its scenarios belong to stories, not to FRs, so each story is a requirement too."""

import re
from collections import defaultdict
from collections.abc import Iterator

from .....validators.schemas import Priority
from ..reading import Entry, Note, Prefix, Reading, Skipped
from .gherkin import is_scenario, scenario_name, scenarios_in
from .outline import Block, Outline, exhibits, plain, prose, span
from .placeholders import is_placeholder
from .sections import CRITERIA, OBLIGATION, entry_of, is_aside, listed_requirements, part_of

EXPECTED = "requirements such as `- **FR-001**: System MUST keep a log`, in your own words"

_TITLE = re.compile(
    r"(?:feature spec(?:ification)?|機能仕様書?|功能规[格范]\w*)\s*(?:[:：—–-]\s*|$)", re.IGNORECASE
)
_ID = (
    r"(?P<id>(?P<family>[A-Z]{1,6})(?:-[A-Z][A-Z0-9]*)*-[A-Z]?\d+[A-Za-z]?(?:[.-](?:\d+[a-z]?|[A-Za-z]\b))*"
    r"|N?FR\d+(?:\.\d+)*)"
)
_BARE_ID = _ID.replace("P<", "P<bare_")
_REQUIREMENTS = re.compile(
    r"(?i)requirements(?! (?:trace|cover|check|map))\b|success criteria|requisitos|要件|需求"
)
_LABELLED = re.compile(
    rf"(?:\*\*{_ID}(?P<gloss>[^*]*?)[:：.]?\*\*|[`\[]?{_BARE_ID}[`\]]?(?= ?[:：—–(\[.]| - | [A-Z]|$))"
    r"\s*(?:(?P<remark>[*_]?[(\[][^()\[\]]*[)\]][*_]?)\s*(?=[:：—–]))?(?:[:：—–.]|- )?\s*(?P<text>.*)"
)
_FAMILIES: dict[str, Prefix] = {
    "FR": "FR",
    "RF": "FR",
    "NFR": "NFR",
    "RNF": "NFR",
    "SC": "NFR",
    "CON": "CON",
    "BR": "BR",
}
_STORY = re.compile(
    r"(?:(?:primary |secondary )?(?:user )?story|US|ユーザーストーリー|用户故事|hist[oó]ria de usu[aá]rio)"
    r"(?:[ -]*(?P<number>\d+[a-z]?(?:\.\d+)?)\s*[:：.—–-]?|\s*(?:[:：—–-]|$))\s*",
    re.IGNORECASE,
)
_RANK = re.compile(r"\s*[(（](?:[^()（）]*[:：]\s*)?P(\d)\b[^()（）]*[)）].*")
_STEP = re.compile(r"\W*(?:when|then|and|but)\b", re.IGNORECASE)
_WITHDRAWN = re.compile(r"~~|[*_(\[]*(?:reserved|removed|deleted|withdrawn)[*_)\].]*$", re.IGNORECASE)
_PRIORITIES: dict[str, Priority] = {"0": "must", "1": "must", "2": "should"}


def is_spec_kit(outline: Outline) -> bool:
    return bool(_TITLE.match(outline.title)) or any(
        re.match(r"\*\*(?:FR|RF)-\d{3}|\*\*Feature Branch", block.text) for block in outline.blocks
    )


def read_spec_kit(outline: Outline) -> Reading:
    title = _TITLE.sub("", outline.title)
    reading = Reading("Spec Kit", outline.file, title="" if is_placeholder(title) else title)
    for block in outline.blocks:
        if block.headings:
            continue
        label, value = block.field
        if label.lower() == "feature branch":
            reading.name = value.partition(" ")[0].strip("`")
            outline.take(block)
        elif label.lower() == "input":
            reading.notes.append(Note(kind="Background", text=value))
            outline.take(block)
    reading.is_named = bool(re.match(r"\d+-\w", reading.name))
    reading.name = reading.name if reading.is_named else ""
    numbered = list(_numbered(outline, reading.skipped))
    stories = [_story(outline, block) for block in outline.left() if _opens_story(outline, block)]
    # Stories alone are a spec that was left half way.
    if requirements := [*numbered, *listed_requirements(outline)]:
        reading.entries = [*requirements, *stories]
    return reading


def _numbered(outline: Outline, skipped: list[Skipped]) -> Iterator[Entry]:
    seen, topic = set[str](), ""
    for block in outline.left():
        if not (labelled := _labelled(block)):
            if block.is_label:
                topic = block.field[0] if part_of(block) else ""
            continue
        label = labelled["id"] or labelled["bare_id"]
        # A table that lists an ID again only refers to it.
        if block.kind == "row" and label in seen:
            continue
        seen.add(label)
        entry = _requirement(outline, block, labelled, topic)
        if _WITHDRAWN.match(labelled["text"]) and not OBLIGATION.search(entry.text.rpartition("~~")[2]):
            skipped.append(Skipped(outline.file, entry.lines, label, "the source has withdrawn it"))
        else:
            yield entry


def _labelled(block: Block) -> re.Match[str] | None:
    text = f"{plain(block.cells[0][1])}: " if block.cells else block.text
    labelled = _LABELLED.fullmatch(text) if block.kind != "code" else None
    if not labelled or _STORY.match(plain(text)):
        return None
    is_usual, part = (labelled["family"] or labelled["bare_family"] or "FR") in _FAMILIES, part_of(block)
    is_among_them = any(map(_REQUIREMENTS.search, block.headings))
    # Under Requirements, a heading such as "Checklists" or "Dependencies" is a topic.
    if is_usual and is_among_them and block.kind != "row" and part != "Out of Scope":
        return labelled
    is_placed_so = part in _FAMILIES.values() or (not part and is_among_them)
    is_marked_so = is_usual and not part and (labelled["id"] or block.kind == "heading")
    is_requirement = is_placed_so or is_marked_so or OBLIGATION.search(block.text)
    return labelled if is_requirement and not is_aside(block) else None


def _requirement(outline: Outline, block: Block, labelled: re.Match[str], topic: str) -> Entry:
    members = set(map(id, outline.inside(block)))
    inside = outline.after(block, lambda later: id(later) in members and not _labelled(later))
    if block.kind == "paragraph" and not labelled["text"] and not inside:
        inside = outline.after(block, lambda later: later.kind != "heading" and not _labelled(later))
    stated, scenarios = _without_scenarios(inside)
    title, text, details = (labelled["gloss"] or "").strip(" :：—–-()"), labelled["text"], list[str]()
    if block.kind == "heading":
        title, text = text, ""
    elif block.cells[1:]:
        column, text = max(block.cells[1:], key=lambda cell: len(cell[1]))
        details = [f"{name}: {cell}" for name, cell in block.cells[1:] if name != column]
    entry = entry_of(outline, block, stated, labelled["id"] or labelled["bare_id"], text)
    outline.take(*scenarios)
    family = labelled["family"] or labelled["bare_family"] or entry.label.rstrip("0123456789")
    # A word in brackets after the ID, such as "(new)", is a remark and no title.
    remarks = [labelled["remark"], title if entry.text and " " not in title else ""]
    return entry.model_copy(
        update={
            "text": entry.text or title,
            "title": "" if title in remarks else title,
            "prefix": _FAMILIES.get(family, entry.prefix),
            "tier": "business" if family == "SC" else "solution",
            "topic": topic,
            "scenarios": scenarios_in(part for part in scenarios if not _is_criteria_label(part)),
            "details": [*filter(None, remarks), *details, *entry.details],
        }
    )


def _without_scenarios(blocks: list[Block]) -> tuple[list[Block], list[Block]]:
    """A label or a name claims all that follows it. A bare scenario claims only its own steps."""
    start = next((at for at, block in enumerate(blocks) if _opens_scenarios(block)), len(blocks))
    stated, scenarios = blocks[:start], list[Block]()
    for block in blocks[start:]:
        is_step = is_scenario(block) or _STEP.match(block.text) or block.depth > blocks[start].depth
        if is_step or not is_scenario(blocks[start]):
            scenarios.append(block)
        else:
            stated.append(block)
    return stated, scenarios


def _opens_story(outline: Outline, block: Block) -> bool:
    if block.kind != "heading" or block.depth == 1 or part_of(block) not in (None, "FR"):
        return False
    own = outline.after(block, lambda later: later.kind != "heading")
    if _STORY.match(block.text) or _RANK.search(block.text):
        return bool(own) or not any(_STORY.match(inner.text) for inner in outline.inside(block))
    has_scenarios = any(is_scenario(inner) for inner in own if not outline.is_taken(inner))
    return has_scenarios and not is_aside(block) and "edge" not in block.text.lower()


def _story(outline: Outline, heading: Block) -> Entry:
    def belongs(block: Block) -> bool:
        if block.kind != "heading":
            return part_of(block) == part_of(heading)
        return bool(CRITERIA.match(block.text)) or (
            block.depth > heading.depth and not _STORY.match(block.text)
        )

    blocks = [block for block in outline.after(heading, belongs) if not outline.is_taken(block)]
    outline.take(heading, *blocks)
    fields = defaultdict[str, list[Block]](list)
    current = "text"
    for block in blocks:
        current = _field_from(block, current)
        fields[current].append(block)
    named, rank = _STORY.match(heading.text), _RANK.search(heading.text)
    title = _RANK.sub("", heading.text[named.end() :] if named else heading.text)
    narrative = [
        block for name in ("text", "rationale", "fit_criterion", "details") for block in fields[name]
    ]
    return Entry(
        label=f"US{named['number']}" if named and named["number"] else _RANK.sub("", heading.text),
        text=prose(fields["text"]) or title,
        tier="stakeholder",
        title=title,
        topic=title,
        rationale=_after_label(fields["rationale"]),
        fit_criterion=_after_label(fields["fit_criterion"]),
        priority=_PRIORITIES.get(rank[1], "could") if rank else None,
        scenarios=scenarios_in(block for block in fields["scenarios"] if not _is_criteria_label(block)),
        details=[*exhibits(narrative), *filter(None, [prose(fields["details"])])],
        lines=span([heading, *blocks]),
    )


def _after_label(blocks: list[Block]) -> str:
    return prose(blocks[1:], blocks[0].field[1]) if blocks else ""


def _field_from(block: Block, current: str) -> str:
    """The part of a story that this block begins, or goes on with."""
    label = block.field[0].lower() if block.kind != "item" or current != "scenarios" else ""
    if re.match("why|rationale|この優先度|为什么|por ?qu", label):
        return "rationale"
    if re.match("independent test|独立|prueba indep|teste indep", label):
        return "fit_criterion"
    if _opens_scenarios(block):
        return "scenarios"
    is_remark = block.kind == "paragraph" and not block.depth and not _STEP.match(block.text)
    return "details" if current == "scenarios" and is_remark and not block.is_label else current


def _opens_scenarios(block: Block) -> bool:
    is_stated = is_scenario(block) and (block.kind != "paragraph" or re.match(r"(?i)\W*given", block.text))
    return bool(_is_criteria_label(block) or is_stated or scenario_name(block) is not None)


def _is_criteria_label(block: Block) -> bool:
    return not block.field[1] and bool(CRITERIA.match(block.field[0]))
