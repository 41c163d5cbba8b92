"""The files that the product wrote in format 1."""

import re
from pathlib import Path

from tests.support.repos import write

SAMPLES = Path(__file__).with_name("format-1")


def unpack(sample, project):
    """Dots and suffixes are as they are here so that git, pytest and ruff leave the samples alone."""
    for path in (SAMPLES / sample).rglob("*.*"):
        name = re.sub(r"^(?=sdlc/|rstack/)", ".", str(path.relative_to(SAMPLES / sample)))
        write(project, {name.removesuffix(".txt"): path.read_bytes()})
