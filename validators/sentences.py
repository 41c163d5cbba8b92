"""Where sentences end. None ends inside code or quotation marks."""

import re
from collections.abc import Iterator

_SENTENCE_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\b[A-Z])(?<!\b[DM]r)(?<!\bMrs)[.!?][)\"”'*]*\s+(?=[^\sa-z])|[。！？]\s*(?![」）)])"
)
_CODE_SPAN = re.compile(r"`[^`]*`|\"[^\"]*\"|“[^”]*”")


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    unquoted = _CODE_SPAN.sub(lambda span: "X" * len(span[0]), text)
    ends = [found.end() for found in _SENTENCE_END.finditer(unquoted)]
    return zip([0, *ends], [*ends, len(text)], strict=True)


def sentences_of(text: str) -> list[str]:
    return [sentence for start, end in sentence_spans(text) if (sentence := text[start:end].strip())]


def first_sentence(text: str) -> str:
    _, end = next(sentence_spans(text))
    return text[:end].strip()
