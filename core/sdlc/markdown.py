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
    return _CODE_OR_ACTIVE.sub(
        lambda found: found[0] if found[1] else found[0][:-1] * 2 + "\\" + found[0][-1], text
    )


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


def with_lines(text: str, heading: str, lines: Iterable[str]) -> str:
    """Adds the lines that a section lacks, after those that it has."""
    present = lines_of(text, heading)
    missing = [line for line in dict.fromkeys(lines) if line not in present]
    return with_section(text, heading, "\n".join([*present, *missing])) if missing else text


def carry_over(generated: str, edited: str, regenerated: str) -> str:
    """Makes, in a text generated anew, the changes that a person made to its earlier form."""
    import difflib

    if generated == regenerated:
        return edited
    old, ours, new = generated.split("\n"), edited.split("\n"), regenerated.split("\n")
    position: dict[int, int] = {}
    for block in difflib.SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
        position |= {block.a + offset: block.b + offset for offset in range(block.size)}
    merged = [[], *([line] for line in new)]
    for action, start, end, first, last in difflib.SequenceMatcher(
        None, old, ours, autojunk=False
    ).get_opcodes():
        if action != "equal":
            anchor = next((position[line] for line in range(end - 1, -1, -1) if line in position), -1)
            for line in range(start, end):
                if line in position:
                    merged[position[line] + 1].pop(0)
            merged[anchor + 1] += ours[first:last]
    return "\n".join(line for lines in merged for line in lines)
