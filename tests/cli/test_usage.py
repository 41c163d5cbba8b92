import json
import shutil
import subprocess

import pytest

from gatework.cli.main import main

# Each prints what Tab offers after `gatework spec --thr`.
_ASK = {
    "bash": """source ./gatework; COMP_WORDS=(gatework spec --thr) COMP_CWORD=2
        $(complete -p gatework | sed -E 's/.*-F (\\S+).*/\\1/'); echo "${COMPREPLY[@]}" """,
    "fish": "function gatework; end; source ./gatework; complete --do-complete 'gatework spec --thr'",
}


@pytest.mark.parametrize(
    "arguments", [["check", "--nope"], ["spec", "--budget", "much"], ["impact"], ["nope"]]
)
def test_a_bad_flag_is_refused_in_json_too(cli, arguments):
    assert cli(*arguments)[:2] == (2, "")
    status, printed, said = cli(*arguments, "--json")
    assert (status, said.startswith("usage: gatework")) == (2, True)
    assert said.endswith(f"gatework: {json.loads(printed)['error']}\n")


@pytest.mark.parametrize("shell", _ASK)
def test_a_shell_completes_a_flag(shell, tmp_path, capsys):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    assert main(["completion", shell]) == 0
    (tmp_path / "gatework").write_text(capsys.readouterr().out)

    offered = subprocess.run([shell, "-c", _ASK[shell]], cwd=tmp_path, capture_output=True, text=True)
    assert offered.stdout.split()[:1] == ["--through"], offered.stderr
