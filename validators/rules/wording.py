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
    return [(vague.problem, vague.advice) for vague in vague_words(text)]


def _compound(text: str) -> list[Fault]:
    if (shall := _SHALL.search(text)) and (second := _SECOND_ACTION.search(text, shall.end())):
        return [(f"'{second[0]}' may start a second requirement", "write each action as its own")]
    return []


def _not_ears(text: str, declared: str | None) -> list[Fault]:
    opens_as = EARS_OPENERS.get(first_word(text), "ubiquitous")
    if not _SHALL.search(text):
        return [("it has no 'shall'", "write 'The <system> shall …'")]
    if declared not in ("complex", opens_as):
        fix = f"write ears_pattern: {opens_as}, or reword it"
        return [(f"it opens as {opens_as} but is declared {declared}", fix)]
    if declared == "unwanted" and "then" not in text.lower():
        return [("it has no 'then'", "write 'If …, then the <system> shall …'")]
    return []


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
    for requirement in spec.of(Requirement):
        title, description = requirement.meta.title, requirement.meta.description
        in_description = _vague(description)
        yield from _hits(requirement, "description", in_description)
        if in_title := [fault for fault in _vague(title) if fault not in in_description]:
            # A title has no room for the figure that its description gives.
            together = _vague(f"{title} {description}")
            yield from _hits(requirement, "title", [fault for fault in in_title if fault in together])


@rule("warn", advisory=True)
def compound(spec: SpecSet) -> Iterator[Hit]:
    """A requirement with two actions can be half met."""
    for requirement in spec.of(Requirement):
        yield from _hits(requirement, "description", _compound(requirement.meta.description))


@rule("warn", advisory=True)
def passive_nameless(spec: SpecSet) -> Iterator[Hit]:
    """A passive with no actor leaves open who must act."""
    for requirement in spec.of(Requirement):
        yield from _hits(requirement, "description", _passive(requirement.meta.description))


@rule("warn", advisory=True)
def ears_conformance(spec: SpecSet) -> Iterator[Hit]:
    """A functional requirement reads as the EARS pattern that it declares."""
    for requirement in spec.of(Requirement, "functional"):
        faults = _not_ears(requirement.meta.description, requirement.meta.ears_pattern)
        yield from _hits(requirement, "description", faults)


@rule("info", advisory=True)
def impl_bias(spec: SpecSet) -> Iterator[Hit]:
    """A business or stakeholder need should outlive any one technology."""
    for requirement in spec.of(Requirement):
        meta = requirement.meta
        if meta.tier not in ("business", "stakeholder"):
            continue
        if word := TECHNOLOGY.search(f"{meta.description} {meta.title}"):
            key = "description" if word.start() < len(meta.description) else "title"
            problem = f"'{word[0]}' names a solution at the {meta.tier} tier"
            yield from _hits(requirement, key, [(problem, "state the need, or use the solution tier")])


@rule("warn", advisory=True)
def near_duplicate(spec: SpecSet) -> Iterator[Hit]:
    """Two copies of one obligation drift apart."""
    descriptions = {requirement.id: requirement.meta.description for requirement in spec.live(Requirement)}
    for later, earlier in lookalikes(descriptions):
        problem = f"it says nearly the same as {earlier}"
        yield at_key(spec.by_id[later], "description", problem, "merge the two")


@rule("warn", advisory=True)
def glossary_unused(spec: SpecSet) -> Iterator[Hit]:
    """A term that no requirement uses is padding, or the requirements use another word for it."""
    glossary = spec.sound_text(GLOSSARY)
    if not (entries := glossary_entries(glossary)):
        return
    metas = (requirement.meta for requirement in spec.of(Requirement))
    texts = [f"{meta.title} {meta.description} {meta.rationale} {meta.fit_criterion}" for meta in metas]
    texts += [broken.text or "" for broken in spec.broken]
    prose = " ".join(" ".join(texts).lower().split())
    for entry in entries:
        if not any(_is_used(name.lower(), prose) for name in (entry.term, *entry.aliases)):
            line, fix = line_of(glossary, f"**{entry.term}"), "use it, add an alias, or remove it"
            yield Hit(GLOSSARY, line, f"no requirement uses '{entry.term}'", fix)


def _is_used(term: str, prose: str) -> bool:
    if term not in prose:
        return False
    # Other scripts may put no space between words.
    return not term.isascii() or bool(re.search(rf"(?<!\w){re.escape(term)}(?:s|es|d|ed|ing)?(?!\w)", prose))


def _hits(requirement: Artifact[Requirement], key: str, faults: list[Fault]) -> list[Hit]:
    if not faults or not is_english(requirement.meta.description):
        return []
    return [at_key(requirement, key, problem, fix) for problem, fix in faults]
