"""Advice on how requirements are worded. It never blocks."""

import re
from collections.abc import Iterator

from ..companions import GLOSSARY, glossary_entries
from ..document import line_of
from ..findings import Hit, at_key, rule
from ..schemas import Requirement
from ..specset import SpecSet
from ..words import EARS_OPENERS, TECHNOLOGY, VERBS, first_word, vague_words

_SHALL = re.compile(r"\bshall\b", re.IGNORECASE)
_SECOND_ACTION = re.compile(rf"\b(?:and|or)\s+(?:{VERBS})\b", re.IGNORECASE)
_PASSIVE = re.compile(r"\bshall\s+be\s+\w+(?:ed|en)\b(?!.{0,36} by )", re.IGNORECASE)


@rule("warn", advisory=True)
def vague_qualifier(spec: SpecSet) -> Iterator[Hit]:
    """Two readers can disagree on whether a vague word is met."""
    for requirement in spec.of(Requirement):
        for key, text in (("title", requirement.meta.title), ("description", requirement.meta.description)):
            for word, measured in vague_words(text):
                yield at_key(requirement, key, f"'{word}' is vague: say what is measured", mild=measured)


@rule("warn", advisory=True)
def compound(spec: SpecSet) -> Iterator[Hit]:
    """A requirement with two actions can be half met."""
    for requirement in spec.of(Requirement):
        text = requirement.meta.description
        if (shall := _SHALL.search(text)) and (second := _SECOND_ACTION.search(text, shall.end())):
            yield at_key(requirement, "description", f"'{second[0]}' may start a second requirement")


@rule("warn", advisory=True)
def ears_conformance(spec: SpecSet) -> Iterator[Hit]:
    """A functional requirement reads as the EARS pattern that it declares."""
    for requirement in spec.of(Requirement, "functional"):
        text, declared = requirement.meta.description, requirement.meta.ears_pattern
        opens_as = EARS_OPENERS.get(first_word(text), "ubiquitous")
        if not _SHALL.search(text):
            yield at_key(requirement, "description", "a functional requirement says 'shall'")
        elif declared not in ("complex", opens_as):
            yield at_key(requirement, "description", f"it opens as {opens_as} but is declared {declared}")
        elif declared == "unwanted" and "then" not in text.lower():
            yield at_key(requirement, "description", "an unwanted behaviour reads 'If …, then …'")


@rule("warn", advisory=True)
def passive_nameless(spec: SpecSet) -> Iterator[Hit]:
    """A passive with no actor leaves open who must act."""
    for requirement in spec.of(Requirement):
        if passive := _PASSIVE.search(" ".join(requirement.meta.description.split())):
            yield at_key(requirement, "description", f"'{passive[0]}' does not say by what")


@rule("info", advisory=True)
def impl_bias(spec: SpecSet) -> Iterator[Hit]:
    """A business or stakeholder need should outlive any one technology."""
    for requirement in spec.of(Requirement):
        meta = requirement.meta
        if meta.tier in ("business", "stakeholder") and (
            word := TECHNOLOGY.search(f"{meta.title} {meta.description}")
        ):
            yield at_key(requirement, "description", f"'{word[0]}' names a solution at the {meta.tier} tier")


@rule("warn", advisory=True)
def glossary_unused(spec: SpecSet) -> Iterator[Hit]:
    """A term that no requirement uses is padding, or the requirements use another word for it."""
    metas = (requirement.meta for requirement in spec.of(Requirement))
    said = " ".join(f"{m.title} {m.description} {m.rationale} {m.fit_criterion}" for m in metas)
    said, glossary = " ".join(said.lower().split()), spec.text(GLOSSARY)
    for entry in glossary_entries(glossary):
        names = "|".join(re.escape(name.lower()) for name in (entry.term, *entry.aliases))
        if not re.search(rf"(?<!\w)(?:{names})(?:s|es|d|ed|ing)?(?!\w)", said):
            yield Hit(GLOSSARY, line_of(glossary, f"**{entry.term}"), f"no requirement uses '{entry.term}'")
