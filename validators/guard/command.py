"""One simple command, after the shell has expanded it, and its arguments as a program would read them."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, Self

# Private-use characters stand for text that exists only at run time, and survive being parsed again.
UNKNOWN = "\ue000"
DOWNLOADED = "\ue001"
LISTED = "\ue002"  # the names that xargs or find hands on
_MARKS = UNKNOWN + DOWNLOADED + LISTED
_DECORATION = re.compile(
    r"\.(?:exe|cmd|bat)$|(?<=.)(?:@|==).*|(?<=^mkfs)\..*|(?<=^gatework)\..*|(?:(?<=python)|(?<=pypy))[\d.]+$"
)
_NEGATIVE = ("false", "none", "0", "no")
_LONGEST_SHOWN = 200


class Unresolvable(Exception):
    """The message names what is in doubt."""


def is_known(text: str) -> bool:
    return not any(mark in text for mark in _MARKS)


def is_opaque(text: str) -> bool:
    """Whether nothing at all is known of it."""
    return bool(text) and not text.strip(UNKNOWN + DOWNLOADED)


def has_wildcard(text: str) -> bool:
    return any(wildcard in text for wildcard in "*?[")


def shown(text: str) -> str:
    end = text if len(text) < _LONGEST_SHOWN else f"…{text[-_LONGEST_SHOWN:]}"
    return "`" + re.sub(f"[{_MARKS}]+", "…", end) + "`"


# Each rule asks for a command's program in turn.
@lru_cache(maxsize=16)
def program_of(word: str) -> str:
    return _DECORATION.sub("", word.rpartition("/")[2].lower())


class Operand(NamedTuple):
    text: str
    # It follows an option that we do not know, and so may be that option's value.
    may_be_value: bool


class Arguments(NamedTuple):
    options: dict[str, list[str]]
    placed: list[Operand]

    @classmethod
    def parse(cls, words: Sequence[str], valued: str = "", *, in_order: bool = False) -> Self:
        """`valued` lists the options that take a value. `in_order`, the first operand ends the options."""
        parsed, takes_value = cls({}, []), valued.split()
        rest, after_option = iter(words), False
        for word in rest:
            if word == "--":
                parsed.options["--"] = []
                break
            if len(word) > 1 and word[0] in "-+":
                after_option = not parsed._add_option(word, rest, takes_value)
                continue
            parsed.placed.append(Operand(word, may_be_value=after_option))
            after_option = False
            if in_order:
                break
        parsed.placed.extend(Operand(word, may_be_value=False) for word in rest)
        return parsed

    def _add_option(self, word: str, rest: Iterator[str], takes_value: Sequence[str]) -> bool:
        """Says whether it has its value, which it may take from the `rest`."""
        name, equals, value = word.partition("=")
        self.options.setdefault(name, [])
        if not word.startswith(("--", "+")) and name not in takes_value:
            # Either a cluster of letters, or a long option with one dash.
            for end, letter in enumerate(word[1:], 2):
                values = self.options.setdefault(f"-{letter}", [])
                if f"-{letter}" in takes_value:
                    values.append(word[end:] or next(rest, ""))
                    return True
        if equals or name in takes_value:
            self.options[name].append(value if equals else next(rest, ""))
            return True
        return False

    @property
    def operands(self) -> list[str]:
        return [operand.text for operand in self.placed]

    def values(self, names: str) -> list[str]:
        return [value for name in names.split() for value in self.options.get(name, ())]

    def flag(self, names: str) -> str | None:
        """The first of these that is given, in full or cut short as getopt allows."""
        cut_short = tuple(given for given in self.options if given.startswith("--") and len(given) > 2)
        return next(
            (name for name in names.split() if name in self.options or name.startswith(cut_short)), None
        )

    def affirms(self, names: str) -> bool:
        """Whether one of these is given in full, and not taken back."""
        return any(
            name in self.options
            and f"--no{name[1:]}" not in self.options
            and not any(value.lower() in _NEGATIVE or not is_known(value) for value in self.options[name])
            for name in names.split()
        )

    def after(self, phrase: str) -> int | None:
        """Where the operands go on, if they open with a phrase such as `release create|delete`.

        Each step of the phrase is a regular expression, and `...` stands for any number of operands.
        """
        places = {0}
        for step in phrase.split():
            if step == "...":
                places = set(range(min(places), len(self.placed)))
            else:
                reached = {at for place in places for at in self._reachable_from(place)}
                places = {at + 1 for at in reached if _fits(step, self.placed[at].text.lower())}
            if not places:
                return None
        return min(places)

    def _reachable_from(self, start: int) -> range:
        end = start
        while end < len(self.placed) - 1 and self.placed[end].may_be_value:
            end += 1
        return range(start, min(end + 1, len(self.placed)))


def _fits(step: str, word: str) -> bool:
    # Most steps are plain words, and compiling a pattern for each would be felt at start-up.
    return bool(re.fullmatch(step, word)) if "." in step else word in step.split("|")


class Command(NamedTuple):
    """`stdin` is None unless something is fed to it. A redirect is the command `> FILE`."""

    words: tuple[str, ...]
    cwd: str = ""
    stdin: str | None = None

    @property
    def program(self) -> str:
        return program_of(self.words[0])

    def arguments(self, valued: str = "", *, in_order: bool = False) -> Arguments:
        return Arguments.parse(self.words[1:], valued, in_order=in_order)

    def path(self, name: str) -> str:
        return posixpath.normpath(name if name.startswith("~") else posixpath.join(self.cwd, name))

    def running(self, *words: str) -> Self:
        return self._replace(words=words)
