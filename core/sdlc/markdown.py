"""Builds and patches Markdown bodies. Anyone's words go in as words, never as structure."""

import re
from collections.abc import Iterable

from ...validators.document import section, section_span

NOTHING = "None identified."

_STRUCTURE = re.compile(r"[#>|=]|<{7}|[-+*_](?=[-+*_ ]|$)(?!\*\w)|```|~~~|\[[^\]]*\]:")
_LIST_NUMBER = re.compile(r"^(\d+)([.)](?: |$))")
_CODE_OR_ACTIVE = re.compile(r"(?<!\\)(`+)(?!`).+?(?<!`)\1(?!`)|\\*(?:<(?=[A-Za-z/!?])|(?<=!)\[)")
_PLACEHOLDER = re.compile(r"(?:- )?None identified\.?")


def inline(text: str) -> str:
    """Outside code spans, HTML and images would hide words or fetch from the network."""
    return _CODE_OR_ACTIVE.sub(_escaped, text)


def _escaped(match: re.Match[str]) -> str:
    is_code_span, backslashes, opener = match[1], match[0][:-1], match[0][-1]
    return match[0] if is_code_span else f"{backslashes * 2}\\{opener}"


def paragraph(text: str) -> str:
    text = _LIST_NUMBER.sub(r"\1\\\2", inline(text))
    return f"\\{text}" if _STRUCTURE.match(text) else text


def bullets(texts: Iterable[str], indent: str = "") -> str:
    return "\n".join(f"{indent}- {paragraph(text)}" for text in texts)


def under(heading: str, *blocks: str) -> str:
    return "\n\n".join([f"## {heading}", *filter(None, blocks)])


def lines_of(text: str, heading: str) -> list[str]:
    content = section(text, f"## {heading}")
    return [] if not content or _PLACEHOLDER.fullmatch(content) else content.split("\n")


def with_section(text: str, heading: str, content: str) -> str:
    """Replaces what stands under an H2, or adds the H2 at the end."""
    content = content or NOTHING
    span = section_span(text, f"## {heading}")
    if span is None:
        return f"{text.rstrip()}\n\n## {heading}\n\n{content}\n"
    if text[span[0] : span[1]].strip() == content:
        return text
    rest = text[span[1] :]
    return f"{text[: span[0]].rstrip()}\n\n{content}\n" + (f"\n{rest}" if rest else "")


def without_section(text: str, heading: str) -> str:
    if (span := section_span(text, f"## {heading}")) is None:
        return text
    return (text[: text.rindex("## ", 0, span[0])] + text[span[1] :]).rstrip() + "\n"


def with_lines(text: str, heading: str, lines: Iterable[str]) -> str:
    """Adds the lines that a section lacks, after those that it has."""
    present = lines_of(text, heading)
    missing = [line for line in dict.fromkeys(lines) if line not in present]
    return with_section(text, heading, "\n".join([*present, *missing])) if missing else text


def carry_over(generated: str, edited: str, regenerated: str) -> str:
    """Makes, in a text generated anew, the changes that a person made to its earlier form."""
    from difflib import SequenceMatcher

    if generated == regenerated:
        return edited
    old, theirs, new = generated.split("\n"), edited.split("\n"), regenerated.split("\n")
    # A slot for each new line, after one for what goes before them all.
    slots: list[list[str]] = [[], *([line] for line in new)]
    slot_of: dict[int, int] = {}
    for block in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
        slot_of |= {block.a + offset: block.b + offset + 1 for offset in range(block.size)}
    for action, start, end, first, last in SequenceMatcher(None, old, theirs, autojunk=False).get_opcodes():
        if action == "equal":
            continue
        for replaced in slot_of.keys() & range(start, end):
            slots[slot_of[replaced]].pop(0)
        anchor = next((slot_of[line] for line in reversed(range(end)) if line in slot_of), 0)
        slots[anchor] += theirs[first:last]
    return "\n".join(line for slot in slots for line in slot)
