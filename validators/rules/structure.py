"""Each file is what its stage expects, and where."""

import datetime
import re
from collections.abc import Iterator, Sequence

from ..artifact import id_in_name
from ..bodies import ADR_HEADINGS, CHARACTERISTIC_HEADING, NFR_HEADINGS
from ..companions import GATED_HEADINGS
from ..document import line_of, section, section_span
from ..findings import Hit, at_key, at_offset, in_body, rule
from ..kinds import KINDS, ROOT, prefix_of, stage_of
from ..older_shapes import MIGRATE, OLD_DEFINITION_OF_DONE, older_characteristic
from ..schemas import Decision, Requirement
from ..specset import SpecSet
from ..suggestions import close_to, did_you_mean

# A comment that was meant has a space after its #.
_CUT_SHORT = re.compile(r"^[ -]*(?:\w+: +)?(?!\w+: )[^\s'\"\[{#|>-][^\n#]* (?<!  )(#\S.*)", re.MULTILINE)
_FOLDERS = {kind.folder for kind in KINDS.values()}


@rule("error")
def index_unparseable(spec: SpecSet) -> Iterator[Hit]:
    """Every Markdown file in a stage is an artifact, so it must be UTF-8 with front matter that can be read."""
    return _found_in_parsing(spec, "index-unparseable")


@rule("error")
def conflict_marker(spec: SpecSet) -> Iterator[Hit]:
    """A file with an unresolved merge conflict says two things at once."""
    return _found_in_parsing(spec, "conflict-marker")


@rule("error")
def invalid_field(spec: SpecSet) -> Iterator[Hit]:
    """Front matter has the keys and values of its type, and no others."""
    return _found_in_parsing(spec, "invalid-field")


@rule("warn")
def repeated_key(spec: SpecSet) -> Iterator[Hit]:
    """YAML keeps the last of two equal keys, and a reader sees the first. It is an error if their values differ."""
    yield from _found_in_parsing(spec, "repeated-key")
    for artifact in spec.artifacts:
        for key, line, _ in artifact.repeats:
            yield Hit(artifact.path, line, f"{key} is given twice", "keep one", artifact.id)


@rule("warn")
def truncated_value(spec: SpecSet) -> Iterator[Hit]:
    """In YAML a space and a # start a comment, so the rest of an unquoted value is lost."""
    for artifact in spec.artifacts:
        if " #" in artifact.front_matter:
            for cut in _CUT_SHORT.finditer(artifact.front_matter):
                yield at_offset(
                    artifact, cut.start(), f"'{cut[1]}' is read as a comment", "put the value in quotes"
                )


@rule("warn")
def older_shape(spec: SpecSet) -> Iterator[Hit]:
    """An earlier Groundwork wrote this; `gatework migrate` upgrades it. It is an error if it no longer validates."""
    yield from _found_in_parsing(spec, "older-shape")
    if OLD_DEFINITION_OF_DONE in spec.files:
        yield Hit(OLD_DEFINITION_OF_DONE, 1, f"the Definition of Done now lives in {ROOT} itself", MIGRATE)
    for nfr in spec.of(Requirement, "non_functional"):
        if older := older_characteristic(section(nfr.body, CHARACTERISTIC_HEADING)):
            old, new = older
            yield in_body(nfr, old, f"'{old}' is now written '{new}'", MIGRATE)


@rule("warn")
def impossible_date(spec: SpecSet) -> Iterator[Hit]:
    """created_at is a day in the calendar."""
    for artifact in spec.artifacts:
        try:
            datetime.date.fromisoformat(artifact.meta.created_at)
        except ValueError:
            problem = f"there is no date {artifact.meta.created_at}"
            yield at_key(artifact, "created_at", problem, "write it as YYYY-MM-DD")


@rule("error")
def duplicate_id(spec: SpecSet) -> Iterator[Hit]:
    """An ID names one artifact. Two branches that each add one often pick the same number."""
    first_path: dict[str, str] = {}
    for artifact in spec.artifacts:
        if (first := first_path.setdefault(artifact.id, artifact.path)) != artifact.path:
            fix = "`gatework renumber` gives one of them an unused number, with its links"
            yield at_key(artifact, "id", f"{artifact.id} is already the ID of {first}", fix)


@rule("error")
def wrong_prefix(spec: SpecSet) -> Iterator[Hit]:
    """An ID's prefix belongs to its stage and agrees with its type."""
    yield from _found_in_parsing(spec, "wrong-prefix")
    for artifact in spec.artifacts:
        kind = KINDS[prefix_of(artifact.id)]
        if kind.stage != stage_of(artifact.path):
            move = f"move it to {ROOT}/{kind.stage}/{kind.folder}"
            yield at_key(artifact, "id", f"{artifact.id} belongs in the {kind.stage} stage", move)
        elif kind.type != artifact.meta.type:
            problem = f"{artifact.id} should have type {kind.type}"
            yield at_key(artifact, "type", problem, "change the type or the ID")


@rule("warn")
def misplaced_file(spec: SpecSet) -> Iterator[Hit]:
    """People find an artifact by its file name and folder, so these must not name another ID or kind.

    It is an error if others link to the ID in the name.
    """
    for artifact in spec.artifacts:
        kind = KINDS[prefix_of(artifact.id)]
        *_, folder, name = artifact.path.split("/")
        if artifact.id in spec.in_doubt or not artifact.path.startswith(f"{ROOT}/{kind.stage}/"):
            continue
        if not name.startswith((f"{artifact.id}-", f"{artifact.id}.")) and (named := id_in_name(name)):
            problem = f"the file is named for {named}, not {artifact.id}"
            hit = at_key(artifact, "id", problem, "rename it, or mend the ID")
            if named in spec.renumbered:
                hit = hit._replace(severity="error", fix=f"others link to {named}, so give it that ID again")
            yield hit
        elif folder in _FOLDERS and folder != kind.folder:
            problem = f"{artifact.id} is in the folder {folder}"
            yield at_key(artifact, "id", problem, f"move it to {kind.folder}")


@rule("error")
def missing_stage(spec: SpecSet) -> Iterator[Hit]:
    """Design and QA rest on requirements."""
    if spec.stages and "requirements" not in spec.stages:
        yield Hit(f"{ROOT}/requirements", 1, "this folder is missing", "restore it")


@rule("error")
def missing_companion(spec: SpecSet) -> Iterator[Hit]:
    """A stage has its companion files, each with its headings."""
    broken_paths = {broken.path for broken in spec.broken}
    for path, names in GATED_HEADINGS.items():
        if path in broken_paths:
            continue
        headings = [f"## {name}" for name in names]
        if path in spec.files:
            yield from _missing_headings(path, spec.text(path), headings, None)
        elif stage_of(path) in spec.stages:
            yield Hit(path, 1, "this file is missing", f"create it, with {', '.join(headings)}")


@rule("error")
def missing_heading(spec: SpecSet) -> Iterator[Hit]:
    """An NFR has its characteristic and scenario, and an ADR its five MADR headings."""
    for nfr in spec.of(Requirement, "non_functional"):
        yield from _missing_headings(nfr.path, nfr.text, NFR_HEADINGS, nfr.id)
    for decision in spec.of(Decision):
        yield from _missing_headings(decision.path, decision.text, ADR_HEADINGS, decision.id)


@rule("error")
def adr_option_unconsidered(spec: SpecSet) -> Iterator[Hit]:
    """The chosen option is one of those considered, to the letter."""
    for decision in spec.of(Decision):
        chosen, options = decision.meta.chosen_option, decision.meta.considered_options
        if chosen and chosen not in options:
            fix = did_you_mean(f"'{option}'" for option in close_to(chosen, options)) or "add it to them"
            yield at_key(decision, "chosen_option", f"'{chosen}' is not among the considered_options", fix)


def _found_in_parsing(spec: SpecSet, name: str) -> Iterator[Hit]:
    for broken in spec.broken:
        for problem in broken.problems:
            if problem.rule == name:
                yield Hit(broken.path, problem.line, problem.message, problem.fix, broken.id, "error")


def _missing_headings(
    path: str, text: str, headings: Sequence[str], artifact_id: str | None
) -> Iterator[Hit]:
    missing = [heading for heading in headings if section_span(text, heading) is None]
    if not missing:
        return
    listed = ", ".join(f"'{heading}'" for heading in missing)
    problem = f"the headings {listed} are missing" if len(missing) > 1 else f"the heading {listed} is missing"
    others = [line for line in text.split("\n") if line.startswith("#") and line.strip() not in headings]
    if misspelt := "".join(close_to(missing[0], others)):
        line = line_of(text, f"\n{misspelt}")
        fix = "it has a no-break space" if "\u00a0" in misspelt else did_you_mean([f"'{missing[0]}'"])
    else:
        line = line_of(text, "\n# ") if artifact_id else 1
        fix = "add what is missing"
    yield Hit(path, line, problem, fix, artifact_id)
