"""What has changed in the spec since a git revision, artifact by artifact."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple, cast

import msgspec
from pydantic import BaseModel

from ...validators.artifact import Artifact
from ...validators.companions import GATED_HEADINGS
from ...validators.kinds import ROOT, reading_order
from ...validators.schemas import Meta
from ...validators.specset import SpecSet, is_artifact
from ...validators.text import clean, one_line
from ..cards.integration import Integration
from ..checking import existing_set
from ..errors import GateworkError
from ..sdlc.store import read_set
from ..workspace.repository import LINK, Repository
from .baseline import version_of
from .sections import sections_of

PartKind = Literal["field", "criterion", "section"]
Fate = Literal["added", "changed", "retired", "restored", "renamed", "removed"]
_CRITERION = re.compile(r"AC-\d+\b")
_LINKS = ("traces_from", "depends_on")


class Edit(BaseModel):
    """A field, an acceptance criterion or a section. `before` or `after` is None if it was not there."""

    part: PartKind
    name: str
    before: str | None
    after: str | None


class Difference(BaseModel):
    """`id` is an artifact's, or a companion file's path. `old_id` and `old_path` are set if it had others."""

    id: str
    change: Fate
    title: str
    path: str
    description: str = ""
    old_id: str = ""
    old_path: str = ""
    edits: list[Edit] = []


class SpecDiff(BaseModel):
    """`unreadable` files could not be compared, as they were or as they are."""

    base: str
    commit: str
    base_has_spec: bool
    artifacts: list[Difference]
    companions: list[Difference]
    unreadable: list[str]

    def markdown(self) -> str:
        from .export.rendering import render

        return render("diff.md", diff=self)


class _Part(NamedTuple):
    kind: PartKind
    name: str
    text: str


async def spec_diff(project: Path, base: str) -> SpecDiff:
    """As in git, `main...` is where the present branch left main."""
    repository = await Repository.of(project)
    revision = base.removesuffix("...HEAD").removesuffix("...")
    commit = await repository.commit_of(revision)
    if revision != base:
        commit = await repository.git("merge-base", commit, "HEAD", tolerate=1)
        if not commit:
            raise GateworkError(f"'{one_line(revision)}' and HEAD have no history in common")
    old = await Integration(repository).spec_at(commit)
    new = read_set(project).parsed() if old.stages else existing_set(project)
    files = await repository.files(commit)
    links = (path for path in GATED_HEADINGS if path in files and files[path].mode == LINK)
    unreadable = {*_unreadable(old), *_unreadable(new), *links}
    return SpecDiff(
        base=one_line(revision),
        commit=commit,
        base_has_spec=bool(old.stages),
        artifacts=sorted(_artifacts(old, new), key=lambda difference: reading_order(difference.id)),
        companions=[difference for difference in _companions(old, new) if difference.path not in unreadable],
        unreadable=sorted(unreadable),
    )


def _artifacts(old: SpecSet, new: SpecSet) -> Iterator[Difference]:
    unknown = old.in_doubt | new.in_doubt
    before = {artifact.id: artifact for artifact in old.artifacts if artifact.id not in unknown}
    after = {artifact.id: artifact for artifact in new.artifacts if artifact.id not in unknown}
    gone = {name: artifact for name, artifact in before.items() if name not in after}
    gone_by_words = {_anonymous(artifact): name for name, artifact in gone.items()}
    for name, now in after.items():
        was = before.get(name)
        if was is None and (old_id := gone_by_words.pop(_anonymous(now), None)):
            was = gone.pop(old_id)
        if was is None:
            criteria = {key: part for key, part in _parts(now).items() if part.kind == "criterion"}
            yield _difference(now, "added", edits=_edits({}, criteria))
        elif was.path != now.path or version_of(was) != version_of(now):
            yield _difference(
                now,
                _fate(was, now),
                edits=_edits(_parts(was), _parts(now)),
                old_id="" if was.id == now.id else was.id,
                old_path="" if was.path == now.path else was.path,
            )
    yield from (_difference(artifact, "removed") for artifact in gone.values())


def _fate(was: Artifact[Meta], now: Artifact[Meta]) -> Fate:
    if (was.meta.status == "obsolete") != (now.meta.status == "obsolete"):
        return "retired" if now.meta.status == "obsolete" else "restored"
    return "renamed" if was.id != now.id or version_of(was) == version_of(now) else "changed"


def _difference(artifact: Artifact[Meta], change: Fate, **more: Any) -> Difference:
    title, description = one_line(artifact.meta.title), one_line(artifact.meta.description)
    return Difference(
        id=artifact.id, change=change, title=title, path=artifact.path, description=description, **more
    )


def _anonymous(artifact: Artifact[Meta]) -> str:
    """What a renumbered artifact keeps."""
    return one_line(f"{artifact.meta.type} {artifact.meta.title} {artifact.meta.description}")


def _companions(old: SpecSet, new: SpecSet) -> Iterator[Difference]:
    for path in GATED_HEADINGS:
        before, after = old.text(path), new.text(path)
        if before.split() == after.split():
            continue
        if before and after:
            fate, edits = "changed", _edits(_sections(before), _sections(after))
        else:
            fate, edits = "added" if after else "removed", list[Edit]()
        yield Difference(id=path.removeprefix(f"{ROOT}/"), change=fate, title="", path=path, edits=edits)


def _unreadable(spec: SpecSet) -> Iterator[str]:
    yield from (
        broken.path for broken in spec.broken if is_artifact(broken.path) or broken.path in GATED_HEADINGS
    )
    yield from (artifact.path for artifact in spec.artifacts if artifact.id in spec.in_doubt)


def _edits(before: Mapping[str, _Part], after: Mapping[str, _Part]) -> list[Edit]:
    edits: list[Edit] = []
    for key in {**after, **before}:
        was, now = before.get(key), after.get(key)
        if (was and was.text.split()) != (now and now.text.split()):
            part = now or before[key]
            edits.append(
                Edit(part=part.kind, name=part.name, before=was and was.text, after=now and now.text)
            )
    # The body repeats some fields, and one edit should not be told twice.
    field_edits = [_words(edit) for edit in edits if edit.part == "field"]
    return [edit for edit in edits if edit.part != "section" or _words(edit) not in field_edits]


def _words(edit: Edit) -> list[str]:
    return [one_line((text or "").replace("\\", "")) for text in (edit.before, edit.after)]


def _parts(artifact: Artifact[Meta]) -> dict[str, _Part]:
    fields: dict[str, Any] = msgspec.to_builtins(artifact.meta)
    for key in ("id", "status", "traces_to"):
        del fields[key]
    if fields.get("scope") == "project":
        del fields["scope"]
    texts = {
        key: ", ".join(sorted(value)) if key in _LINKS else _text(value) for key, value in fields.items()
    }
    parts = {f"field {key}": _Part("field", key, clean(text)) for key, text in texts.items() if text}
    heading = one_line(sections_of(artifact.body)[0].title).replace("\\", "")
    if heading and not heading.endswith(one_line(artifact.meta.title)):
        parts["heading"] = _Part("section", "Heading", heading)
    return parts | _sections(artifact.body)


def _sections(body: str) -> dict[str, _Part]:
    parts: dict[str, _Part] = {}
    for number, (title, text) in enumerate(sections_of(clean(body))):
        if criterion := _CRITERION.match(title):
            name = title.removeprefix(criterion[0]).lstrip(" —–-:")
            steps = (line for line in text.split("\n") if line.strip() and not line.startswith("```"))
            part = _Part("criterion", criterion[0], "\n".join(filter(None, (name, *steps))))
        else:
            part = _Part("section", one_line(title) if number else "Opening", text)
        key = part.name
        while key in parts:
            key += "+"
        if part.text:
            parts[key] = part
    return parts


def _text(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(map(_text, cast("list[object]", value)))
    if isinstance(value, dict):
        return one_line("{name}: {summary} ({interaction})".format_map(cast("dict[str, str]", value)))
    return one_line(str(value))
