"""The parts of a shared file, such as pyproject.toml or package.json, that reach the runner."""

import configparser
import json
import posixpath
import re
import tomllib
from typing import Any

from ....validators.code.change import is_test_side
from .calls import Calls, package_field, scripts_in
from .change import CodeChange

_RUNNER_KEYS = ("jest", "mocha", "ava", "vitest", "tap", "c8", "nyc")
_LIFECYCLE = {"test", "pretest", "posttest", "preinstall", "install", "postinstall", "prepare"}
_ALIAS = re.compile(r'"([^"]+)": "([^"]+)"')


def changed_settings(path: str, change: CodeChange, calls: Calls, tools: set[str]) -> list[str]:
    """`tools` are the checkers that the commands call, whose settings count too."""
    before, after = (
        _settings(posixpath.basename(path), export.text(export.links.get(path, path)), calls, tools)
        for export in (change.before, change.after)
    )
    return sorted(key for key in before.keys() | after.keys() if before.get(key) != after.get(key))


def _settings(name: str, text: str, calls: Calls, tools: set[str]) -> dict[str, Any]:
    try:
        match name:
            case "pyproject.toml":
                settings = _in_pyproject(text, tools)
            case "setup.cfg" | "tox.ini":
                settings = _in_ini(text, tools)
            case "package.json":
                settings = _in_package(text, calls)
            case _:
                return {}
    except (tomllib.TOMLDecodeError, configparser.Error, AttributeError, TypeError, RecursionError):
        return {"its syntax": text}
    return {key: value for key, value in settings.items() if value}


def _in_pyproject(text: str, tools: set[str]) -> dict[str, Any]:
    document = tomllib.loads(text)
    tables = document.get("tool", {})
    # To register a marker selects nothing.
    for options in (tables.get("pytest", {}), tables.get("pytest", {}).get("ini_options", {})):
        options.pop("markers", None)
    entry_points = document.get("project", {}).get("entry-points", {})
    poetry_plugins = tables.get("poetry", {}).get("plugins", {})
    return {
        **{f"[tool.{name}]": tables.get(name) for name in ("pytest", *tools)},
        "pytest11": entry_points.get("pytest11") or poetry_plugins.get("pytest11"),
        "the pytest script": document.get("project", {}).get("scripts", {}).get("pytest"),
    }


def _in_ini(text: str, tools: set[str]) -> dict[str, Any]:
    parser = configparser.RawConfigParser(strict=False)
    parser.read_string(text)
    sections = (name for name in parser.sections() if name.startswith(("pytest", "tool:pytest", *tools)))
    return {
        **{f"[{name}]": dict(parser[name]) for name in sections},
        "pytest11": parser.get("options.entry_points", "pytest11", fallback=None),
    }


def _in_package(text: str, calls: Calls) -> dict[str, Any]:
    scripts, aliases = scripts_in(text), _ALIAS.findall(json.dumps(package_field(text, "imports")))
    return {
        "the tests' part of imports": [alias for alias in aliases if is_test_side(alias[1])],
        **{f"scripts.{name}": scripts.get(name) for name in calls.package_scripts | _LIFECYCLE},
        **{key: package_field(text, key) for key in _RUNNER_KEYS},
    }
