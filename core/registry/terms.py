"""Text as whole words, so that "ui" is not found in "build", and "tests" is found in "a test"."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from unicodedata import normalize

# Splits snake_case and camelCase. In scripts with no spaces, two characters stand for a word.
_WORD = re.compile(r"(?=([\u3040-\u9fff]{2}))|([^\W_\u3040-\u9fff]+)")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|(?<!s)s|e)$")
# Words that any task or any description may hold.
_COMMON = """
    about add after agent all also always and any are ask because been before best both build but can card change
    code could does done each every expert file for from get good has have help here how instead into its just keep
    like make may more most must need never new non not now off once one only other our out over own per plugin
    project rather same set shall should skill some specialist src such system task test than that the their them
    then there these they this those too two under use used user using very was way were what when where which while
    who why will with without work would write you your
"""


@lru_cache(maxsize=16_384)
def _stem(word: str) -> str:
    return _ENDING.sub("", re.sub(r"(?<=\w{2})ies$", "y", word))


_COMMON_STEMS = frozenset(map(_stem, _COMMON.split()))


class Terms:
    """Nothing is worked out until it is asked for, since most roles have no asset to match a task with."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def telling(self) -> dict[str, str]:
        """Each stem that says something, with a word that it came from."""
        return {_stem(word): word for word in _words(self._text) if _is_telling(word)}

    @cached_property
    def _sequence(self) -> str:
        return _in_a_row(_words(self._text))

    def mentions(self, phrases: Iterable[str]) -> list[str]:
        """The phrases whose words stand here in a row."""
        words = {phrase: _words(phrase) for phrase in phrases}
        return [phrase for phrase in words if words[phrase] and _in_a_row(words[phrase]) in self._sequence]

    def shared_with(self, other: "Terms") -> list[str]:
        return [word for stem, word in self.telling.items() if stem in other.telling]


def _words(text: str) -> list[str]:
    plain = _HUMP.sub(" ", normalize("NFKC", text)).casefold()
    return [pair or word for pair, word in _WORD.findall(plain)]


def _in_a_row(words: list[str]) -> str:
    return f" {' '.join(map(_stem, words))} "


def _is_telling(word: str) -> bool:
    return len(word.encode()) > 2 and not word.isdigit() and _stem(word) not in _COMMON_STEMS
