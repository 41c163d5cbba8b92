"""gatework migrate"""

import asyncio
from argparse import Namespace

from ..core.workbench import Workbench
from ..validators.text import count
from .output import Exit, agrees, remark, say, say_json


def migrate(arguments: Namespace) -> Exit:
    workbench = Workbench(arguments.project)
    migration = asyncio.run(workbench.migration())
    for change in migration.changes:
        (remark if arguments.json else say)(
            "\n".join([f"--- a/{change.path}", f"+++ b/{change.path}", *change.diff()])
        )
    files = count(len(migration.changes), "file")
    is_signed = migration.changes and (
        arguments.yes or agrees(f"Sign diff {migration.digest[:8]}, and change {files}?")
    )
    if is_signed:
        asyncio.run(workbench.migrate(migration.digest, unattended=arguments.yes))
    status = "done" if is_signed or not migration.changes else "waiting"
    if arguments.json:
        say_json(
            {
                "status": status,
                "diff": migration.digest,
                "files": [change.path for change in migration.changes],
            }
        )
    elif status == "done":
        say(f"Migrated {files}." if is_signed else "There is nothing to migrate.")
    if status == "waiting":
        remark("Nothing was changed. Sign it in a terminal, or run `gatework migrate --yes`.")
    return Exit.DONE if status == "done" else Exit.WAITING
