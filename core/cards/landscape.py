"""What the splitter is shown of the project."""

import re
from pathlib import Path

from ...validators.kinds import ROOT
from ...validators.text import clean
from ..workspace.repository import Repository
from ..workspace.survey import excerpts
from .splitter import Landscape

MOST_FILES_SHOWN = 300
_NOT_CODE = re.compile(r"(?:^|/)(?:\.[^/]*|LICEN[CS]E[^/]*|COPYING|[^/]*\.(?:md|txt|rst|pdf|png|jpe?g))$")


async def survey(repository: Repository, commit: str | None, project: Path) -> Landscape:
    """`project` is a folder that holds the commit's files."""
    listed = await repository.files(commit) if commit else {}
    paths = [path for path in listed if not path.startswith(("../", f"{ROOT}/", ".rstack/"))]
    shown = sorted(sorted(paths, key=lambda path: path.count("/"))[:MOST_FILES_SHOWN])
    telling = [one for one in await excerpts(project) if one.path in listed]
    return Landscape(
        files=[clean(path) for path in shown],
        excerpts=telling,
        is_empty=all(_NOT_CODE.search(path) or path.startswith(".") for path in paths),
    )
