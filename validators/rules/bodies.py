"""The body of an artifact is there, is well formed, and agrees with the front matter."""

import re
from collections.abc import Iterator
from typing import get_args

from ..artifact import Artifact
from ..bodies import CHARACTERISTIC_HEADING, SCENARIO_HEADING, characteristic, scenario_parts
from ..body_copies import H1, copies, places, span_of
from ..document import line_of, section, section_span
from ..findings import Hit, at_offset, in_body, rule
from ..older_shapes import older_characteristic
from ..scenarios import GHERKIN_FENCE, gherkin_fault
from ..schemas import Characteristic, Interface, Meta, Requirement
from ..specset import SpecSet
from ..suggestions import choice_hint
from ..text import comparable_markdown

_CRITERIA = "## Acceptance Criteria"
_MEASURE = "Response measure"
_SCENARIO = ("Source of stimulus", "Stimulus", "Environment", "Artifact", "Response", _MEASURE)
# These have gated headings or a fence, whose absence is reported.
_GATED_TYPES = ("non_functional", "adr", "diagram")
_OPERATION = re.compile(r"^- \*\*`?(.+?)`?\*\*", re.MULTILINE)
_CRITERION = re.compile(r"\n### (AC-\d+)\b(?![.\w])")
_FRONT_MATTER = re.compile(r"---\nid: .*\ntype: ")
_PROSE = re.compile(r"^[ \t]*[^#\s]", re.MULTILINE)
_REFERENCE = re.compile(r" ?\((?:[A-Z]+-\d+,? ?)+\)")
_FENCE = re.compile(r"^[ \t]*```[^`\n]*$", re.MULTILINE)


@rule("error")
def missing_response_measure(spec: SpecSet) -> Iterator[Hit]:
    """A quality scenario with no measure cannot be passed or failed."""
    for nfr in spec.of(Requirement, "non_functional"):
        parts = scenario_parts(nfr.body)
        if _MEASURE not in parts and section(nfr.body, SCENARIO_HEADING):
            fix = f"add a line '- **{_MEASURE}:** …'"
            yield in_body(nfr, SCENARIO_HEADING, "the scenario has no measure", fix)
        elif not parts and section_span(nfr.body, SCENARIO_HEADING):
            yield in_body(nfr, SCENARIO_HEADING, "the scenario is empty", "add its six parts")


@rule("warn")
def incomplete_scenario(spec: SpecSet) -> Iterator[Hit]:
    """The Definition of Done is drawn from an NFR's characteristic and from the parts of its scenario."""
    known: tuple[str, ...] = get_args(Characteristic)
    for nfr in spec.of(Requirement, "non_functional"):
        parts, name = scenario_parts(nfr.body), characteristic(nfr.body)
        missing = [label for label in _SCENARIO if not parts.get(label)]
        if missing and _MEASURE in parts:
            problem = f"the scenario has no {', '.join(missing)}"
            yield in_body(nfr, SCENARIO_HEADING, problem, f"write '- **{missing[0]}:** …'")
        if (
            name not in known
            and section_span(nfr.body, CHARACTERISTIC_HEADING)
            and not older_characteristic(name)
        ):
            problem = f"'{name}' is no ISO 25010 characteristic"
            yield in_body(nfr, CHARACTERISTIC_HEADING, problem, choice_hint(name, known))


@rule("warn")
def missing_body(spec: SpecSet) -> Iterator[Hit]:
    """People read the body. Front matter alone is usually a file that was cut short."""
    for artifact in spec.artifacts:
        if artifact.meta.type not in _GATED_TYPES and not _PROSE.search(artifact.body):
            problem = "there is no text under the front matter"
            yield in_body(artifact, "# ", problem, "write the body, or restore it")


@rule("warn")
def missing_acceptance_criteria(spec: SpecSet) -> Iterator[Hit]:
    """A live functional requirement says how it will be accepted."""
    for requirement in spec.live(Requirement, "functional"):
        if _PROSE.search(requirement.body) and not _PROSE.search(section(requirement.body, _CRITERIA)):
            needle = _CRITERIA if _CRITERIA in requirement.body else "# "
            fix = f"give Given/When/Then under '{_CRITERIA}'"
            yield in_body(requirement, needle, "it has no acceptance criteria", fix)


@rule("warn")
def pasted_twice(spec: SpecSet) -> Iterator[Hit]:
    """A merge or a paste can hide a second artifact in a file, or leave two criteria with one number."""
    for artifact in spec.artifacts:
        numbers = _CRITERION.findall(artifact.body)
        if second := _FRONT_MATTER.search(artifact.body):
            fix = "give it a file, or remove it"
            yield in_body(artifact, second[0], "a second artifact begins here", fix)
        elif repeated := next((number for at, number in enumerate(numbers) if number in numbers[:at]), None):
            *_, last = (match for match in _CRITERION.finditer(artifact.text) if match[1] == repeated)
            yield at_offset(artifact, last.start(1), f"there are two criteria {repeated}", "renumber one")


@rule("warn")
def unclosed_fence(spec: SpecSet) -> Iterator[Hit]:
    """A fence that is never closed turns the rest of the file into code."""
    for artifact in spec.artifacts:
        if artifact.meta.type != "diagram" and (opener := _unclosed(artifact.body)):
            offset = artifact.body_start + opener.start()
            yield at_offset(artifact, offset, "this fence is never closed", "end it with a line of ```")


@rule("warn")
def gherkin_syntax(spec: SpecSet) -> Iterator[Hit]:
    """Acceptance criteria become tests, so the official Gherkin parser must accept them."""
    fix = "each step is one line that opens with Given, When, Then, And or But"
    for artifact in spec.artifacts:
        for fence in GHERKIN_FENCE.finditer(artifact.text):
            if (fault := gherkin_fault(fence[1])) and not _unclosed(artifact.body):
                lines_in, problem = fault
                hit = at_offset(artifact, fence.start(1), problem, fix)
                yield hit._replace(line=hit.line + lines_in)


@rule("warn")
def body_mismatch(spec: SpecSet) -> Iterator[Hit]:
    """Tools read the front matter and people read the body, so an edit to one must reach the other."""
    for artifact in spec.artifacts:
        heading = H1.search(artifact.body)
        if heading and heading[1] not in (None, artifact.id) and artifact.file_name.startswith(artifact.id):
            yield in_body(artifact, heading[0], f"the heading names {heading[1]}", f"write {artifact.id}")
        yield from _differing_copies(artifact)
    for interface in spec.of(Interface):
        listed = set(map(comparable_markdown, _OPERATION.findall(section(interface.body, "## Operations"))))
        declared = {comparable_markdown(operation.name) for operation in interface.meta.operations}
        if listed and listed != declared:
            problem = (
                f"the operation '{min(listed ^ declared)}' is in only one of the front matter and the body"
            )
            yield in_body(interface, "## Operations", problem, "make the two agree")


def _differing_copies(artifact: Artifact[Meta]) -> Iterator[Hit]:
    for field, place in places(artifact).items():
        front, body = copies(artifact, field, place)
        if body and not _agrees(field, front, body) and not _unclosed(artifact.body):
            start, end = span_of(artifact.text, place) or (0, 0)
            line = line_of(artifact.text, artifact.text[start:end].strip(), start)
            problem = f"this differs from the {field} on line {artifact.line(field)}"
            yield Hit(artifact.path, line, problem, "make the two agree", artifact.id)


def _agrees(field: str, front: str, body: str) -> bool:
    """A section may go on to say more, and either copy may cite IDs in brackets."""
    if front == body:
        return True
    front, body = (comparable_markdown(_REFERENCE.sub("", words)) for words in (front, body))
    return front == body if field == "title" else front in body


def _unclosed(body: str) -> re.Match[str] | None:
    if "```" not in body:
        return None
    opener = None
    for fence in _FENCE.finditer(body):
        if opener and fence[0].strip() != "```":
            break
        opener = None if opener else fence
    return opener
