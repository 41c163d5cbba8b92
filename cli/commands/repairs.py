"""gatework migrate, and gatework renumber"""

import asyncio
from argparse import Namespace
from collections.abc import Mapping

from ...core import Change, Migration, Renumbering, Workbench
from ...validators.text import count
from ..output import Exit, agrees, remark, report, say_json, show


def migrate(arguments: Namespace) -> Exit:
    workbench = Workbench(arguments.project)
    preview = asyncio.run(workbench.preview_migration())
    if not preview.changes:
        return _done(arguments, preview, "There is nothing to migrate.")
    if not _is_signed(arguments, preview):
        return _waiting(arguments, preview, "migrate")
    asyncio.run(workbench.migrate(preview, unattended=arguments.yes))
    return _done(arguments, preview, f"Migrated {count(len(preview.changes), 'file')}.")


def renumber(arguments: Namespace) -> Exit:
    workbench = Workbench(arguments.project)
    preview = asyncio.run(workbench.preview_renumbering())
    if not preview.changes:
        return _done(arguments, preview, "There is nothing to renumber.")
    notes = [f"The second {old} becomes {new}." for old, new in preview.new_ids.items()]
    notes += (f"Nothing shows which is meant by {mention}. It stays; read it." for mention in preview.unsure)
    if not _is_signed(arguments, preview, *notes):
        return _waiting(arguments, preview, "renumber")
    asyncio.run(workbench.renumber(preview, unattended=arguments.yes))
    files = count(len(preview.changes), "file")
    return _done(arguments, preview, f"Changed {files}. Run `gatework check`, then `git add .sdlc`.")


def unified_diff(change: Change) -> str:
    return "\n".join([f"--- a/{change.path}", f"+++ b/{change.path}", *change.diff()])


def _is_signed(arguments: Namespace, preview: Migration | Renumbering, *notes: str) -> bool:
    show(arguments, "\n".join([*map(unified_diff, preview.changes), *notes]))
    files = count(len(preview.changes), "file")
    return arguments.yes or agrees(f"Sign diff {preview.digest[:8]}, and change {files}?")


def _done(arguments: Namespace, preview: Migration | Renumbering, text: str) -> Exit:
    report(arguments, {"status": "done", **_facts(preview)}, text)
    return Exit.DONE


def _waiting(arguments: Namespace, preview: Migration | Renumbering, command: str) -> Exit:
    if arguments.json:
        say_json({"status": "waiting", **_facts(preview)})
    remark(f"Nothing was changed. Sign it in a terminal, or run `gatework {command} --yes`.")
    return Exit.WAITING


def _facts(preview: Migration | Renumbering) -> Mapping[str, object]:
    facts = {"diff": preview.digest, "files": [change.path for change in preview.changes]}
    if isinstance(preview, Renumbering):
        return {**facts, "new_ids": preview.new_ids, "unsure": preview.unsure}
    return facts
