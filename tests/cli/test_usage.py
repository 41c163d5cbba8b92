import json
import re
import shutil
import subprocess

import pytest

from gatework.cli.arguments import parser_of
from gatework.cli.arguments.tree import commands_under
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


def test_the_help_lists_every_command_but_the_hook(capsys):
    with pytest.raises(SystemExit):
        main(["--help"])
    listed = re.findall(r"(?m)^  (\w+)  ", capsys.readouterr().out)
    assert sorted(listed) == sorted({one.name.split()[0] for one in commands_under(parser_of())} - {"hook"})


@pytest.mark.parametrize("command", ["check", "resume", "status"])
def test_a_command_in_a_subfolder_points_to_the_project_above(signed, command, capsys, monkeypatch):
    (signed / "src").mkdir()
    monkeypatch.chdir(signed / "src")
    main([command])
    assert f"There is a project in {signed}" in "".join(capsys.readouterr())
