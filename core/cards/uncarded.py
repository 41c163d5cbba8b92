"""What the spec asks for, as it now reads, and no card covers."""

from collections.abc import Mapping
from typing import NamedTuple

from ...validators.specset import SpecSet
from .card import Card
from .criteria import artifact_of, unproved
from .records import reasons_left_out


class Uncarded(NamedTuple):
    """`left_out` has a plan's reason for each criterion. `unplanned` are the requirements of all the others."""

    left_out: dict[str, str]
    unplanned: list[str]


def without_a_card(spec: SpecSet, cards: Mapping[str, Card]) -> Uncarded:
    reasons, criteria = reasons_left_out(spec), unproved(spec, cards.values())
    return Uncarded(
        left_out={criterion: reasons[criterion] for criterion in criteria if criterion in reasons},
        unplanned=list(dict.fromkeys(artifact_of(one) for one in criteria if one not in reasons)),
    )
