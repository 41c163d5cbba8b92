"""Another tool's spec, or a spreadsheet, from its path to a signed diff."""

from functools import partial
from pathlib import Path
from typing import Any, Literal

from textual.app import App

from ...core.errors import GateworkError
from ...core.living.importing.proposal import Import
from ...core.living.importing.readers.columns import AmbiguousColumn
from ...core.sdlc.records import OURS
from ...core.workbench import Workbench
from ...validators.specset import is_artifact
from ...validators.text import count
from ..blocks import DOT, WARNING, Blocks, fact, section
from ..dialogs import PickDialog, ReadingDialog
from ..item_view import diff_view
from ..reloading import in_thread
from ..text import tally

_WAYS = {"Import it": "in its own words, with no model", "Read it as a brief": "interview, and draft anew"}


async def import_of(app: App[Any], workbench: Workbench, path: Path) -> Import | None:
    """None for a file that can only be a brief. A folder or a sheet cannot be one, so its fault is raised."""
    columns: dict[str, str] = {}
    while True:
        try:
            return await in_thread(partial(workbench.preview_import, path, columns=columns))
        except AmbiguousColumn as ambiguity:
            dialog = PickDialog(ambiguity.question, dict.fromkeys(ambiguity.candidates, ""), "pick")
            if (column := await app.push_screen_wait(dialog)) is None:
                raise GateworkError("nothing was imported") from None
            columns[ambiguity.role] = column
        except GateworkError:
            if _is_no_brief(path):
                raise
            return None


async def way_to_read(app: App[Any], path: Path, proposal: Import) -> Literal["import", "brief"] | None:
    """None if the person would do neither."""
    if _is_no_brief(path):
        return "import"
    title = f"{path.name} is a spec from {', '.join(proposal.files.values())}."
    if (way := await app.push_screen_wait(PickDialog(title, _WAYS, "pick"))) is None:
        return None
    return "import" if way == "Import it" else "brief"


async def agrees_to_import(app: App[Any], proposal: Import) -> bool:
    if not proposal.changes:
        raise GateworkError("there is nothing new to import")
    title = f"Import ─ {count(len(proposal.changes), 'file')} ─ diff {proposal.digest[:8]}"
    return await app.push_screen_wait(ReadingDialog(title, _account(proposal), "sign"))


def _is_no_brief(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".tsv") or path.is_dir()


def _account(proposal: Import) -> Blocks:
    items = proposal.requirements
    gaps = [f"with no {gap}" for item in items if item.action != "retired" for gap in item.gaps]
    clashes = [f"{item.id}: {', '.join(item.clashes)}" for item in items if item.clashes]
    skipped = [f"{part.place}: {part.what}: {part.why}" for part in proposal.skipped]
    yield from (fact(tool, file) for file, tool in proposal.files.items())
    yield fact("Items", tally((item.action for item in items), ", "))
    if gaps:
        yield fact("Gaps", (tally(gaps, ", "), "yellow"))
    yield from section("Your own edits stay", WARNING, clashes)
    yield from section("Not imported", DOT, skipped)
    changes = (change for change in proposal.changes if not change.path.startswith(OURS))
    for change in sorted(changes, key=lambda change: not is_artifact(change.path)):
        yield from diff_view(change)
