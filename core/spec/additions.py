"""What a person types at an interview's summary: a new name, a line said anew, or simply more."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...agents.contracts.common import Area
from ...validators.sentences import sentences_of
from ...validators.text import shorten

PRODUCT_LINE = "Product"

_RENAMING = re.compile(
    r"(?:(?:the )?(?:(?:product name|product|name) ?[:=]|product name (?:is|should be))"
    # "Name is required" and "The product should be fast" are requirements, so here the name must look like one.
    r"|(?:the )?(?:product|name) (?:is|should be)(?: called| named|(?= (?-i:[A-Z\"“'])))"
    r"|(?:let['’]?s |please )?(?:call|name|rename) (?:it|the product)(?: to)?|it(?:['’]s| is) (?:called|named))"
    r" (?!wrong|not |right|fine|an? |the |for )[\"“']?(?P<name>\S+?(?: \S+?){0,5}?)[\"”']?[.!]?",
    re.IGNORECASE,
)
_DENIAL = re.compile(r"\b(?:wrong|incorrect|not right|should be|should say)\b", re.IGNORECASE)
_NOT_ANEW = re.compile(
    r"\b(?:also|too|as well|missing|add|plus)\b|^(?:right|fine|correct|ok)\b", re.IGNORECASE
)


class Amended(NamedTuple):
    """`words` are the additions without the sentences that only name the product."""

    product: str
    areas: list[Area]
    words: list[str]


def amended(product: str, areas: Sequence[Area], additions: Sequence[str]) -> Amended:
    kept: list[str] = []
    for addition in additions:
        for sentence in sentences_of(addition):
            if renaming := _RENAMING.fullmatch(sentence):
                product, addition = shorten(renaming["name"], 80), addition.replace(sentence, "").strip()
        kept += filter(None, [addition])
    return Amended(product, [_latest(area, kept) for area in areas], kept)


def area_title(area: str) -> str:
    return area.replace("_", " ").capitalize().replace("Ci ", "CI ").replace("Non f", "Non-f")


def _latest(area: Area, additions: Sequence[str]) -> Area:
    said = [line for addition in additions if (line := _in_place_of(area_title(area.area), addition))]
    return area.model_copy(update={"known": said[-1]}) if said else area


def _in_place_of(name: str, addition: str) -> str:
    """What an addition gives for the line of that name, if it says the line anew or calls it wrong."""
    if name.lower() in addition.lower() and _DENIAL.search(addition):
        return addition
    opening = re.compile(
        rf"(?:(?:the|my|our) )?{re.escape(name)}(?: ?[:=]| is| are) (.+)", re.IGNORECASE | re.DOTALL
    )
    label, _, rest = addition.partition(": ")
    is_all_one_line = label.lower() == name.lower() and ": " not in rest
    parts = [addition] if is_all_one_line else sentences_of(addition)
    lines = (anew[1] for part in parts if (anew := opening.fullmatch(part)))
    return next((line for line in lines if not _NOT_ANEW.search(line)), "")
