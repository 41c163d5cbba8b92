"""Makes a source's changes in its artifact. Where a person changed the same part, theirs stays."""

from typing import NamedTuple

from ....validators.artifact import Artifact
from ....validators.body_copies import copies, places, words_of
from ....validators.companions import OPEN_POINTS
from ....validators.document import section, section_span
from ....validators.schemas import Meta
from ...sdlc.front_matter import put
from ...sdlc.markdown import bullets, carry_over, with_lines, with_section
from ...sdlc.rewording import reworded
from .rendering import Parts


class Merged(NamedTuple):
    """`clashes` are the fields that both changed."""

    text: str
    clashes: list[str]


def merged(artifact: Artifact[Meta], old: Parts, new: Parts) -> Merged:
    text, clashes, twins = artifact.text, list[str](), places(artifact)
    for name, value in new.fields.items():
        # The pattern follows the description.
        if value == old.fields[name] or name == "ears_pattern":
            continue
        ours = copies(artifact, name, twins[name]) if name in twins else [getattr(artifact.meta, name)]
        if not {words_of(copy) for copy in ours if copy} <= {words_of(old.fields[name]), words_of(value)}:
            clashes.append(name)
        else:
            text = reworded(artifact, text, name, value) if name in twins else put(text, [name], value)
    for heading, content in new.sections.items():
        if content != old.sections[heading] and f"## {heading}" not in twins.values():
            text = _with_merged_section(text, heading, old.sections[heading], content)
    notes = (
        f"The {name} was edited here and stays. The source now has: {new.fields[name]}" for name in clashes
    )
    return Merged(with_lines(text, OPEN_POINTS, bullets(notes).splitlines()), clashes)


def _with_merged_section(text: str, heading: str, old: str, new: str) -> str:
    ours = section(text, f"## {heading}")
    content = new if ours.split() == old.split() else carry_over(old.strip(), ours, new.strip()).strip()
    if content:
        return with_section(text, heading, content)
    if not (span := section_span(text, f"## {heading}")):
        return text
    return (text[: text.rindex(f"## {heading}", 0, span[0])] + text[span[1] :]).rstrip() + "\n"
