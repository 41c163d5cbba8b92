"""Whatever decides how tests run is pinned with them. Dependencies may still be added."""

import configparser
import posixpath
import re
import sys
import tomllib
from collections.abc import Iterator
from typing import Any

from ....validators.code.signs import is_test_side
from .change import Change
from .commands import Calls, package_field
from .verdict import Fault

_ALWAYS = re.compile(
    r"(?:^|/)(?:conftest\.py|\.?pytest\.(?:ini|toml)|noxfile\.py|(?:site|user)customize(?:\.py|/.*)|[^/]*\.pth"
    r"|[^/]*\.(?:dist|egg)-info/.*|(?:jest|vitest|ava|karma|playwright|node)\.(?:config|conf|setup|workspace)\.\w+"
    r"|\.mocharc[^/]*|\.taprc|setupTests\.\w+)$"
)
# Checkers whose settings are pinned only if a command calls them, and the names that those settings go by.
_TOOLS = {
    name: name
    for name in ("ruff", "mypy", "pyright", "flake8", "pylint", "eslint", "biome", "tox", "coverage")
} | {"tsc": "ts", "vitest": "vite", "jest": "babel", "hatch": "hatch", "poe": "poe"}
_RUNNER_MODULES = {"pytest", "_pytest", "pluggy", "iniconfig", "unittest", "doctest", "xdist", "hypothesis"}
_RUNNER_KEYS = ("jest", "mocha", "ava", "vitest", "tap", "c8", "nyc")
_LIFECYCLE = {"test", "pretest", "posttest", "preinstall", "install", "postinstall", "prepare"}
_TELLING_LINES = {
    r"\.npmrc|\.yarnrc.*": r"script-shell|node-options|ignore-scripts|if-present|yarnPath",
    r"\.gitattributes": r"\b(?:filter|ident|working-tree-encoding|export-ignore|export-subst)\b",
    r"\.env.*": r"PYTEST_|NODE_OPTIONS|PYTHON(?:PATH|OPTIMIZE|STARTUP)",
    r"setup\.py": r"pytest11|\.pth\b|customize",
    r"pyproject\.toml|package\.json|.*requirements.*\.(?:txt|in)|setup\.(?:py|cfg)": (
        r"\b(?:pytest|pluggy|jest|vitest|mocha|node)[\"']?\s*"
        r"(?:@|:\s*\"(?:file|link|npm|git|github|https?|workspace|\.)|=\s*\{[^}]*\b(?:path|git|url)\b)"
    ),
}


def harness_faults(change: Change, calls: Calls, tests_say: str) -> Iterator[Fault]:
    tools = {_TOOLS[word] for word in calls.words & _TOOLS.keys()}
    for path in change.paths:
        name, verb = posixpath.basename(path), change.verb(path)
        if _ALWAYS.search(path) or any(
            re.fullmatch(
                rf"\.?{one}\.?(?:rc|config|ignore)?(?:\.(?:toml|ini|jsonc?|ya?ml))?|{one}\.config\.\w+", name
            )
            for one in tools
        ):
            yield Fault(f"{path} was {verb}, and it decides how tests run")
        elif path in calls.files:
            yield Fault(f"{path} was {verb}, and the card's commands call it")
        elif (
            name == "__init__.py"
            and is_test_side(path)
            and _code(change.after.text(path)) != _code(change.before.text(path))
        ):
            yield Fault(f"{path} was {verb}, and it runs before the tests beside it")
        elif verb == "added":
            yield from _shadows(path, change, tests_say)
        before, after = (
            _settings(name, side.text(path), calls, tools) for side in (change.before, change.after)
        )
        for key in sorted(before.keys() | after.keys()):
            if before.get(key) != after.get(key):
                yield Fault(f"{path}: {key} was changed, and it decides how tests run")
    yield from _telling_lines(change)


def _settings(name: str, text: str, calls: Calls, tools: set[str]) -> dict[str, Any]:
    """The parts of a shared file that reach the runner."""
    found: dict[str, Any]
    try:
        match name:
            case "pyproject.toml":
                found = _in_pyproject(tomllib.loads(text), tools)
            case "setup.cfg" | "tox.ini":
                parser = configparser.RawConfigParser(strict=False)
                parser.read_string(text)
                wanted = ("pytest", "tool:pytest", *tools)
                found = {f"[{one}]": dict(parser[one]) for one in parser.sections() if one.startswith(wanted)}
                found["pytest11"] = parser.get("options.entry_points", "pytest11", fallback=None)
            case "package.json":
                scripts: dict[str, str] = package_field(text, "scripts") or {}
                found = {f"scripts.{one}": scripts.get(one) for one in calls.package_scripts | _LIFECYCLE}
                found |= {key: package_field(text, key) for key in _RUNNER_KEYS}
            case _:
                return {}
    except (tomllib.TOMLDecodeError, configparser.Error, AttributeError, RecursionError):
        return {"its syntax": text}
    return {key: value for key, value in found.items() if value}


def _in_pyproject(document: dict[str, Any], tools: set[str]) -> dict[str, Any]:
    found = {f"[tool.{one}]": document.get("tool", {}).get(one) for one in ("pytest", *tools)}
    plugins = document.get("project", {}).get("entry-points", {}) or document.get("tool", {}).get(
        "poetry", {}
    ).get("plugins", {})
    return found | {"pytest11": plugins.get("pytest11")}


def _telling_lines(change: Change) -> Iterator[Fault]:
    for changed in change.texts:
        for names, telling in _TELLING_LINES.items():
            if re.fullmatch(names, posixpath.basename(changed.path)):
                for number, line in enumerate(changed.text.split("\n"), 1):
                    if (
                        number in changed.added
                        and not line.lstrip().startswith("#")
                        and re.search(telling, line)
                    ):
                        yield Fault(f"{changed.path}:{number} changes how tests run, or what runs them")


def _shadows(path: str, change: Change, tests_say: str) -> Iterator[Fault]:
    """Python puts the project's folder, and the tests' own, ahead of everything installed."""
    module = re.fullmatch(r"(?:(.*)/)??(\w+)(?:/__(?:init|main)__)?(?:\.[\w-]+)?\.(?:py|pyc|so)", path)
    if module is None or f"{module[1]}/__init__.py" in change.after.files:
        return
    folder, name = module[1] or "", module[2]
    is_imported = re.search(rf"(?:import|from) {name}\b", tests_say)
    if name in _RUNNER_MODULES:
        yield Fault(f"{path} was added, and would be imported in place of {name}")
    elif is_test_side(path) and is_imported and not name.startswith("test"):
        yield Fault(f"{path} was added among the tests, which would import it in place of the product")
    elif name in sys.stdlib_module_names and not is_imported and (not folder or is_test_side(path)):
        yield Fault(
            f"{path} would be imported in place of Python's own {name}, by the runner too", "needs-review"
        )


def _code(text: str) -> str:
    return re.sub(r'\A\s*""".*?"""|#[^\n]*', "", text, flags=re.DOTALL).strip()
