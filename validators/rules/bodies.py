"""The body of an artifact is there, is well formed, and agrees with the front matter."""

import re
from collections.abc import Iterator
from typing import get_args

from ..bodies import NFR_HEADINGS, characteristic, scenario_parts
from ..body_copies import H1, copies, places, span_of
from ..document import line_of, section, section_span
from ..findings import Hit, in_body, rule
from ..older_shapes import older_characteristic
from ..scenarios import GHERKIN_FENCE, gherkin_fault
from ..schemas import Characteristic, Interface, Requirement
from ..specset import SpecSet
from ..suggestions import close_to, did_you_mean
from ..text import comparable

_CRITERIA = "## Acceptance Criteria"
_SCENARIO = ("Source of stimulus", "Stimulus", "Environment", "Artifact", "Response")
_CRITERION = re.compile(r"\n### (AC-\d+)\b(?![.\w])")
_FRONT_MATTER = re.compile(r"---\nid: .*\ntype: ")
_PROSE = re.compile(r"^[ \t]*[^#\s]", re.MULTILINE)
_REFERENCE = re.compile(r" ?\((?:[A-Z]+-\d+,? ?)+\)")
_FENCE = re.compile(r"^[ \t]*```[^`\n]*$", re.MULTILINE)


@rule("error")
def missing_response_measure(spec: SpecSet) -> Iterator[Hit]:
    """A quality scenario with no measure cannot be passed or failed."""
    for nfr in spec.of(Requirement, "non_functional"):
        if "Response measure" not in scenario_parts(nfr.body) and section(nfr.body, NFR_HEADINGS[1]):
            yield in_body(
                nfr, NFR_HEADINGS[1], "the scenario has no measure", "add a line '- **Response measure:** …'"
            )
        elif section_span(nfr.body, NFR_HEADINGS[1]) and not scenario_parts(nfr.body):
            yield in_body(nfr, NFR_HEADINGS[1], "the scenario is empty", "add its six parts")


@rule("warn")
def incomplete_scenario(spec: SpecSet) -> Iterator[Hit]:
    """The Definition of Done is drawn from an NFR's characteristic and from the parts of its scenario."""
    known: tuple[str, ...] = get_args(Characteristic)
    for nfr in spec.of(Requirement, "non_functional"):
        parts, name = scenario_parts(nfr.body), characteristic(nfr.body)
        if "Response measure" in parts and (
            missing := [one for one in (*_SCENARIO, "Response measure") if not parts.get(one)]
        ):
            yield in_body(
                nfr,
                NFR_HEADINGS[1],
                f"the scenario has no {', '.join(missing)}",
                f"write '- **{missing[0]}:** …'",
            )
        if name not in known and section_span(nfr.body, NFR_HEADINGS[0]) and not older_characteristic(name):
            fix = did_you_mean(close_to(name, known)) or f"use one of {', '.join(known)}"
            yield in_body(nfr, NFR_HEADINGS[0], f"'{name}' is no ISO 25010 characteristic", fix)


@rule("warn")
def missing_body(spec: SpecSet) -> Iterator[Hit]:
    """People read the body. Front matter alone is usually a file that was cut short."""
    for artifact in spec.artifacts:
        # The other kinds have gated headings or a fence, whose absence is reported.
        if artifact.meta.type not in ("non_functional", "adr", "diagram") and not _PROSE.search(
            artifact.body
        ):
            yield in_body(
                artifact, "# ", "there is no text under the front matter", "write the body, or restore it"
            )


@rule("warn")
def missing_acceptance_criteria(spec: SpecSet) -> Iterator[Hit]:
    """A live functional requirement says how it will be accepted."""
    for requirement in spec.live(Requirement, "functional"):
        if _PROSE.search(requirement.body) and not _PROSE.search(section(requirement.body, _CRITERIA)):
            needle = _CRITERIA if _CRITERIA in requirement.body else "# "
            yield in_body(
                requirement,
                needle,
                "it has no acceptance criteria",
                f"give Given/When/Then under '{_CRITERIA}'",
            )


@rule("warn")
def pasted_twice(spec: SpecSet) -> Iterator[Hit]:
    """A merge or a paste can hide a second artifact in a file, or leave two criteria with one number."""
    for artifact in spec.artifacts:
        numbers = _CRITERION.findall(artifact.body)
        if second := _FRONT_MATTER.search(artifact.body):
            yield in_body(
                artifact, second[0], "a second artifact begins here", "give it a file, or remove it"
            )
        elif twice := [one for at, one in enumerate(numbers) if one in numbers[:at]]:
            line = line_of(artifact.text, "", artifact.text.rindex(f"### {twice[0]}"))
            yield Hit(artifact.path, line, f"there are two criteria {twice[0]}", "renumber one", artifact.id)


@rule("warn")
def unclosed_fence(spec: SpecSet) -> Iterator[Hit]:
    """A fence that is never closed turns the rest of the file into code."""
    for artifact in spec.artifacts:
        if artifact.meta.type != "diagram" and (opener := _unclosed(artifact.body)):
            line = line_of(artifact.text, "", len(artifact.text) - len(artifact.body) + opener.start())
            yield Hit(
                artifact.path, line, "this fence is never closed", "end it with a line of ```", artifact.id
            )


@rule("warn")
def gherkin_syntax(spec: SpecSet) -> Iterator[Hit]:
    """Acceptance criteria become tests, so the official Gherkin parser must accept them."""
    for artifact in spec.artifacts:
        for fence in GHERKIN_FENCE.finditer(artifact.text):
            if (fault := gherkin_fault(fence[1])) and not _unclosed(artifact.body):
                line = line_of(artifact.text, "", fence.start(1)) + fault[0]
                fix = "each step is one line that opens with Given, When, Then, And or But"
                yield Hit(artifact.path, line, fault[1], fix, artifact.id)


@rule("warn")
def body_mismatch(spec: SpecSet) -> Iterator[Hit]:
    """Tools read the front matter and people read the body, so an edit to one must reach the other."""
    for artifact in spec.artifacts:
        heading = H1.search(artifact.body)
        if (
            heading
            and heading[1] not in (None, artifact.id)
            and artifact.path.rpartition("/")[2].startswith(artifact.id)
        ):
            yield in_body(artifact, heading[0], f"the heading names {heading[1]}", f"write {artifact.id}")
        for field, place in places(artifact).items():
            front, body = copies(artifact, field, place)
            if body and not _agrees(field, front, body) and not _unclosed(artifact.body):
                start, end = span_of(artifact.text, place) or (0, 0)
                line = line_of(artifact.text, artifact.text[start:end].strip(), start)
                problem = f"this differs from the {field} on line {artifact.line(field)}"
                yield Hit(artifact.path, line, problem, "make the two agree", artifact.id)
    for interface in spec.of(Interface):
        listed = re.findall(r"^- \*\*`?(.+?)`?\*\*", section(interface.body, "## Operations"), re.MULTILINE)
        declared = {comparable(operation.name) for operation in interface.meta.operations}
        if listed and (
            odd := declared.symmetric_difference(comparable(name.replace("\\", "")) for name in listed)
        ):
            problem = f"the operation '{min(odd)}' is in only one of the front matter and the body"
            yield in_body(interface, "## Operations", problem, "make the two agree")


def _agrees(field: str, front: str, body: str) -> bool:
    """A section may go on to say more."""
    return front == body or (_gist(front) == _gist(body) if field == "title" else _gist(front) in _gist(body))


def _gist(words: str) -> str:
    return comparable(_REFERENCE.sub("", words).replace("\\", ""))


def _unclosed(body: str) -> re.Match[str] | None:
    opener = None
    for fence in _FENCE.finditer(body) if "```" in body else ():
        if opener and fence[0].strip() != "```":
            break
        opener = None if opener else fence
    return opener
