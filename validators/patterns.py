"""Paths and gitignore-style patterns, as cards give them."""


def path_fault(path: str) -> str | None:
    if path.startswith(("/", "~")) or ".." in path.split("/"):
        return f"'{path}' leaves the project; give a path inside it"
    return f"'{path}' has a backslash; separate folders with /" if "\\" in path else None


def pattern_fault(pattern: str) -> str | None:
    """A leading slash anchors a pattern to the project."""
    bare = pattern.lstrip("!/")
    return path_fault(bare) if bare else f"'{pattern}' names no file; write ** for all"
