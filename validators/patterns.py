"""Paths and gitignore-style patterns, as cards give them."""

import re


def path_fault(path: str) -> str | None:
    if path.startswith(("/", "~")) or ".." in path.split("/"):
        return f"'{path}' leaves the project; give a path inside it"
    return f"'{path}' has a backslash; separate folders with /" if "\\" in path else None


def pattern_fault(pattern: str) -> str | None:
    """A leading slash anchors a pattern to the project."""
    bare = pattern.lstrip("!/")
    ranges = (ends for inside in re.findall(r"\[([^]]*)]", bare) for ends in re.findall(r"(.)-(.)", inside))
    if any(low > high for low, high in ranges):
        return f"'{pattern}' has a range that runs backwards; write [[] for a bracket in a name"
    return path_fault(bare) if bare else f"'{pattern}' names no file; write ** for all"
