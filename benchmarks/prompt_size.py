"""All prompt files of the three stages, together."""

import sys

from .common import REPOSITORY, report


def main() -> bool:
    sizes = [path.stat().st_size for path in (REPOSITORY / "agents/prompts").rglob("*.md")]
    return report("prompts, KB", sum(sizes) / 1000, 50, f"{len(sizes)} files")


if __name__ == "__main__":
    sys.exit(not main())
