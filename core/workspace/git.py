"""The little that the spec stages ask of git."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from ...validators.text import one_line, shorten


class GitError(Exception):
    pass


async def git(project: Path, *arguments: str, stdin: str = "") -> str:
    pipe = asyncio.subprocess.PIPE
    try:
        process = await asyncio.create_subprocess_exec(
            "git", "--literal-pathspecs", *arguments, cwd=project, stdin=pipe, stdout=pipe, stderr=pipe
        )
    except FileNotFoundError:
        raise GitError("git is not installed") from None
    out, err = await process.communicate(stdin.encode())
    if process.returncode:
        raise GitError(shorten(one_line((err or out).decode(errors="replace")), 300))
    return out.decode(errors="replace").strip()


async def is_repository(project: Path) -> bool:
    try:
        return await git(project, "rev-parse", "--is-inside-work-tree") == "true"
    except GitError:
        return False


async def user_name(project: Path) -> str:
    try:
        return one_line(await git(project, "config", "user.name"))
    except GitError:
        return ""


async def commit_only(project: Path, paths: Sequence[str], message: str) -> str:
    """Commits these paths and leaves whatever else is staged as it was. Gives the short hash."""
    listed, names = ("--pathspec-from-file=-", "--pathspec-file-nul"), "\0".join(paths)
    await git(project, "add", "--all", *listed, stdin=names)
    if set(paths) & set(
        (await git(project, "diff", "--cached", "--name-only", "--relative", "-z")).split("\0")
    ):
        await git(project, "commit", "--only", "--message", message, *listed, stdin=names)
    return await git(project, "rev-parse", "--short", "HEAD")
