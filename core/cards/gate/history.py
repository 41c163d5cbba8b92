"""What the commits on the way to the head added. A secret that was taken out again still stands there."""

from typing import NamedTuple

from ...workspace.repository import Repository

_PLAIN_PATCHES = (
    *("--patch", "--text", "--unified=0", "--dst-prefix=b/"),
    *("--no-ext-diff", "--no-textconv", "--no-color", "--no-relative", "--no-show-signature"),
)


class Addition(NamedTuple):
    commit: str
    path: str
    lines: list[str]


async def additions_between(repository: Repository, pinned: str, head: str) -> list[Addition]:
    """If `head` is only a tree, the way to it is the checkout's own branch."""
    tip = await repository.find(head) or await repository.find("HEAD") or pinned
    log = await repository.git("log", "--format=commit %H", *_PLAIN_PATCHES, f"{pinned}..{tip}", "--")
    additions: list[Addition] = []
    # Each line of a file has a sign before it, so none can be taken for a heading.
    for entry in f"\n{log}".split("\ncommit ")[1:]:
        for patch in entry.split("\ndiff --git ")[1:]:
            name, *rows = patch.partition("\n+++ ")[2].split("\n")
            path = repository.relative(name.strip('"\t').removeprefix("b/"))
            additions.append(Addition(entry[:10], path, [row[1:] for row in rows if row.startswith("+")]))
    return additions
