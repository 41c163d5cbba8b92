"""Advice on how requirements are worded. It never blocks, and is quiet on text that is not English."""

import re
from collections.abc import Callable, Iterator

from ..ambiguity import vague_words
from ..artifact import Artifact
from ..companions import GLOSSARY, glossary_entries
from ..document import line_of
from ..findings import Hit, at_key, rule
from ..language import is_english
from ..likeness import lookalikes
from ..schemas import Requirement
from ..specset import SpecSet
from ..words import EARS_OPENERS, TECHNOLOGY, VERBS, first_word

Fault = tuple[str, str]

_SHALL = re.compile(r"\bshall\b", re.IGNORECASE)
_SECOND_ACTION = re.compile(rf"\b(?:and|or)\s+(?:{VERBS})\b", re.IGNORECASE)
_PASSIVE = re.compile(
    r"\bshall be (?!(?:red|green|open|even|ten|seven|between|often|when)\b)\w+(?:ed|en)\b(?!.{0,36} by )",
    re.IGNORECASE,
)


def _vague(text: str) -> list[Fault]:
    return [(found.problem, found.advice) for found in vague_words(text)]


def _compound(text: str) -> list[Fault]:
    second = (shall := _SHALL.search(text)) and _SECOND_ACTION.search(text, shall.end())
    return (
        [(f"'{second[0]}' may start a second requirement", "write each action as its own")] if second else []
    )


def _passive(text: str) -> list[Fault]:
    passive = _PASSIVE.search(" ".join(text.split()))
    return [(f"'{passive[0]}' does not say by what", "make the actor the subject")] if passive else []


# The rules that need nothing but one sentence, which `gatework lint` runs too.
SENTENCE_RULES: dict[str, Callable[[str], list[Fault]]] = {
    "vague-qualifier": _vague,
    "compound": _compound,
    "passive-nameless": _passive,
}


@rule("warn", advisory=True)
def vague_qualifier(spec: SpecSet) -> Iterator[Hit]:
    """Two readers can disagree on whether a subjective word, a loophole, an open list or a bare comparison is met."""
    for one in spec.of(Requirement):
        in_description = _vague(one.meta.description)
        # A title has no room for the figure that its description gives.
        together = _vague(f"{one.meta.title} {one.meta.description}")
        in_title = [fault for fault in _vague(one.meta.title) if fault in together] if together else []
        yield from _hits(one, "description", in_description)
        yield from _hits(one, "title", [fault for fault in in_title if fault not in in_description])


@rule("warn", advisory=True)
def compound(spec: SpecSet) -> Iterator[Hit]:
    """A requirement with two actions can be half met."""
    for one in spec.of(Requirement):
        yield from _hits(one, "description", _compound(one.meta.description))


@rule("warn", advisory=True)
def passive_nameless(spec: SpecSet) -> Iterator[Hit]:
    """A passive with no actor leaves open who must act."""
    for one in spec.of(Requirement):
        yield from _hits(one, "description", _passive(one.meta.description))


@rule("warn", advisory=True)
def ears_conformance(spec: SpecSet) -> Iterator[Hit]:
    """A functional requirement reads as the EARS pattern that it declares."""
    for one in spec.of(Requirement, "functional"):
        text, declared = one.meta.description, one.meta.ears_pattern
        opens_as = EARS_OPENERS.get(first_word(text), "ubiquitous")
        if not _SHALL.search(text):
            yield from _hits(one, "description", [("it has no 'shall'", "write 'The <system> shall …'")])
        elif declared not in ("complex", opens_as):
            fault = (
                f"it opens as {opens_as} but is declared {declared}",
                f"write ears_pattern: {opens_as}, or reword it",
            )
            yield from _hits(one, "description", [fault])
        elif declared == "unwanted" and "then" not in text.lower():
            yield from _hits(
                one, "description", [("it has no 'then'", "write 'If …, then the <system> shall …'")]
            )


@rule("info", advisory=True)
def impl_bias(spec: SpecSet) -> Iterator[Hit]:
    """A business or stakeholder need should outlive any one technology."""
    for one in spec.of(Requirement):
        meta = one.meta
        if meta.tier in ("business", "stakeholder") and (
            word := TECHNOLOGY.search(f"{meta.description} {meta.title}")
        ):
            fault = (
                f"'{word[0]}' names a solution at the {meta.tier} tier",
                "state the need, or use the solution tier",
            )
            yield from _hits(one, "description" if word.start() < len(meta.description) else "title", [fault])


@rule("warn", advisory=True)
def near_duplicate(spec: SpecSet) -> Iterator[Hit]:
    """Two copies of one obligation drift apart."""
    for later, earlier in lookalikes({one.id: one.meta.description for one in spec.live(Requirement)}):
        yield at_key(
            spec.by_id[later], "description", f"it says nearly the same as {earlier}", "merge the two"
        )


@rule("warn", advisory=True)
def glossary_unused(spec: SpecSet) -> Iterator[Hit]:
    """A term that no requirement uses is padding, or the requirements use another word for it."""
    glossary = spec.text(GLOSSARY) if spec.is_sound(GLOSSARY) else ""
    if not (entries := glossary_entries(glossary)):
        return
    metas = (requirement.meta for requirement in spec.of(Requirement))
    texts = [f"{one.title} {one.description} {one.rationale} {one.fit_criterion}" for one in metas]
    said = " ".join(" ".join([*texts, *(one.text or "" for one in spec.broken)]).lower().split())
    for entry in entries:
        names = [name.lower() for name in (entry.term, *entry.aliases)]
        # Other scripts may put no space between words.
        used = (
            rf"(?<!\w){re.escape(name)}(?:s|es|d|ed|ing)?(?!\w)" if name.isascii() else ""
            for name in names
            if name in said
        )
        if not any(re.search(pattern, said) for pattern in used):
            line = line_of(glossary, f"**{entry.term}")
            yield Hit(
                GLOSSARY, line, f"no requirement uses '{entry.term}'", "use it, add an alias, or remove it"
            )


def _hits(requirement: Artifact[Requirement], key: str, faults: list[Fault]) -> list[Hit]:
    if not faults or not is_english(requirement.meta.description):
        return []
    return [at_key(requirement, key, problem, fix) for problem, fix in faults]
