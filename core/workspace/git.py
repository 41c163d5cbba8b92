"""Runs git, and does the little that the spec stages ask of it."""

import asyncio
import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from ...validators.text import one_line, shorten
from ..errors import GateworkError

PATHS_ON_STDIN = ("--pathspec-from-file=-", "--pathspec-file-nul")


class GitError(GateworkError):
    pass


async def git(
    folder: Path,
    *arguments: str,
    stdin: str = "",
    env: Mapping[str, str] | None = None,
    tolerate: int = 0,
) -> str:
    """The output, which keeps the bytes of a file name that is not UTF-8. `tolerate` is a further exit status."""
    argv, given = [_git_on(os.environ.get("PATH")), *arguments], stdin.encode(errors="surrogateescape")
    try:
        # A thread costs less than asyncio's three pipes, and a quit lets git finish instead of leaving its locks.
        ran = await asyncio.to_thread(
            subprocess.run, argv, cwd=folder, env=env, input=given, capture_output=True
        )
    except FileNotFoundError:
        raise GitError("git is not installed") from None
    if ran.returncode not in (0, tolerate):
        raise GitError(shorten(one_line((ran.stderr or ran.stdout).decode(errors="replace")), 300))
    return ran.stdout.decode(errors="surrogateescape").removesuffix("\n")


@cache
def _git_on(path: str | None) -> str:
    return shutil.which("git", path=path) or "git"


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
    literal, names = "--literal-pathspecs", "\0".join(paths)
    await git(project, literal, "add", "--all", *PATHS_ON_STDIN, stdin=names)
    staged = await git(project, "diff", "--cached", "--name-only", "--relative", "-z")
    if set(paths).intersection(staged.split("\0")):
        await git(project, literal, "commit", "--only", "--message", message, *PATHS_ON_STDIN, stdin=names)
    return await git(project, "rev-parse", "--short", "HEAD")
