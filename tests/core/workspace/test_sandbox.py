import os
import shlex
import socket
import venv
from dataclasses import replace
from pathlib import Path

import pytest

from gatework.core.workspace.sandbox import Box, why_no_sandbox
from tests.support.browser import CHROMIUM
from tests.support.repos import write

pytestmark = pytest.mark.skipif(why_no_sandbox() is not None, reason=why_no_sandbox() or "")


@pytest.fixture
def box(tmp_path, project, runners):
    write(
        project, {"slug.py": "WHERE = 'checkout'\n", ".rstack/runs/journal": "private\n", ".env": "private\n"}
    )
    write(tmp_path / "tree", {"slug.py": "WHERE = 'tree'\n", "tests/unit/test_a.py": "pinned\n"})
    return Box(tmp_path / "tree", project, "", sandboxed=True, timeout=60, pinned=["tests/unit/test_a.py"])


@pytest.fixture
def on_path(monkeypatch):
    return lambda folder: monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")


def program(path, text):
    write(path.parent, {path.name: f"#!/bin/sh\n{text}\n"})
    path.chmod(0o755)


async def said(box, command):
    ran = await box.run(command)
    assert ran.ok, ran.output
    return ran.output.strip()


async def test_only_the_tree_is_written_to(box, tmp_path, on_path):
    program(tmp_path / "tools/bin/tool", "true")
    on_path(tmp_path / "tools/bin")
    outside = [box.checkout / "new", tmp_path / "new", tmp_path / "tools/bin/new", Path.home() / "new"]

    await box.run(f"touch new tests/unit/new {shlex.join(map(str, outside))}")

    assert (box.tree / "new").exists()
    assert (box.tree / "tests/unit/new").exists()
    assert not any(path.exists() for path in outside)
    assert await said(box, "for one in / /usr /usr/bin /etc; do test -w $one && echo $one; done; true") == ""


async def test_a_read_only_box_cannot_write_to_the_tree(box):
    assert "Read-only" in (await replace(box, writable=False).run("touch new")).output
    assert not (box.tree / "new").exists()


@pytest.mark.parametrize(
    "command",
    [
        "echo x > tests/unit/test_a.py",
        "rm tests/unit/test_a.py",
        "echo x > tests/unit/new && mv tests/unit/new tests/unit/test_a.py",
        "mv tests/unit tests/old",
        "mv tests old",
        "ln tests/unit/test_a.py tests/unit/alias && echo x > tests/unit/alias",
    ],
)
async def test_a_pinned_test_is_read_only(box, command):
    assert not (await box.run(command)).ok
    assert (box.tree / "tests/unit/test_a.py").read_text() == "pinned\n"


async def test_only_the_set_up_has_the_network(box):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f'python -c "import socket; socket.create_connection({server.getsockname()}, 10)"'

        assert "ConnectionRefusedError" in (await box.run(connect)).output
        assert (await box.set_up(connect)).ok


async def test_the_tests_see_what_the_set_up_put_in_the_cache_folder(box):
    browsers = "${XDG_CACHE_HOME:-$HOME/.cache}/browsers"
    assert (await box.set_up(f"mkdir -p {browsers} && echo fetched > {browsers}/one")).ok

    assert await said(box, f"cat {browsers}/one") == "fetched"


async def test_downloaded_packages_are_kept_for_the_next_copy(box, tmp_path):
    assert (await box.set_up("mkdir $npm_config_cache $PIP_CACHE_DIR $UV_CACHE_DIR")).ok

    assert (
        await replace(box, tree=tmp_path / "next").set_up("ls $npm_config_cache $PIP_CACHE_DIR $UV_CACHE_DIR")
    ).ok


@pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")
async def test_the_system_s_browser_can_show_a_page(box):
    write(box.tree, {"page.html": "<script>document.write(6 * 7)</script>"})

    assert "</script></head><body>42<" in await said(
        box, "chromium --headless --no-sandbox --dump-dom page.html"
    )


async def test_tests_can_still_talk_to_a_server_of_their_own(box):
    code = (
        "import socket as s; one = s.create_server(('127.0.0.1', 0)); s.create_connection(one.getsockname())"
    )

    assert (await box.run(f'python -c "{code}"')).ok


async def test_the_home_folder_and_the_checkout_s_own_files_are_out_of_sight(box, on_path):
    home = Path.home()
    private = [home / "notes", home / ".local/share/notes", home / "papers/notes", home / "lib/notes"]
    write(home, {str(path): "private\n" for path in private} | {"bin/papers": home / "papers"})
    write(box.checkout, {"lib/a": ""})
    for folder in (home / "bin", home / ".local/bin", box.checkout / "bin"):
        program(folder / "tool", "true")
        on_path(folder)
    on_path(home)
    private += [box.checkout / ".rstack/runs/journal", box.checkout / ".env"]

    for run in (box.run, box.set_up):
        ran = await run(f"cat {shlex.join(map(str, private))}")
        assert ran.output.count("No such file") == len(private), ran.output
    assert await said(box, "tool && ls -A ~") == ""


async def test_a_tree_inside_the_checkout_sees_its_tools_but_not_the_state_beside_it(box, on_path):
    program(box.checkout / ".venv/bin/tool", "echo found")
    on_path(box.checkout / ".venv/bin")
    inside = replace(box, tree=box.checkout / ".rstack/trees/C1")

    assert await said(inside, "tool; ls ../..") == "found\ntrees"


@pytest.mark.parametrize("sandboxed", [True, False])
async def test_no_key_is_in_the_environment(box, monkeypatch, sandboxed):
    for name in ("ANTHROPIC_API_KEY", "GITHUB_TOKEN", "SSH_AUTH_SOCK", "ANYTHING_ELSE"):
        monkeypatch.setenv(name, "private")
    monkeypatch.setenv("PIP_CLIENT_CERT", "/private")
    monkeypatch.setenv("PIP_INDEX_URL", "https://me:" + "private@mirror.invalid/simple")
    monkeypatch.setenv("npm_config_registry", "https://mirror.invalid/npm")
    box = replace(box, sandboxed=sandboxed)

    await box.run("env > run.txt")
    await box.set_up("env > set-up.txt")

    in_run, in_set_up = ((box.tree / name).read_text() for name in ("run.txt", "set-up.txt"))
    assert "=private" not in in_run + in_set_up
    assert "PIP_CLIENT_CERT" not in in_set_up
    assert "private@" not in in_set_up
    assert "mirror.invalid/npm" in in_set_up
    assert "mirror.invalid" not in in_run


async def test_a_venv_under_home_works_and_cannot_be_changed(box, on_path):
    folder = Path.home() / "envs/work"
    venv.create(folder, symlinks=True)
    write(next(folder.glob("lib/*/site-packages")), {"only_here.py": "print('imported')\n"})
    on_path(folder / "bin")

    assert await said(box, "python -m only_here") == "imported"
    assert "Read-only" in (await box.set_up(f"touch {folder}/new")).output


async def test_a_link_in_local_bin_brings_its_install_along(box, on_path):
    install = Path.home() / ".local/share/tools/lint"
    program(install / "bin/lint", f"cat {install}/lib/greeting")
    write(
        Path.home(),
        {".local/bin/lint": Path("../share/tools/lint/bin/lint"), f"{install}/lib/greeting": "hi\n"},
    )
    on_path(Path.home() / ".local/bin")

    assert await said(box, "lint") == "hi"


async def test_pyenv_shims_work(box, on_path, monkeypatch):
    root = Path.home() / ".pyenv"
    monkeypatch.delenv("PYENV_ROOT", raising=False)
    program(root / "shims/python9", 'exec "$PYENV_ROOT/versions/$(cat "$PYENV_ROOT/version")/bin/python9"')
    program(root / "versions/9.0/bin/python9", "echo nine")
    write(root, {"version": "9.0\n"})
    on_path(root / "shims")

    assert await said(box, "python9") == "nine"


async def test_a_toolchain_behind_a_linked_folder_works(box, on_path):
    install = Path.home() / ".nvm/versions/node/v99"
    program(install / "lib/node_modules/tool/bin/tool.js", "echo found")
    write(
        Path.home(),
        {f"{install}/bin/tool": Path("../lib/node_modules/tool/bin/tool.js"), ".nvm/current": install},
    )
    on_path(Path.home() / ".nvm/current/bin")

    assert await said(box, "tool") == "found"


@pytest.mark.parametrize("sandboxed", [True, False])
@pytest.mark.parametrize("place", ["loans/.venv", "elsewhere"])
async def test_an_editable_install_of_the_checkout_imports_the_tree(box, tmp_path, on_path, place, sandboxed):
    venv.create(tmp_path / place, symlinks=True)
    write(next((tmp_path / place).glob("lib/*/site-packages")), {"slug.pth": f"{box.checkout}\n"})
    on_path(tmp_path / place / "bin")
    ask = "cd tests && python -c 'import slug, sys; print(slug.WHERE, sys.prefix)'"

    assert await said(replace(box, sandboxed=sandboxed), ask) == f"tree {tmp_path / place}"


async def test_the_set_up_s_own_venv_comes_first(box):
    assert (await box.set_up("python -m venv --without-pip .venv")).ok

    assert await said(box, "python -c 'import sys; print(sys.prefix)'") == str(box.tree / ".venv")
