import subprocess
import sys

import pytest

from gatework.core import Workbench
from tests.support.runs import BRIEF, REPOSITORY, spec_of


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], check=True, capture_output=True, text=True).stdout


def test_the_example_writes_a_spec(project):
    assert python(REPOSITORY / "examples/brief_to_spec.py", BRIEF, project).endswith("done [8, 6, 8]\n")
    assert spec_of(project).stages == {"requirements", "design", "qa"}


@pytest.mark.parametrize(
    ("code", "unloaded"),
    [
        ("import gatework.core", ["pydantic", "textual"]),
        (
            "from gatework.core import Workbench; import gatework.core.running.driver",
            ["textual", "rich", "anthropic"],
        ),
        ("import gatework.cli.main, gatework.tui.app", ["pydantic", "anthropic"]),
        (
            "import gatework.cli.commands.check, gatework.cli.commands.impact",
            ["gatework.agents", "asyncio", "pydantic", "gherkin", "rich"],
        ),
    ],
)
def test_nothing_heavy_is_imported_before_it_is_needed(code, unloaded):
    assert (
        python("-c", f"{code}; import sys; print([name for name in {unloaded} if name in sys.modules])")
        == "[]\n"
    )


@pytest.mark.parametrize(
    "name", ["approve", "answer", "sign", "migrate", "renumber", "import_requirements", "land", "rollback"]
)
async def test_the_guard_knows_each_method_that_signs(project, name):
    call = f"from gatework.core import Workbench; Workbench().{getattr(Workbench, name).__name__}(it)"
    assert (await Workbench(project).guard(command=f"python -c '{call}'")).is_blocked
