"""Advice on components, interfaces and decisions. It never blocks."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..ambiguity import vague_words
from ..cycles import cycles
from ..document import section
from ..findings import Hit, at_key, in_body, rule
from ..language import is_english
from ..schemas import Component, Decision, Interface
from ..specset import SpecSet
from ..words import VERBS

_SECOND_DUTY = re.compile(rf"\b(?:and|or)\s+(?:{VERBS})(?:s|es|d|ed|ing)?\b", re.IGNORECASE)
_HANDWAVE = re.compile(r"\b(?:gracefully|appropriately|properly|as needed|as appropriate)\b", re.IGNORECASE)


@rule("warn", advisory=True)
def vague_responsibility(spec: SpecSet) -> Iterator[Hit]:
    """A responsibility says what a component does, not how well."""
    for component in spec.of(Component):
        if is_english(component.meta.responsibility):
            for vague in vague_words(component.meta.responsibility):
                yield at_key(component, "responsibility", vague.problem, "say only what it does")


@rule("warn", advisory=True)
def god_component(spec: SpecSet) -> Iterator[Hit]:
    """A component with two duties has two reasons to change."""
    for component in spec.of(Component):
        if second := _SECOND_DUTY.search(component.meta.responsibility):
            problem = f"'{second[0]}' may be a second responsibility"
            yield at_key(component, "responsibility", problem, "split the component")


@rule("warn", advisory=True)
def error_modes_handwaved(spec: SpecSet) -> Iterator[Hit]:
    """An error mode tells the caller what it will see."""
    for interface in spec.of(Interface):
        for mode in interface.meta.error_modes:
            if word := _HANDWAVE.search(mode):
                problem = f"'{word[0]}' says nothing"
                yield at_key(interface, "error_modes", problem, "say what the caller sees", entry=word[0])


@rule("warn", advisory=True)
def orphan_interface(spec: SpecSet) -> Iterator[Hit]:
    """An interface that nothing uses is dead, or a dependency is missing."""
    used = {interface for component in spec.of(Component) for interface in component.meta.depends_on}
    used |= spec.maybe_cited_by(Component)
    for interface in spec.live(Interface):
        if interface.id not in used:
            problem = f"no component depends on {interface.id}"
            yield at_key(interface, "id", problem, "add it to a depends_on, or retire it")


@rule("warn", advisory=True)
def dependency_cycle(spec: SpecSet) -> Iterator[Hit]:
    """Components in a cycle cannot be built or tested apart."""
    provider = {interface.id: interface.meta.provider for interface in spec.of(Interface)}
    uses = {
        component.id: {provider[used]: used for used in component.meta.depends_on if used in provider}
        for component in spec.of(Component)
    }
    for cycle in cycles(uses):
        first = cycle[0]
        steps = "".join(f"{user} -> {uses[user][used]} -> " for user, used in pairwise([*cycle, first]))
        yield at_key(spec.by_id[first], "depends_on", steps + first, "turn one dependency round")


@rule("warn", advisory=True)
def adr_consequences_one_sided(spec: SpecSet) -> Iterator[Hit]:
    """A real decision costs something."""
    for decision in spec.of(Decision):
        sides = re.findall(r"^\s*[-*]\s+\**(Good|Bad)", section(decision.body, "### Consequences"), re.M)
        if decision.meta.decision_status != "proposed" and set(sides) == {"Good"}:
            fix = "add a '- Bad:' that says what it costs"
            yield in_body(decision, "### Consequences", "the consequences are all good", fix)


@rule("warn", advisory=True)
def adr_vague_driver(spec: SpecSet) -> Iterator[Hit]:
    """A vague driver cannot tell the options apart."""
    for decision in spec.of(Decision):
        for line in section(decision.body, "## Decision Drivers").split("\n"):
            if is_english(line) and not line.startswith("- None"):
                yield from (
                    in_body(decision, line, vague.problem, vague.advice) for vague in vague_words(line)
                )


@rule("info", advisory=True)
def adr_option_unexamined(spec: SpecSet) -> Iterator[Hit]:
    """Each considered option is weighed in the body."""
    for decision in spec.of(Decision):
        weighed = " ".join(section(decision.body, "## Considered Options").lower().split())
        if not weighed or weighed.startswith("- none"):
            continue
        for option in decision.meta.considered_options:
            if " ".join(option.lower().split()) not in weighed:
                problem = f"'{option}' is not weighed in the body"
                yield at_key(decision, "considered_options", problem, "give its pros and cons")
