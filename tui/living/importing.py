"""Another tool's spec, or a spreadsheet, from its path to a signed diff."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from rich.console import RenderableType
from textual.app import App

from ...core.errors import GateworkError
from ...core.living.importing.proposal import Import
from ...core.living.importing.readers.columns import AmbiguousColumn
from ...core.sdlc.records import OURS
from ...core.workbench import Workbench
from ...validators.specset import is_artifact
from ...validators.text import count
from ..aside import aside
from ..blocks import fact, section
from ..dialogs import PickDialog, ReadingDialog
from ..item_view import diff_view


async def import_of(app: App[Any], workbench: Workbench, path: Path) -> Import | None:
    """None for a file that can only be a brief. A folder or a sheet cannot be one, so its fault is raised."""
    columns: dict[str, str] = {}
    while True:
        try:
            return await aside(partial(workbench.import_preview, path, columns=columns))
        except AmbiguousColumn as doubt:
            dialog = PickDialog(doubt.question, dict.fromkeys(doubt.candidates, ""), "pick")
            if (place := await app.push_screen_wait(dialog)) is None:
                raise GateworkError("nothing was imported") from None
            columns[doubt.role] = doubt.candidates[place]
        except GateworkError:
            if _is_no_brief(path):
                raise
            return None


async def wants_import(app: App[Any], path: Path, found: Import) -> bool | None:
    """False if the file is to be read as a brief, and None if the person would do neither."""
    if _is_no_brief(path):
        return True
    ways = {"Import it": "in its own words, with no model", "Read it as a brief": "interview, and draft anew"}
    title = f"{path.name} is a spec from {', '.join(found.files.values())}."
    way = await app.push_screen_wait(PickDialog(title, ways, "pick"))
    return None if way is None else way == 0


def _is_no_brief(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".tsv") or path.is_dir()


def import_dialog(found: Import) -> ReadingDialog:
    title = f"Import ─ {count(len(found.changes), 'file')} ─ diff {found.digest[:8]}"
    return ReadingDialog(title, _account(found), "sign")


def _account(found: Import) -> Iterator[RenderableType]:
    actions = Counter(one.action for one in found.requirements)
    gaps = Counter(gap for one in found.requirements if one.action != "retired" for gap in one.gaps)
    yield from (fact(tool, file) for file, tool in found.files.items())
    yield fact("Items", ", ".join(f"{number} {action}" for action, number in actions.items()))
    if gaps:
        yield fact("Gaps", (", ".join(f"{number} with no {gap}" for gap, number in gaps.items()), "yellow"))
    clashes = [f"{one.id}: {', '.join(one.clashes)}" for one in found.requirements if one.clashes]
    yield from section("Your own edits stay", ("! ", "yellow"), clashes)
    yield from section(
        "Not imported", ("· ", "dim"), [f"{one.place}: {one.what}: {one.why}" for one in found.skipped]
    )
    theirs = (one for one in found.changes if not one.path.startswith(OURS))
    for change in sorted(theirs, key=lambda one: not is_artifact(one.path)):
        yield from diff_view(change)
