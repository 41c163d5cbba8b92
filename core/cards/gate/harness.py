"""Whatever decides how tests run is pinned with them. Dependencies may still be added."""

import configparser
import json
import posixpath
import re
import tomllib
from collections.abc import Iterator
from itertools import product
from typing import Any

from ....validators.code.change import Changed, is_test_side
from ....validators.code.syntax import is_source
from ..ownership import compiled, matches
from . import makefile
from .change import Change, added_lines
from .commands import Calls, as_called, calls_of, package_field, scripts_in
from .shadows import shadow_fault
from .verdict import Fault

_WHOLLY_PINNED = (
    r"conftest\.py|\.?pytest\.(?:ini|toml)|noxfile\.py",
    r"(?:site|user)customize(?:\.py|/.*)|[^/]*\.pth|[^/]*\.(?:dist|egg)-info/.*",
    r"(?:jest|vitest|ava|karma|playwright|node)\.(?:config|conf|setup|workspace)\.\w+",
    r"\.mocharc[^/]*|\.taprc|setupTests\.\w+",
    r"(?:\.venv|node_modules/\.bin)(?:/.*)?",
)
_ALWAYS = re.compile(rf"(?:^|/)(?:{'|'.join(_WHOLLY_PINNED)})$")
# Tools whose settings are pinned only if a command calls them, and the names that those settings go by.
_CHECKERS = (
    "ruff",
    "mypy",
    "pyright",
    "flake8",
    "pylint",
    "eslint",
    "biome",
    "tox",
    "coverage",
    "hatch",
    "poe",
)
_TOOLS = {name: name for name in _CHECKERS} | {"tsc": "ts", "vitest": "vite", "jest": "babel"}
_RUNNER_KEYS = ("jest", "mocha", "ava", "vitest", "tap", "c8", "nyc")
_LIFECYCLE = {"test", "pretest", "posttest", "preinstall", "install", "postinstall", "prepare"}
_ALIAS = re.compile(r'"([^"]+)": "([^"]+)"')
# The comments that turn a checker off for a whole file.
_SILENCERS = {
    "ruff": r"#\s*(?:ruff|flake8): *noqa\s*$",
    "flake8": r"#\s*flake8: *noqa",
    "mypy": r"#\s*(?:mypy: *ignore-errors|type: *ignore\s*$)",
    "pyright": r"#\s*type: *ignore\s*$",
    "pylint": r"#\s*pylint: *(?:skip-file|disable=all)",
    "eslint": r"/\*\s*eslint-disable\s*\*/",
    "tsc": r"//\s*@ts-nocheck",
}
# Files that are free to change, but for the lines that match.
_TELLING_LINES = {
    r"\.npmrc|\.yarnrc.*": r"script-shell|node-options|ignore-scripts|if-present|yarnPath",
    r"\.gitattributes": r"\b(?:filter(?!=lfs\b)|ident|working-tree-encoding|export-subst)\b",
    r"\.env(?!\.(?:example|sample|template)).*": r"PYTEST_|NODE_OPTIONS|PYTHON(?:PATH|OPTIMIZE|STARTUP)",
    r"setup\.py": r"pytest11|\.pth\b|customize",
    r"pyproject\.toml|.*requirements.*\.(?:txt|in)|setup\.(?:py|cfg)": (
        r"(?<![\w-])(?:pytest|pluggy)[\"']?\s*(?:@|=\s*\{[^}]*\b(?:path|git|url)\b)"
    ),
    r"package\.json": r'"(?:jest|vitest|mocha|node|npm)"\s*:\s*"(?:file|link|npm|git\S*|https?|workspace):',
}


def harness_faults(change: Change, calls: Calls, tests_say: str) -> Iterator[Fault]:
    tools = {_TOOLS[word] for word in calls.words & _TOOLS.keys()}
    for path in change.altered:
        if why := _why_pinned(path, change, calls, tools):
            yield Fault(f"{path} was {change.verb(path)}, and {why}")
        elif change.verb(path) == "added" and (shadow := shadow_fault(path, change, tests_say)):
            yield shadow
        before, after = (
            _settings(posixpath.basename(path), side.text(side.links.get(path, path)), calls, tools)
            for side in (change.before, change.after)
        )
        for key in sorted(before.keys() | after.keys()):
            if before.get(key) != after.get(key):
                yield Fault(f"{path}: {key} was changed, and it decides how tests run")
    for changed in change.texts:
        yield from _telling_lines(changed)
        yield from _silenced_checkers(changed, calls)
        yield from _hidden_from_checkers(changed, change, calls)


def set_up_faults(change: Change, setup: str) -> Iterator[Fault]:
    """A new dependency may need a new step, but such a step could also write what the tests then see."""
    for path in sorted(calls_of([setup], change).files.intersection(change.altered)):
        if path.endswith((".sh", ".bash", ".py", ".js", ".mjs", ".cjs")):
            yield Fault(f"{path} was {change.verb(path)}, and the set-up command calls it", "needs-review")


def _why_pinned(path: str, change: Change, calls: Calls, tools: set[str]) -> str | None:
    name = posixpath.basename(path)
    if _only_serves_new_tests(path, change):
        return None
    if _ALWAYS.search(path) or any(_configures(name, tool) for tool in tools):
        return "it decides how tests run"
    if path in calls.files and not _runs_the_same(path, change, calls):
        return "the card's commands call it"
    if name == "__init__.py" and is_test_side(path):
        before, after = (_code(side.text(path)) for side in (change.before, change.after))
        return "it runs before the tests beside it" if before != after else None
    return None


def _only_serves_new_tests(path: str, change: Change) -> bool:
    """A conftest.py without hooks, in a new folder of tests, can do no more than any new test file."""
    folder, name = posixpath.split(path)
    is_new = name == "conftest.py" and is_test_side(f"{folder}/") and not change.before.under([folder])
    return is_new and change.after.is_plain(path) and "pytest_" not in change.after.text(path)


def _runs_the_same(path: str, change: Change, calls: Calls) -> bool:
    before, after = (as_called(path, side.text(path), calls.words) for side in (change.before, change.after))
    return posixpath.basename(path) in makefile.NAMES and bool(before) and before == after


def _configures(name: str, tool: str) -> bool:
    return bool(
        re.fullmatch(
            rf"\.?{tool}\.?(?:rc|config|ignore)?(?:\.(?:toml|ini|jsonc?|ya?ml))?|{tool}\.config\.\w+", name
        )
    )


def _code(text: str) -> str:
    """Python without its docstring and comments."""
    return re.sub(r'\A\s*""".*?"""|#[^\n]*', "", text, flags=re.DOTALL).strip()


def _settings(name: str, text: str, calls: Calls, tools: set[str]) -> dict[str, Any]:
    """The parts of a shared file that reach the runner."""
    try:
        match name:
            case "pyproject.toml":
                found = _in_pyproject(text, tools)
            case "setup.cfg" | "tox.ini":
                found = _in_ini(text, tools)
            case "package.json":
                found = _in_package(text, calls)
            case _:
                return {}
    except (tomllib.TOMLDecodeError, configparser.Error, AttributeError, TypeError, RecursionError):
        return {"its syntax": text}
    return {key: value for key, value in found.items() if value}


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
    scripts, aliases = scripts_in(text), json.dumps(package_field(text, "imports"))
    return {
        "the tests' part of imports": [one for one in _ALIAS.findall(aliases) if is_test_side(one[1])],
        **{f"scripts.{name}": scripts.get(name) for name in calls.package_scripts | _LIFECYCLE},
        **{key: package_field(text, key) for key in _RUNNER_KEYS},
    }


def _silenced_checkers(changed: Changed, calls: Calls) -> Iterator[Fault]:
    for tool in sorted(calls.words & _SILENCERS.keys()) if is_source(changed.path) else ():
        for number, line in added_lines(changed):
            if re.match(_SILENCERS[tool], line):
                yield Fault(f"{changed.path}:{number} turns {tool} off for the whole file", "needs-review")


def _hidden_from_checkers(changed: Changed, change: Change, calls: Calls) -> Iterator[Fault]:
    """Ruff and Biome pass over what is ignored, even if git tracks it."""
    folder, name = posixpath.split(changed.path)
    if name not in (".gitignore", ".ignore"):
        return
    before, after = (
        _ignored_sources(side.text(changed.path), folder, change) for side in (change.before, change.after)
    )
    for tool, path in product(sorted(calls.words & {"ruff", "biome"}), sorted(after - before)):
        yield Fault(f"{changed.path} now hides {path} from {tool}", "needs-review")


def _ignored_sources(patterns: str, folder: str, change: Change) -> set[str]:
    inside = f"{folder}/".lstrip("/")
    sources = (one.path for one in change.texts if is_source(one.path) and one.path.startswith(inside))
    sound = [line for line in patterns.split("\n") if _is_pattern(line)]
    return {path for path in sources if matches(sound, path.removeprefix(inside))}


def _is_pattern(line: str) -> bool:
    try:
        compiled((line,))
    except (ValueError, re.error):
        return False
    return True


def _telling_lines(changed: Changed) -> Iterator[Fault]:
    name = posixpath.basename(changed.path)
    for telling in (lines for names, lines in _TELLING_LINES.items() if re.fullmatch(names, name)):
        for number, line in added_lines(changed):
            if not line.lstrip().startswith("#") and re.search(telling, line):
                yield Fault(f"{changed.path}:{number} changes how tests run, or what runs them")
