"""Small real repositories, and the gate on them."""

import compileall
import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import yaml

from tests.support.runs import git

_SETTINGS = "[user]\nname = Test\nemail = test@example.invalid\n[maintenance]\nauto = false\n"
_PYTEST = ("pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments", "py")


def lean_python(folder):
    """A Python with pytest and no plug-ins, which starts several times faster than ours. Gives its bin folder."""
    # A distribution's build is optimised, and ours may not be.
    python = shutil.which("python{}.{}".format(*sys.version_info), path=os.defpath) or sys.executable
    subprocess.run([python, "-m", "venv", "--without-pip", folder], check=True)
    packages = next(folder.glob("lib/*/site-packages"))
    for name in _PYTEST:
        origin = Path(importlib.util.find_spec(name).origin)
        if origin.name == "__init__.py":
            shutil.copytree(origin.parent, packages / name)
        else:
            shutil.copy2(origin, packages)
    for metadata in origin.parent.glob("pluggy-*.dist-info"):
        shutil.copytree(metadata, packages / metadata.name)
    shutil.copy(Path(__file__).with_name("quick_start.py"), packages)
    (packages / "quick_start.pth").write_text("import quick_start\n")
    # The gate lets no run write bytecode, so whatever is missing would be compiled at every start.
    compileall.compile_dir(packages, rx=re.compile(r"pygments/\w+/"), quiet=2)
    script = folder / "bin/pytest"
    script.write_text(f"#!{folder}/bin/python\nimport pytest\nraise SystemExit(pytest.console_main())\n")
    script.chmod(0o755)
    return folder / "bin"


def write(folder, files):
    """Text is dedented, a Path makes a link, and None deletes."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        if isinstance(content, Path):
            path.symlink_to(content)
        elif content is not None:
            path.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())
            path.chmod(0o755 if name.endswith(".sh") else 0o644)


def init(folder):
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "-q", "-b", "main")
    with (folder / ".git/config").open("a") as config:
        config.write(_SETTINGS)


def commit(folder, files=None):
    write(folder, files or {})
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", "Change")
    return git(folder, "rev-parse", "HEAD").strip()


def card_file(project, card):
    path = project.parent / "card.yaml"
    path.write_text(yaml.safe_dump({"id": "C1", "title": "Slugify titles"} | card))
    return path


def not_passed(verdict):
    return {check.name: check.status for check in verdict.checks if check.status not in ("pass", "skipped")}


def evidence(verdict, name):
    return next(check.evidence for check in verdict.checks if check.name == name)
