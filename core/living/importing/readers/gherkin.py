"""Scenarios, from however they were typed to Gherkin. Words with no English keyword become `*` steps."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ..reading import Scenario
from .outline import Block, plain, prose

_KEYWORDS = "given|when|then|and|but"
_LITERAL = r"`[^`]*`|\"[^\"]*\"|“[^”]*”"
_MARKED = (
    rf"(?:\*\*|__)(?i:(?:and )?({_KEYWORDS}))[:：]?(?:\*\*|__)[:：]?"
    rf"|^[*_]{{0,2}}(?i:({_KEYWORDS}))[*_]?(?:[:：]|(?= |$))"
)
_IN_CAPITALS = r"(?<![A-Za-z_])(GIVEN|WHEN|THEN)(?![A-Za-z_])"
_IN_PROSE = r"(?<=[,;.] )(?i:(when|then))\b|(?<= )(When|Then)\b"
_NAMED = re.compile(
    r"(?:scenario(?: outline)?|场景|シナリオ|escenario|cenário)\s*[\d.]*\s*(?:[:：—–-]\s*|$)", re.I
)
_EARS = re.compile(
    r"(?P<opener>when|if|while|where|given)\b\s*(?P<condition>.+?)[,，、]?\s*"
    r"(?:(?<![A-Za-z_])(?-i:THEN)(?![A-Za-z_]),?|, then\b"
    r"|(?<![A-Za-z_])(?=(?-i:THE) (?:(?!(?-i:THEN?) ).)*SHALL)"
    r"|[,，、]\s*(?=the (?:(?!, the ).)*\b(?:shall|must)\b)(?!.*(?-i:THEN)))\s*(?P<response>.+)",
    re.IGNORECASE,
)


def scenario_name(block: Block) -> str | None:
    """None, if the block does not open a scenario."""
    text = plain(block.text)
    opening = _NAMED.match(text)
    if not opening or block.kind == "code" or _has_outcome(_steps(block.text)):
        return None
    return text[opening.end() :]


def steps_in(blocks: Iterable[Block]) -> list[str]:
    """Every word of the blocks, as the steps of one scenario."""
    steps: list[str] = []
    owner = None
    for block in _unfenced(blocks):
        own_steps = _steps_of(block)
        is_nested = owner is not None and (block.depth > owner.depth or steps[-1].endswith((":", "：")))
        if block.kind in ("code", "row") and not _has_outcome(own_steps):
            steps[-1:] = [_with_doc_string(steps[-1] if steps else "* this:", block.text)]
        elif is_nested and own_steps and own_steps[0].startswith("* "):
            line, newline, rest = steps[-1].partition("\n")
            steps[-1] = prose([block], line).replace("**", "") + newline + rest
        elif own_steps:
            steps, owner = steps + own_steps, block
    return _filled(steps)


def scenarios_in(blocks: Iterable[Block]) -> list[Scenario]:
    """Finds where each begins: at a name, a number, or a Given or When that follows a Then."""
    runs: list[tuple[str, list[Block]]] = []
    is_complete = True
    for block in _unfenced(blocks):
        steps, run = _steps_of(block), runs[-1][1] if runs else []
        opener = steps[0].partition(" ")[0] if steps else "*"
        is_peer = not run or (block.kind != "code" and block.depth <= run[0].depth)
        if (name := scenario_name(block)) is not None or block.is_label:
            runs.append((block.field[0] if name is None else name, []))
            is_complete = False
            continue
        is_new = (is_complete and opener in ("Given", "When")) or (
            run and is_peer and opener == "*" and (block.number or not run[0].number)
        )
        if not runs or is_new:
            runs.append(("", []))
        runs[-1][1].append(block)
        is_complete = (is_complete and not is_new and bool(run)) or _has_outcome(steps)
    scenarios = (Scenario(name=name, steps=steps_in(run)) for name, run in runs)
    return [scenario for scenario in scenarios if scenario.steps]


def is_scenario(block: Block) -> bool:
    steps = [step for part in _unfenced([block]) for step in _steps_of(part)]
    return any(step.startswith("Given") for step in steps) or (len(steps) > 1 and _has_outcome(steps))


def of_criterion(text: str) -> Scenario:
    """An EARS sentence: its condition, if it has one, and its response."""
    text = plain(text)
    ears = _EARS.fullmatch(text)
    if not ears or ears["condition"].count("`") % 2:
        keyword = "Then" if re.search(r"(?i)shall|must", text) else "*"
        return Scenario(steps=_filled([f"{keyword} {text}"]))
    keyword = "When" if ears["opener"].lower() in ("when", "if") else "Given"
    return Scenario(steps=_filled([*_steps(f"{keyword} {ears['condition']}"), f"Then {ears['response']}"]))


def _steps_of(block: Block) -> list[str]:
    if block.kind != "row":
        return [] if block.kind == "code" else _steps(block.text)
    cells = [(name, plain(cell)) for name, cell in block.cells if not cell.isdecimal()]
    steps = [f"{name.title()} {cell}" for name, cell in cells if re.fullmatch(_KEYWORDS, name.lower())]
    others = [f"* {name}: {cell}" for name, cell in cells if not re.fullmatch(_KEYWORDS, name.lower())]
    return steps + others if steps else []


def _steps(text: str) -> list[str]:
    is_marked = re.search(r"(?i)\*\*(?:given|when|then):?\*\*", text)
    is_prose = not re.search("THEN|.WHEN", text) and re.search(r"(?i)(?:^|: )given |^when ", text)
    # A literal is matched only so that no keyword inside it is.
    keywords = [_LITERAL, _MARKED]
    if not is_marked:
        keywords.append(_IN_PROSE if is_prose else _IN_CAPITALS)
    marks = [mark for mark in re.finditer("|".join(keywords), text) if mark.lastindex]
    starts = [("*", 0), *((mark[mark.lastindex or 0].title(), mark.end()) for mark in marks)]
    ends = [*(mark.start() for mark in marks), len(text)]
    parts = [
        (word, plain(text[start:end]).strip(" ,;，、"))
        for (word, start), end in zip(starts, ends, strict=True)
    ]
    return [f"{word} {words}".strip() for word, words in parts if words or word != "*"]


def _has_outcome(steps: Sequence[str]) -> bool:
    return any(step.startswith("Then") for step in steps)


def _unfenced(blocks: Iterable[Block]) -> Iterator[Block]:
    """A fence that already holds Gherkin gives a block for each line."""
    for block in blocks:
        if block.kind == "code" and re.search(r"(?is)(?:^|\n)\s*(?:given|when) .*\n\s*then ", block.text):
            for line in filter(None, map(str.strip, block.text.split("\n"))):
                yield Block("code" if line[0] in "|#@" else "item", line, block.first, block.last, 1)
        else:
            yield block


def _with_doc_string(step: str, text: str) -> str:
    opening = step.removesuffix('\n  """') if "\n" in step else f'{step}\n  """'
    lines = (f"  {line}".rstrip() for line in text.replace('"""', r"\"\"\"").split("\n"))
    return "\n".join([opening, *lines, '  """'])


def _filled(steps: Iterable[str]) -> list[str]:
    """A keyword alone does not parse, and three backticks would end the fence."""
    return [step.replace("```", "'''") for step in steps if step.partition("\n")[0].partition(" ")[2].strip()]
