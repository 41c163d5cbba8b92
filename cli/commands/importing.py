"""gatework import"""

import asyncio
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from itertools import groupby

from ...core import Import, Workbench
from ...core.living.importing.readers.columns import AmbiguousColumn
from ...core.sdlc.records import OURS
from ...validators.text import count
from ..output import Exit, agrees, remark, say_json, show, typed
from .repairs import unified_diff

_GAPS = {
    "answer": "with a question to answer",
    "scenario": "with no scenario",
    "measure": "with no measure",
    "rationale": "with no reason",
    "priority": "with no priority",
}


def import_(arguments: Namespace) -> Exit:
    workbench = Workbench(arguments.project)
    preview = _preview(workbench, arguments)
    if preview.changes and not arguments.yes:
        show(arguments, "\n".join(_diff(preview)))
    show(arguments, "\n".join(_summary(preview)))

    files = count(len(preview.changes), "file")
    if not preview.changes:
        status = Exit.DONE
        show(arguments, "There is nothing new to import.")
    elif arguments.yes or agrees(f"Sign diff {preview.digest[:8]}, and write {files}?"):
        asyncio.run(workbench.import_requirements(preview))
        status, signed = Exit.DONE, "unattended, so they are drafts" if arguments.yes else "approved"
        show(arguments, f"Wrote {files}, signed as {signed}. Next: `gatework check`, then `gatework spec`.")
    else:
        status = Exit.WAITING
        remark("Nothing was written. Sign it in a terminal, or run it again with --yes.")
    if arguments.json:
        say_json({"status": status.name.lower(), **_as_document(preview)})
    return status


def _preview(workbench: Workbench, arguments: Namespace) -> Import:
    columns: dict[str, str] = dict(arguments.columns)
    while True:
        try:
            return asyncio.run(
                workbench.preview_import(arguments.path, columns=columns, unattended=arguments.yes)
            )
        except AmbiguousColumn as doubt:
            if not (name := _ask_which_column(doubt)):
                raise
            columns[doubt.role] = name


def _ask_which_column(doubt: AmbiguousColumn) -> str:
    options = {str(number): name for number, name in enumerate(doubt.candidates, 1)}
    listed = "".join(f"  {number}. {name}\n" for number, name in options.items())
    answer = typed(f"{doubt.question}\n{listed}Its number or name: ")
    return options.get(answer, answer)


def _as_document(preview: Import) -> dict[str, object]:
    return {
        "diff": preview.digest,
        "sources": preview.files,
        "requirements": list(map(asdict, preview.requirements)),
        "not_imported": list(map(asdict, preview.skipped)),
        "files": [change.path for change in preview.changes],
    }


def _diff(preview: Import) -> Iterator[str]:
    """Our own records repeat the requirements, so they are counted and not shown."""
    shown = [change for change in preview.changes if not change.path.startswith(OURS)]
    yield from map(unified_diff, shown)
    yield f"With {count(len(preview.changes) - len(shown), 'record')} under {OURS}/.\n"


def _summary(preview: Import) -> Iterator[str]:
    for file, tool in preview.files.items():
        yield f"Read {file} ({tool})"
    altered = [entry for entry in preview.requirements if entry.action != "unchanged"]
    for entry in altered:
        kept = f"; your edit to the {' and '.join(entry.clashes)} stays" if entry.clashes else ""
        yield f"  {entry.action:<8}{entry.id:<9}{entry.feature} {entry.original_id}".rstrip() + kept
    if preview.skipped:
        yield "Not imported:"
    for file, parts in groupby(preview.skipped, lambda part: part.file):
        yield f"  {file}"
        for part in parts:
            place = f"line {part.lines}, " if part.lines else ""
            yield f"    {place}{part.what}: {part.why}"
    actions = Counter(entry.action for entry in preview.requirements)
    yield f"Requirements: {', '.join(f'{number} {action}' for action, number in actions.items()) or 'none'}."
    gaps = Counter(gap for entry in altered if entry.action != "retired" for gap in entry.gaps)
    if lacking := [f"{gaps[gap]} {words}" for gap, words in _GAPS.items() if gaps[gap]]:
        yield f"Gaps, marked under Open Points: {', '.join(lacking)}."
