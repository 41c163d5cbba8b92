"""Projects that take seconds to build. The first test to need one builds it, and every other gets a copy."""

import asyncio
import os
import shutil

import pytest
from filelock import FileLock

from tests.support.crew import Crew
from tests.support.living import land
from tests.support.runs import Person


@pytest.fixture
def prepared(project, tmp_path_factory):
    """`prepared(build)` leaves the project as `await build(project)` once left it, in this or another worker."""
    temporary = tmp_path_factory.getbasetemp()
    shelf = (temporary.parent if "PYTEST_XDIST_WORKER" in os.environ else temporary) / "prepared"
    shelf.mkdir(exist_ok=True)

    def prepared(build):
        copy = shelf / build.__name__
        with FileLock(copy.with_suffix(".lock")):
            if not copy.exists():
                asyncio.run(build(project))
                shutil.copytree(project, copy)
                return project
        shutil.rmtree(project)
        return shutil.copytree(copy, project)

    return prepared


@pytest.fixture
def one_built(sums, prepared):
    """C1 doubles, and has not landed. The plan left the other two requirements out."""

    async def build_one(project):
        assert (await Crew(project).build()).status == "done"

    return prepared(build_one)


@pytest.fixture
def two_built(sums, prepared):
    """C1 doubles and C2, which comes after it, squares. Neither has landed."""

    async def build_two(project):
        crew = Crew(project, {"double": {}, "square": {"depends_on": ["double"]}})
        assert (await crew.build()).status == "done"

    return prepared(build_two)


@pytest.fixture
def two_landed(two_built, prepared):
    async def land_two(project):
        await land(project)

    return prepared(land_two)


@pytest.fixture
def all_landed(two_landed, prepared):
    """C3 negates, and so every requirement is proved."""

    async def land_all(project):
        crew = Crew(project, ["negate"])
        await crew.workbench().plan(answer=Person(), wait=True)
        assert (await crew.build()).status == "done"
        await land(project)

    return prepared(land_all)
