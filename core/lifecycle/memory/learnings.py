"""A learning, and what can be asked of those that a project has kept."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from math import ceil
from operator import itemgetter
from typing import Annotated, Literal
from unicodedata import normalize

from pydantic import AfterValidator, BaseModel, computed_field

from ....validators.secrets import redacted
from ....validators.text import comparable, one_line, shorten
from ...engine.files import Versioned, digest
from ...registry.assets import Problem
from ...registry.terms import Terms

LONGEST_LEARNING = 1_000
MOST_RECALLED = 5
_ENOUGH_SHARED_WORDS = 3
_MOST_TOPICS = 8
_MOST_SUMMARIZED = 20

Source = Literal["note", "steering", "decision", "diagnosis", "mended blocker", "should-fix"]


def scrubbed(text: str) -> str:
    # Before the lines are joined or cut, either of which could disguise a secret.
    return normalize("NFC", one_line(redacted(text)))


def _fit_to_keep(text: str) -> str:
    if not (text := shorten(scrubbed(text), LONGEST_LEARNING)):
        raise ValueError("must not be empty")
    return text


class Learning(Versioned):
    """One line of learnings.jsonl. An `unattended` one was kept while nobody was there to read it."""

    ts: str = ""
    learning: Annotated[str, AfterValidator(_fit_to_keep)]
    type: str = "project_fact"
    source: Source = "note"
    run_id: str = ""
    unattended: bool = False

    @computed_field
    @property
    def id(self) -> str:
        """The same for two learnings that differ only in case, spacing or a full stop."""
        return digest(comparable(self.learning).rstrip("."))[:8]


class MemorySummary(BaseModel):
    """`topics` are the words that most learnings share."""

    total: int
    unattended: int
    by_source: dict[str, int]
    topics: list[str]
    latest: list[Learning]
    problems: list[Problem]


@dataclass(frozen=True)
class Recollection:
    """The learnings, newest first, and the lines that could not be read."""

    learnings: list[Learning]
    problems: list[Problem]

    @cached_property
    def _indexed(self) -> list[tuple[Learning, Terms]]:
        return [(learning, Terms(learning.learning)) for learning in self.learnings]

    def search(self, query: str = "") -> list[Learning]:
        """Those that hold each word of the query, in another form or as part of a word."""
        wanted = comparable(query).split()
        return [
            learning
            for learning, terms in self._indexed
            if all(word in comparable(learning.learning) or terms.mentions([word]) for word in wanted)
        ]

    def relevant_to(self, text: str) -> list[Learning]:
        """Those that share three telling words with the text, or a third of their own. The closest come first."""
        if not self.learnings:
            return []
        subject = Terms(text)
        scored: list[tuple[float, Learning]] = []
        for learning, terms in self._indexed:
            shared, own = len(terms.shared_with(subject)), len(terms.telling)
            if shared and shared >= min(_ENOUGH_SHARED_WORDS, ceil(own / 3)):
                scored.append((shared * shared / own, learning))
        return [learning for _, learning in nlargest(MOST_RECALLED, scored, key=itemgetter(0))]

    def summarize(self) -> MemorySummary:
        stems = Counter(stem for _, terms in self._indexed for stem in terms.telling)
        words = {stem: word for _, terms in self._indexed for stem, word in terms.telling.items()}
        return MemorySummary(
            total=len(self.learnings),
            unattended=sum(learning.unattended for learning in self.learnings),
            by_source=dict(Counter(learning.source for learning in self.learnings).most_common()),
            topics=[words[stem] for stem, times in stems.most_common(_MOST_TOPICS) if times > 1],
            latest=self.learnings[:_MOST_SUMMARIZED],
            problems=self.problems,
        )
