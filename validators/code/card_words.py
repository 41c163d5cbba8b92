"""What the card says. A value that it states is a fact, and no sign that the tests were copied."""

import re

from .values import Value, gist

_EXAMPLE = re.compile(r"(?:\be\.g\.|\bfor (?:example|instance)\b).*?(?:\.\s|$)", re.IGNORECASE | re.MULTILINE)


class CardWords:
    def __init__(self, text: str) -> None:
        # An example illustrates a rule; it does not ask for a special case.
        rules = _EXAMPLE.sub(" ", text)
        # A card's 12.99 or 1,299 is the code's 1299.
        amounts = (re.sub(r"\D", "", amount) for amount in re.findall(r"\d[\d.,]+\d", rules))
        self._words = f" {gist([rules, *amounts])} "

    def says(self, value: Value) -> bool:
        words = gist(value)
        return f" {words} " in self._words or (len(words) > 2 and f" {words}s " in self._words)
