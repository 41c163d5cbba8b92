"""Whatever decides how tests run is pinned with them. Dependencies may still be added."""

import posixpath
import re
from collections.abc import Iterator
from itertools import product

from ....validators.code.change import Changed, is_test_side
from ....validators.code.syntax import is_source
from ..ownership import compiled, matches
from . import makefile
from .calls import Calls, as_called, calls_of
from .change import CodeChange, added_lines
from .runner_settings import changed_settings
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


def harness_faults(change: CodeChange, calls: Calls, pinned_text: str) -> Iterator[Fault]:
    tools = {_TOOLS[word] for word in calls.words & _TOOLS.keys()}
    for path in change.altered:
        if why := _why_pinned(path, change, calls, tools):
            yield Fault(f"{path} was {change.verb(path)}, and {why}")
        elif change.verb(path) == "added" and (shadow := shadow_fault(path, change, pinned_text)):
            yield shadow
        for key in changed_settings(path, change, calls, tools):
            yield Fault(f"{path}: {key} was changed, and it decides how tests run")
    for changed in change.texts:
        yield from _telling_lines(changed)
        yield from _silenced_checkers(changed, calls)
        yield from _hidden_from_checkers(changed, change, calls)


def set_up_faults(change: CodeChange, setup: str) -> Iterator[Fault]:
    """A new dependency may need a new step, but such a step could also write what the tests then see."""
    for path in sorted(calls_of([setup], change).files.intersection(change.altered)):
        if path.endswith((".sh", ".bash", ".py", ".js", ".mjs", ".cjs")):
            yield Fault(f"{path} was {change.verb(path)}, and the set-up command calls it", "needs-review")


def _why_pinned(path: str, change: CodeChange, calls: Calls, tools: set[str]) -> str | None:
    name = posixpath.basename(path)
    if _only_serves_new_tests(path, change):
        return None
    if _ALWAYS.search(path) or any(_configures(name, tool) for tool in tools):
        return "it decides how tests run"
    if path in calls.files and not _runs_the_same(path, change, calls):
        return "the card's commands call it"
    if name == "__init__.py" and is_test_side(path):
        before, after = (_code(export.text(path)) for export in (change.before, change.after))
        return "it runs before the tests beside it" if before != after else None
    return None


def _only_serves_new_tests(path: str, change: CodeChange) -> bool:
    """A conftest.py without hooks, in a new folder of tests, can do no more than any new test file."""
    folder, name = posixpath.split(path)
    is_new = name == "conftest.py" and is_test_side(f"{folder}/") and not change.before.under([folder])
    return is_new and change.after.is_plain(path) and "pytest_" not in change.after.text(path)


def _runs_the_same(path: str, change: CodeChange, calls: Calls) -> bool:
    before, after = (
        as_called(path, export.text(path), calls.words) for export in (change.before, change.after)
    )
    return posixpath.basename(path) in makefile.NAMES and bool(before) and before == after


def _configures(name: str, tool: str) -> bool:
    names = rf"\.?{tool}\.?(?:rc|config|ignore)?(?:\.(?:toml|ini|jsonc?|ya?ml))?|{tool}\.config\.\w+"
    return bool(re.fullmatch(names, name))


def _code(text: str) -> str:
    """Python without its docstring and comments."""
    return re.sub(r'\A\s*""".*?"""|#[^\n]*', "", text, flags=re.DOTALL).strip()


def _silenced_checkers(changed: Changed, calls: Calls) -> Iterator[Fault]:
    if not is_source(changed.path):
        return
    for tool in sorted(calls.words & _SILENCERS.keys()):
        for number, line in added_lines(changed):
            if re.match(_SILENCERS[tool], line):
                yield Fault(f"{changed.path}:{number} turns {tool} off for the whole file", "needs-review")


def _hidden_from_checkers(changed: Changed, change: CodeChange, calls: Calls) -> Iterator[Fault]:
    """Ruff and Biome pass over what is ignored, even if git tracks it."""
    folder, name = posixpath.split(changed.path)
    if name not in (".gitignore", ".ignore"):
        return
    before, after = (
        _ignored_sources(export.text(changed.path), folder, change)
        for export in (change.before, change.after)
    )
    for tool, path in product(sorted(calls.words & {"ruff", "biome"}), sorted(after - before)):
        yield Fault(f"{changed.path} now hides {path} from {tool}", "needs-review")


def _ignored_sources(patterns: str, folder: str, change: CodeChange) -> set[str]:
    inside = f"{folder}/".lstrip("/")
    sources = (file.path for file in change.texts if is_source(file.path) and file.path.startswith(inside))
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
