"""Works out from a project's own files how it is set up and tested."""

import json
import re
import shlex
import tomllib
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import Any

from pydantic import BaseModel

from ...cards.gate.runners import runners_in

Text = Callable[[str], str]

_PYTEST = "python3 -m pytest -q"
_VENV, _PIP = "python3 -m venv .venv", ".venv/bin/pip install -q"
_FOR_TESTS = ("test", "tests", "testing", "dev")
_MAKE_TEST = re.compile(r"^tests?[ \t]*:(?!=).*\n((?:\t.*\n?)*)", re.MULTILINE)
_INSTALLERS = {
    "package-lock.json": "npm ci",
    "pnpm-lock.yaml": "pnpm install --frozen-lockfile",
    "yarn.lock": "yarn install --frozen-lockfile",
}


class Recipe(BaseModel):
    setup: str = ""
    tests: str = ""


def recipe_for(paths: Collection[str], text: Text) -> Recipe:
    """`text` gives a file's content, or nothing if there is no such file."""
    node = _node(paths, text) if "package.json" in paths else None
    is_python = any(path.endswith(".py") for path in paths)
    if node and (node.tests or not is_python):
        return node
    if is_python:
        return Recipe(setup=_python_setup(paths, text), tests=_python_tests(paths, text))
    usual = {"go.mod": "go test ./...", "Cargo.toml": "cargo test"}
    return Recipe(tests=_make(text) or next((usual[manifest] for manifest in usual if manifest in paths), ""))


def _node(paths: Collection[str], text: Text) -> Recipe:
    manifest = _parsed(json.loads, text("package.json"))
    script = str(_table(manifest, "scripts").get("test", ""))
    has_dependencies = _table(manifest, "dependencies") or _table(manifest, "devDependencies")
    installer = next(
        (_INSTALLERS[lock_file] for lock_file in _INSTALLERS if lock_file in paths), "npm install"
    )
    if script.startswith("vitest") and "junit" not in script:
        tests = "vitest run --reporter=junit --outputFile=report.xml"
    elif script and "no test specified" not in script:
        tests = "npm test"
    elif any("node:test" in text(path) for path in paths if re.search(r"test.*js$", path)):
        tests = "node --test"
    else:
        tests = ""
    return Recipe(setup=installer if has_dependencies else "", tests=tests)


def _make(text: Text) -> str:
    rule = _MAKE_TEST.search(text("Makefile"))
    return f"make {rule[0].partition(':')[0].strip()}" if rule else ""


def _python_tests(paths: Collection[str], text: Text) -> str:
    """The gate reads pytest's report, and pytest also runs tests that were written for unittest."""
    rule = _MAKE_TEST.search(text("Makefile"))
    for script in (rule[1] if rule else "", _tox(text, "commands")):
        if command := _pytest_as_in(script):
            return command
    if any(re.search(r"(?:^|/)tests?\.py$", path) for path in paths):
        return f"{_PYTEST} -o 'python_files=test*.py *_test.py'"
    return _PYTEST


def _pytest_as_in(script: str) -> str:
    """Our command, with what the script's needs in order to load: a variable, a folder, a settings file."""
    command = next((runner.start for runner in runners_in([script]) if runner.kind == "pytest"), "")
    if not command or "{" in command:
        return ""
    launcher, _, options = re.split(r"(py\.?test)(?= |$)", command, maxsplit=1)
    environment = re.match(r"(?:\w+=\S* |(?:cd|export) \S+ && )*", launcher)
    prefix = environment[0] if environment else ""
    return f"{prefix}{_PYTEST}{options}" if prefix or options else ""


def _python_setup(paths: Collection[str], text: Text) -> str:
    manifest = _parsed(tomllib.loads, text("pyproject.toml"))
    packaging = text("setup.py") + text("setup.cfg")
    extras = [
        extra
        for extra in _FOR_TESTS
        if extra in _table(manifest, "project", "optional-dependencies")
        or re.search(rf"""(?s)extras_require.*?(?:["']{extra}["']\s*:|\n{extra}\s*=)""", packaging)
    ][:1]
    # A copy has no history to take a version from.
    versioned = re.search(r"setuptools.scm|hatch-vcs|use_scm_version", text("pyproject.toml") + packaging)
    version = "SETUPTOOLS_SCM_PRETEND_VERSION=0.0.1 " if versioned and "PKG-INFO" not in paths else ""
    if "uv.lock" in paths:
        return f"{version}uv sync --frozen{''.join(f' --extra {extra}' for extra in extras)} && uv pip install pytest"
    is_package = "setup.py" in paths or manifest.keys() & {"project", "build-system"}
    wanted = ["-e", "." + "".join(f"[{extra}]" for extra in extras)] if is_package else []
    wanted += (word for path in _requirement_files(paths) for word in ("-r", path))
    named = () if extras else _test_packages(manifest, text)
    return f"{_VENV} && {version}{_PIP} {shlex.join([*wanted, *dict.fromkeys([*named, 'pytest'])])}"


def _requirement_files(paths: Collection[str]) -> list[str]:
    def first(*patterns: str) -> list[str]:
        return [path for pattern in patterns for path in paths if re.fullmatch(pattern, path)][:1]

    for_tests = r"requirements[-_./]{0}\.txt|{0}[-_./]requirements\.txt"
    return first(r"requirements\.txt") + first(*map(for_tests.format, _FOR_TESTS))


def _test_packages(manifest: dict[str, Any], text: Text) -> Iterator[str]:
    groups = _table(manifest, "dependency-groups")
    listed: list[object] = next((groups[extra] for extra in _FOR_TESTS if extra in groups), list[object]())
    for entry in listed or _tox(text, "deps").split("\n"):
        if isinstance(entry, str) and re.fullmatch(r"\s*[A-Za-z][\w.\[\],<>=!~ -]*", entry):
            yield entry.replace(" ", "")


def _tox(text: Text, key: str) -> str:
    section = re.search(r"(?ms)^\[testenv\]\n(.*?)(?=^\[|\Z)", text("tox.ini"))
    value = re.search(rf"(?m)^{key}\s*=(.*(?:\n[ \t]+.*)*)", section[1] if section else "")
    return value[1].replace("{envpython}", "python") if value else ""


def _parsed(parse: Callable[[str], object], text: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        return _table({"": parse(text)}, "")
    return {}


def _table(fields: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        fields = fields[key] if isinstance(fields.get(key), dict) else dict[str, Any]()
    return fields
