from pathlib import Path

from gatework.core.workspace.survey import excerpts
from tests.support.repos import write


async def test_the_module_that_the_entry_point_names_is_read_and_settings_are_not(project):
    fillers = {f"a{number}.py": "pass" for number in range(5)}
    write(project, fillers | {"main.py": "import rose, settings", "rose.py": "", "settings.py": ""})
    assert [one.path for one in await excerpts(project)] == ["main.py", "rose.py", "a0.py"]


async def test_gatework_s_own_code_is_not_taken_for_the_user_s():
    assert await excerpts(Path(__file__).parents[3]) == []
