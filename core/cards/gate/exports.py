"""Clean copies of commits, which last as long as they are judged."""

import asyncio
import shutil
from collections.abc import AsyncGenerator, Awaitable
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import mkdtemp

from ...workspace.repository import Repository
from .change import Side

Export = tuple[Path, Side]


@asynccontextmanager
async def exporting(repository: Repository, *trees: str) -> AsyncGenerator[Awaitable[list[Export]]]:
    """Git is at work when this yields, so the caller can do something else before it awaits the exports."""
    scratch = Path(mkdtemp(prefix="gatework-")).resolve()
    folders = {scratch / f"tree-{number}": tree for number, tree in enumerate(trees)}
    exports = asyncio.gather(*(_export(repository, tree, folder) for folder, tree in folders.items()))
    try:
        await asyncio.sleep(0)
        yield exports
    finally:
        await asyncio.gather(exports, return_exceptions=True)
        await asyncio.gather(*map(remove, folders))
        shutil.rmtree(scratch, ignore_errors=True)


async def remove(folder: Path) -> None:
    await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)


async def _export(repository: Repository, tree: str, folder: Path) -> Export:
    await repository.export(tree, folder)
    return folder, Side(folder / repository.prefix, await repository.files(tree))
