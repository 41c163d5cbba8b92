"""gatework migrate, and gatework renumber"""

import asyncio
from argparse import Namespace
from collections.abc import Callable, Coroutine, Mapping, Sequence
from typing import Any

from ..core.engine.writer import Change, digest_of
from ..core.workbench import Workbench
from ..validators.text import count
from .output import Exit, agrees, remark, say, say_json


def migrate(arguments: Namespace) -> Exit:
    workbench = Workbench(arguments.project)
    changes = asyncio.run(workbench.migration()).changes
    _show(arguments, changes)
    return _offer(
        arguments, "migrate", changes, workbench.migrate, f"Migrated {count(len(changes), 'file')}."
    )


def renumber(arguments: Namespace) -> Exit:
    workbench = Workbench(arguments.project)
    found = asyncio.run(workbench.renumbering())
    notes = [f"The second {old} becomes {new}." for old, new in found.new_ids.items()]
    notes += (f"Nothing shows which is meant by {one}. It stays; read it." for one in found.unsure)
    _show(arguments, found.changes, notes)
    done = f"Changed {count(len(found.changes), 'file')}. Run `gatework check`, then `git add .sdlc`."
    facts = {"new_ids": found.new_ids, "unsure": found.unsure}
    return _offer(arguments, "renumber", found.changes, workbench.renumber, done, facts)


def _show(arguments: Namespace, changes: Sequence[Change], notes: Sequence[str] = ()) -> None:
    diffs = ("\n".join([f"--- a/{one.path}", f"+++ b/{one.path}", *one.diff()]) for one in changes)
    for text in (*diffs, *notes):
        (remark if arguments.json else say)(text)


def _offer(
    arguments: Namespace,
    command: str,
    changes: Sequence[Change],
    sign: Callable[..., Coroutine[Any, Any, None]],
    done: str,
    facts: Mapping[str, object] = {},
) -> Exit:
    digest, files = digest_of(changes), count(len(changes), "file")
    is_signed = changes and (arguments.yes or agrees(f"Sign diff {digest[:8]}, and change {files}?"))
    if is_signed:
        asyncio.run(sign(digest, unattended=arguments.yes))
    status = "done" if is_signed or not changes else "waiting"
    if arguments.json:
        say_json({"status": status, "diff": digest, "files": [one.path for one in changes], **facts})
    elif status == "done":
        say(done if is_signed else f"There is nothing to {command}.")
    if status == "waiting":
        remark(f"Nothing was changed. Sign it in a terminal, or run `gatework {command} --yes`.")
    return Exit.DONE if status == "done" else Exit.WAITING
