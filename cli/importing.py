"""gatework import"""

import asyncio
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from itertools import groupby

from ..core.living.importing.proposal import Import
from ..core.living.importing.readers.columns import AmbiguousColumn
from ..core.sdlc.records import OURS
from ..core.workbench import Workbench
from ..validators.text import count
from .output import Exit, agrees, remark, say, say_json, write

_GAPS = {
    "answer": "with a question to answer",
    "scenario": "with no scenario",
    "measure": "with no measure",
    "rationale": "with no reason",
    "priority": "with no priority",
}


def import_(arguments: Namespace) -> Exit:
    workbench, show = Workbench(arguments.project), remark if arguments.json else say
    preview = _preview(workbench, arguments)
    if preview.changes and not arguments.yes:
        show("\n".join(_diff(preview)))
    show("\n".join(_summary(preview)))
    files = count(len(preview.changes), "file")
    is_done = (
        not preview.changes or arguments.yes or agrees(f"Sign diff {preview.digest[:8]}, and write {files}?")
    )
    if is_done:
        asyncio.run(workbench.sign_import(preview))
    if arguments.json:
        say_json(
            {
                "status": "done" if is_done else "waiting",
                "diff": preview.digest,
                "sources": preview.files,
                "requirements": [asdict(one) for one in preview.requirements],
                "not_imported": [asdict(one) for one in preview.skipped],
                "files": [change.path for change in preview.changes],
            }
        )
    if not is_done:
        remark("Nothing was written. Sign it in a terminal, or run it again with --yes.")
    elif preview.changes:
        signed = "unattended, so they are drafts" if arguments.yes else "approved"
        show(f"Wrote {files}, signed as {signed}. Next: `gatework check`, then `gatework spec`.")
    else:
        show("There is nothing new to import.")
    return Exit.DONE if is_done else Exit.WAITING


def _preview(workbench: Workbench, arguments: Namespace) -> Import:
    columns: dict[str, str] = dict(arguments.columns)
    while True:
        try:
            return asyncio.run(
                workbench.import_preview(arguments.path, columns=columns, unattended=arguments.yes)
            )
        except AmbiguousColumn as doubt:
            if not sys.stdin.isatty() or not (name := _asked(doubt)):
                raise
            columns[doubt.role] = name


def _asked(doubt: AmbiguousColumn) -> str:
    options = {str(number): name for number, name in enumerate(doubt.candidates, 1)}
    remark("\n".join([doubt.question, *(f"  {number}. {name}" for number, name in options.items())]))
    write("Its number or name: ", sys.stderr)
    answer = sys.stdin.readline().strip()
    return options.get(answer, answer)


def _diff(preview: Import) -> Iterator[str]:
    """Our own records repeat the requirements, so they are counted and not shown."""
    shown = [change for change in preview.changes if not change.path.startswith(OURS)]
    for change in shown:
        yield from (f"--- a/{change.path}", f"+++ b/{change.path}", *change.diff())
    yield f"With {count(len(preview.changes) - len(shown), 'record')} under {OURS}/.\n"


def _summary(preview: Import) -> Iterator[str]:
    for file, tool in preview.files.items():
        yield f"Read {file} ({tool})"
    news = [one for one in preview.requirements if one.action != "unchanged"]
    for one in news:
        kept = f"; your edit to the {' and '.join(one.clashes)} stays" * bool(one.clashes)
        yield f"  {one.action:<8}{one.id:<9}{one.feature} {one.original_id}".rstrip() + kept
    if preview.skipped:
        yield "Not imported:"
    for file, skipped in groupby(preview.skipped, lambda one: one.file):
        yield f"  {file}"
        for one in skipped:
            yield f"    {f'line {one.lines}, ' * bool(one.lines)}{one.what}: {one.why}"
    actions = Counter(one.action for one in preview.requirements)
    yield f"Requirements: {', '.join(f'{number} {action}' for action, number in actions.items()) or 'none'}."
    gaps = Counter(gap for one in news if one.action != "retired" for gap in one.gaps)
    if lacking := [f"{gaps[gap]} {said}" for gap, said in _GAPS.items() if gaps[gap]]:
        yield f"Gaps, marked under Open Points: {', '.join(lacking)}."
