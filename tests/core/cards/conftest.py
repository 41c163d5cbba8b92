import asyncio
import shutil

import pytest

from tests.support.crew import specified


@pytest.fixture(scope="session")
def _made():
    return []


@pytest.fixture
def sums(_made, project, runners, tmp_path_factory):
    """A repository with a small spec, and a runner to build it with."""
    if not _made:
        asyncio.run(specified(folder := tmp_path_factory.mktemp("sums")))
        shutil.rmtree(folder / ".rstack")
        _made.append(folder)
    shutil.copytree(_made[0], project, dirs_exist_ok=True)
    return project
