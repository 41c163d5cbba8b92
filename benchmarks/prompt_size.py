"""All prompt files of the three spec stages, together."""

import sys

from .common import REPOSITORY, report


def main() -> bool:
    prompts = (REPOSITORY / "agents/prompts").rglob("*.md")
    sizes = [path.stat().st_size for path in prompts if path.parent.name in ("prompts", "shared")]
    return report("prompts, KB", sum(sizes) / 1000, 50, f"{len(sizes)} files")


if __name__ == "__main__":
    sys.exit(not main())
