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
from ..sdlc.store import linked_companions, read_set
from ..workspace.repository import LINK, Repository
from .baseline import version_of
from .outline import outline

Fate = Literal["added", "changed", "retired", "restored", "renamed", "removed"]
_CRITERION = re.compile(r"AC-\d+\b")
_LINKS = ("traces_from", "depends_on")


class Edit(BaseModel):
    """A field, an acceptance criterion or a section. `before` or `after` is None if it was not there."""

    part: Literal["field", "criterion", "section"]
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
    kind: Literal["field", "criterion", "section"]
    name: str
    text: str


async def spec_diff(project: Path, base: str) -> SpecDiff:
    """As in git, `main...` is where the present branch left main."""
    repository = await Repository.of(project)
    revision = base.removesuffix("...HEAD").removesuffix("...")
    commit = await repository.commit_of(revision)
    if revision != base and not (commit := await repository.git("merge-base", commit, "HEAD", tolerate=1)):
        raise GateworkError(f"'{one_line(revision)}' and HEAD have no history in common")
    old = await Integration(repository).spec_at(commit)
    new = read_set(project).parsed() if old.stages else existing_set(project)
    files = await repository.files(commit)
    links = (path for path in GATED_HEADINGS if path in files and files[path].mode == LINK)
    unreadable = {*_unreadable(old), *_unreadable(new), *links, *linked_companions(project)}
    return SpecDiff(
        base=one_line(revision),
        commit=commit,
        base_has_spec=bool(old.stages),
        artifacts=sorted(_artifacts(old, new), key=lambda one: reading_order(one.id)),
        companions=[one for one in _companions(old, new) if one.path not in unreadable],
        unreadable=sorted(unreadable),
    )


def _artifacts(old: SpecSet, new: SpecSet) -> Iterator[Difference]:
    unknown = old.in_doubt | new.in_doubt
    before, after = ({one.id: one for one in spec.artifacts if one.id not in unknown} for spec in (old, new))
    gone = {name: one for name, one in before.items() if name not in after}
    by_words = {_anonymous(one): name for name, one in gone.items()}
    for name, now in after.items():
        if (was := before.get(name) or gone.pop(by_words.pop(_anonymous(now), ""), None)) is None:
            criteria = {key: part for key, part in _parts(now).items() if part.kind == "criterion"}
            yield _difference(now, "added", edits=_edits({}, criteria))
        elif was.path != now.path or version_of(was) != version_of(now):
            edits = _edits(_parts(was), _parts(now))
            moves = {"old_id": was.id * (was.id != name), "old_path": was.path * (was.path != now.path)}
            yield _difference(now, _fate(was, now), edits=edits, **moves)
    yield from (_difference(one, "removed") for one in gone.values())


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
        if before.split() != after.split():
            yield Difference(
                id=path.removeprefix(f"{ROOT}/"),
                change="changed" if before and after else "added" if after else "removed",
                title="",
                path=path,
                edits=_edits(_sections(before), _sections(after)) if before and after else [],
            )


def _unreadable(spec: SpecSet) -> Iterator[str]:
    yield from (one.path for one in spec.broken if is_artifact(one.path) or one.path in GATED_HEADINGS)
    yield from (one.path for one in spec.artifacts if one.id in spec.in_doubt)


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
    told = [_words(one) for one in edits if one.part == "field"]
    return [one for one in edits if one.part != "section" or _words(one) not in told]


def _words(edit: Edit) -> list[str]:
    return [one_line((text or "").replace("\\", "")) for text in (edit.before, edit.after)]


def _parts(artifact: Artifact[Meta]) -> dict[str, _Part]:
    fields: dict[str, Any] = msgspec.to_builtins(artifact.meta)
    for key in ("id", "status", "traces_to"):
        del fields[key]
    if fields.get("scope") == "project":
        del fields["scope"]
    said = {key: ", ".join(sorted(value)) if key in _LINKS else _text(value) for key, value in fields.items()}
    parts = {f"field {key}": _Part("field", key, clean(text)) for key, text in said.items() if text}
    heading = one_line(outline(artifact.body)[0].title).replace("\\", "")
    if heading and not heading.endswith(one_line(artifact.meta.title)):
        parts["heading"] = _Part("section", "Heading", heading)
    return parts | _sections(artifact.body)


def _sections(body: str) -> dict[str, _Part]:
    parts: dict[str, _Part] = {}
    for number, (title, text) in enumerate(outline(clean(body))):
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
