"""What a card's commands call: package scripts, make files and scripts in the repository, however deep."""

import json
import posixpath
import re
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, cast

from ....validators.code.change import is_test_side
from . import makefile
from .change import CodeChange

_WORD = re.compile(r"[\w./@:+-]+")
_MOVE = re.compile(r"(?<!\S)(?:cd|-C|--prefix|--dir|--cwd)[ =]+([\w./-]+)")
_OPTIONS = r"(?:\s+(?:-C|--prefix|--dir|--cwd)\s+\S+|\s+-\S+)*"
_PACKAGE_SCRIPT = re.compile(
    rf"\b(?:npm|pnpm|yarn|bun|node(?= --run)){_OPTIONS}(?:\s+run(?:-script)?)?{_OPTIONS}\s+([\w:.-]+)"
)
_LOADED = re.compile(
    r"(?<!\S)(?:-[cfpr]|--(?:config(?:-file)?|require|import|loader|env-file|test-reporter))[ =]+(\S+)"
)
# These look at a file, or tidy it away, and neither run it nor load it. `grep -f` does load one.
_ONLY_LOOKS = re.compile(
    r"(?:^|[;&|(!]|\b(?:if|then)\b)[ \t@-]*(?:test|\[\[?|e?grep(?![^;&|\n]* -f)|wc|ls|stat|rm|touch|chmod) "
    r"(?!:)(?:[^;&|\n`$]|\$(?!\())*",
    re.MULTILINE,
)
_MAKE_FILES = {
    "make": makefile.NAMES,
    "just": ("justfile", "Justfile"),
    "task": ("Taskfile.yml",),
}
_SCRIPT = re.compile(r"(?:^|/)[^./]+$|\.(?:py|sh|bash|mk|[cm]?[jt]s)$")
_CODE = re.compile(r"\.(?:py|[cm]?[jt]s)$")
_SETTING = re.compile(r"(?:\.(?:ini|cfg|mk|env|py|[cm]?[jt]s)|(?:config|rc|test)[^/]*)$")
_ASSERTS = re.compile(r"^assert\b", re.MULTILINE)
_JUDGING = re.compile(
    r"(?<![a-z])(?:(?:run)?tests?|checks?|verify|validate|lint|ci|accept(?:ance)?|smoke|e2e)(?![a-z])"
)
_TOOLING = re.compile(r"(?:^|/)(?:scripts?|tools|ci)/|\.(?:sh|bash|mk)$")
_ANSWER_KEY = re.compile(r"(?<![a-z])(?:expected|golden|want(?:ed)?)(?![a-z])")
_PRODUCT = ("src/", "lib/", "app/")
_STARTS_A_RUNNER = re.compile(r"\b(?:pytest|unittest|jest|vitest|mocha|npm test)\b|\bnode\b.*--test\b")


@dataclass
class Calls:
    """`texts` are the commands and all that they expand to."""

    texts: list[str] = field(default_factory=list[str])
    files: set[str] = field(default_factory=set[str])
    package_scripts: set[str] = field(default_factory=set[str])

    @property
    def words(self) -> set[str]:
        return {word.rpartition("/")[2] for text in self.texts for word in _WORD.findall(text)}


def calls_of(commands: Sequence[str], change: CodeChange, pinned_text: str = "") -> Calls:
    """A script that `pinned_text` names is the product under test, whatever it is called."""
    calls, waiting = Calls(), deque((command, "") for command in commands)
    opened: set[tuple[str, str]] = set()
    while waiting:
        text, folder = waiting.popleft()
        calls.texts.append(text)
        folders = list(dict.fromkeys(["", folder, *_MOVE.findall(text)]))
        for place, name in sorted(set(product(folders, _package_scripts_in(text))) - opened):
            opened.add((place, name))
            calls.package_scripts.add(name)
            if script := _package_script(change, place, name):
                waiting.append((script, place))
        for path in sorted(set(_harness_in(text, folders, change, pinned_text))):
            calls.files.add(path)
            script = as_called(path, change.before.text(path), _WORD.findall(text))
            # A test imports the product, which is not part of how tests are run.
            if script and (path, script) not in opened and not (is_test_side(path) and _CODE.search(path)):
                opened.add((path, script))
                waiting.append((script, posixpath.dirname(path)))
    return calls


def as_called(path: str, script: str, words: Collection[str]) -> str:
    """What commands with these words can run of a script."""
    return makefile.reachable(script, words) if posixpath.basename(path) in makefile.NAMES else script


def is_answer_key(path: str) -> bool:
    """Whether the name is that of a file of expected output, wherever it is kept."""
    return bool(_ANSWER_KEY.search(path.lower())) and not (_CODE.search(path) or path.endswith(".md"))


def package_field(package_json: str, name: str) -> Any:
    try:
        return json.loads(package_json).get(name)
    except (ValueError, AttributeError, RecursionError):
        return None


def scripts_in(package_json: str) -> dict[str, object]:
    scripts = package_field(package_json, "scripts")
    return cast(dict[str, object], scripts) if isinstance(scripts, dict) else {}


def _package_scripts_in(text: str) -> Iterator[str]:
    for called in _PACKAGE_SCRIPT.findall(text):
        name = "test" if called == "t" else called
        yield from (name, f"pre{name}", f"post{name}")


def _package_script(change: CodeChange, folder: str, name: str) -> str:
    return str(scripts_in(change.before.text(_joined(folder, "package.json"))).get(name, ""))


def _harness_in(text: str, folders: Sequence[str], change: CodeChange, pinned_text: str) -> Iterator[str]:
    text = _ONLY_LOOKS.sub(" ", text)
    for word in _LOADED.findall(text):
        # In a script, `-f` and `-r` are as likely to be arguments of cp or mv.
        yield from filter(_is_loaded_setting, _files_meant(word, folders, change))
    compares = bool(re.search(r"\b(?:diff|cmp)\b", text))
    for word in set(_WORD.findall(text)):
        yield from (_joined(folder, name) for folder in folders for name in _MAKE_FILES.get(word, ()))
        for path in _files_meant(word, folders, change):
            is_test = (is_test_side(path) and not path.endswith(".md")) or (compares and is_answer_key(path))
            if is_test or (_SCRIPT.search(path) and _judges(path, change, pinned_text)):
                yield path


def _is_loaded_setting(path: str) -> bool:
    return not path.startswith(_PRODUCT) and bool(_SETTING.search(path))


def _files_meant(word: str, folders: Sequence[str], change: CodeChange) -> set[str]:
    """A word may be a path, or a module as Python or Node would look for it."""
    word = word.strip("'\"").lstrip("@/")
    module = word.replace(".", "/")
    names = (word, f"{word}.js", f"{module}.py", f"{module}/__main__.py")
    paths = (_joined(folder, name) for folder in folders for name in names)
    return {path for path in paths if path in change.before.files or path in change.after.files}


def _judges(path: str, change: CodeChange, pinned_text: str) -> bool:
    """Whether a script that a command calls is there to judge the product, and is not the product."""
    if path.startswith(_PRODUCT):
        return False
    if _STARTS_A_RUNNER.search(script := change.before.text(path)):
        return True
    stem = re.escape(posixpath.splitext(posixpath.basename(path))[0])
    if re.search(rf"(?:import|from) [\w.]*\b{stem}\b|[/'\"]{stem}\.\w+['\"]", pinned_text):
        return False
    is_tooling = path in change.before.files and _TOOLING.search(path)
    return bool(is_tooling or _JUDGING.search(path.lower()) or _ASSERTS.search(script))


def _joined(folder: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(folder, name))
