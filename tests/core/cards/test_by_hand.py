"""Cards from the command line, with no model: the person writes the tests and the code."""

import json
import re
import shutil
from pathlib import Path

import yaml

from tests.support.crew import code
from tests.support.repos import git, write

NAMES = ("double", "square", "negate")
TESTS = """
    from sums import *

    def test_dod_1_doubles(): assert (double(3), double(5)) == (6, 10)
    def test_dod_2_squares(): assert (square(3), square(5)) == (9, 25)
    def test_dod_3_negates(): assert (negate(3), negate(5)) == (-3, -5)
"""


def test_a_person_builds_a_card_by_hand_and_the_gate_judges_it(cli, sums):
    status, _, said = cli("plan", "--backend", "offline")
    assert (status, "Accept 1 card in 1 wave?" in said) == (3, True)
    assert "No model was used" in "".join(cli("answer")[1:])
    assert (cli("answer", "--accept")[0], cli("resume")[0]) == (0, 0)
    assert cli("build", "--backend", "offline", "--yes")[0] == 3
    worktree = Path(json.loads(cli("cards", "--json")[1])["cards"][0]["worktree"])

    def hand_in(files):
        write(worktree, files)
        assert cli("answer", "--pick", 1)[0] == 0
        return cli("resume")

    assert "write the code" in hand_in({"sums.py": "", "tests/test_sums.py": TESTS})[2]
    status, _, said = hand_in({"sums.py": code("double")["double.py"]})
    assert (status, "C1 gate: fail" in said, cli("land")[0]) == (3, True, 2)
    assert hand_in({"sums.py": "".join(code(name)[f"{name}.py"] for name in NAMES)})[0] == 0

    assert yaml.safe_load(cli("cards", "--yaml")[1]) == json.loads(cli("cards", "--json")[1])
    assert "test_dod_2_squares failed at the pinned commit" in cli("cards", "C1")[1]
    assert (cli("land")[0], (sums / "sums.py").exists()) == (3, False)
    assert (json.loads(cli("land", "--yes", "--json")[1])["landed"], cli("verify")[0]) == (True, 0)

    cli("change", "The system shall halve a number.", "--backend", "offline", "--yes")
    assert cli("build", "--yes")[0] == 3
    worktree = Path(json.loads(cli("cards", "--json")[1])["cards"][1]["worktree"])
    assert (
        "write the code"
        in hand_in({"tests/test_sums.py": TESTS + "    def test_dod_1_halves(): assert halve(4) == 2\n"})[2]
    )
    write(sums, {"sums.py": ""})
    assert (cli("verify")[0], cli("steer", "C1", "Again.")[0], cli("build", "C7")[0]) == (1, 2, 2)


def test_work_in_a_worktree_is_kept_when_rstack_is_deleted(cli, sums):
    status, _, said = cli("build", "--backend", "offline", "--yes")
    assert (status, "kept on" in said) == (3, False)
    worktree = Path(json.loads(cli("cards", "--json")[1])["cards"][0]["worktree"])
    write(worktree, {"sums.py": "an_afternoon = 1\n"})
    shutil.rmtree(sums / ".rstack")

    said = cli("build", "--backend", "offline", "--yes")[2]
    [branch] = re.findall(r"earlier work is kept on (\S+)\.", said)
    assert git(sums, "show", f"{branch}:sums.py").strip() == "an_afternoon = 1"
    assert not (worktree / "sums.py").exists()
