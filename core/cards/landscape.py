"""What the splitter is shown of the project."""

import re
from pathlib import Path

from pydantic import BaseModel

from ...agents.contracts.interview import Excerpt
from ...validators.kinds import ROOT
from ...validators.text import clean
from ..workspace.repository import Repository
from ..workspace.survey import excerpts

MOST_FILES_SHOWN = 300
_NOT_CODE = re.compile(r"(?:^|/)(?:\.[^/]*|LICEN[CS]E[^/]*|COPYING|[^/]*\.(?:md|txt|rst|pdf|png|jpe?g))$")


class Landscape(BaseModel):
    """The project as it stands, without its spec."""

    files: list[str]
    excerpts: list[Excerpt]
    is_empty: bool


async def landscape_of(repository: Repository, commit: str | None, project: Path) -> Landscape:
    """`project` is a folder that holds the commit's files."""
    committed = await repository.files(commit) if commit else {}
    paths = [path for path in committed if not path.startswith(("../", f"{ROOT}/", ".rstack/"))]
    shallowest = sorted(paths, key=lambda path: path.count("/"))[:MOST_FILES_SHOWN]
    return Landscape(
        files=[clean(path) for path in sorted(shallowest)],
        excerpts=[excerpt for excerpt in await excerpts(project) if excerpt.path in committed],
        is_empty=all(_NOT_CODE.search(path) or path.startswith(".") for path in paths),
    )
