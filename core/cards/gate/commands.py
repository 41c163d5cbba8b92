"""What a card's commands call: package scripts, make files and scripts in the repository, however deep."""

import json
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from ....validators.code.signs import is_test_side
from .change import Change

_WORD = re.compile(r"[\w./@:+-]+")
_PACKAGE_SCRIPT = re.compile(
    r"\b(?:npm|pnpm|yarn|bun)(?:\s+-\S+)*(?:\s+run(?:-script)?)?(?:\s+-\S+)*\s+([\w:.-]+)"
)
_LOADED = re.compile(
    r"(?<!\S)(?:-[cfpr]|--(?:config(?:-file)?|require|import|loader|env-file|test-reporter))[ =]+(\S+)"
)
_MAKE_FILES = {
    "make": ("GNUmakefile", "makefile", "Makefile"),
    "just": ("justfile", "Justfile"),
    "task": ("Taskfile.yml",),
}
_SCRIPT = re.compile(r"(?:^|/)[^./]+$|\.(?:py|sh|bash|mk|[cm]?[jt]s)$")
_JUDGING = re.compile(
    r"(?<![a-z])(?:(?:run)?tests?|checks?|verify|validate|lint|ci|accept(?:ance)?|smoke|e2e)(?![a-z])"
)
_TOOLING = re.compile(r"(?:^|/)(?:scripts?|tools|ci)/|\.(?:sh|bash|mk)$")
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


def calls_of(commands: Sequence[str], change: Change, tests_say: str = "") -> Calls:
    """A script that `tests_say` names is the product under test, whatever it is called."""
    calls, waiting = Calls(), [(command, "") for command in commands]
    scripts: dict[str, object] = package_field(change.before.text("package.json"), "scripts") or {}
    while waiting:
        text, folder = waiting.pop(0)
        calls.texts.append(text)
        for called in _PACKAGE_SCRIPT.findall(text):
            called = "test" if called == "t" else called
            for name in {called, f"pre{called}", f"post{called}"} - calls.package_scripts:
                calls.package_scripts.add(name)
                waiting += [(str(scripts[name]), "")] if name in scripts else []
        for path in sorted(set(_harness_in(text, folder, change, tests_say)) - calls.files):
            calls.files.add(path)
            # A test imports the product, which is not part of how tests are run.
            if not (is_test_side(path) and path.endswith((".py", "js", "ts"))):
                waiting.append((change.before.text(path), posixpath.dirname(path)))
    return calls


def package_field(package_json: str, name: str) -> Any:
    try:
        return json.loads(package_json).get(name)
    except (ValueError, AttributeError, RecursionError):
        return None


def _harness_in(text: str, folder: str, change: Change, tests_say: str) -> Iterator[str]:
    folders = ["", folder, *re.findall(r"\bcd\s+([\w./-]+)", text)]
    for word in _LOADED.findall(text):
        # In a script, `-f` and `-r` are as likely to be arguments of rm or cp.
        yield from (one for one in _files_meant(word, folders, change) if _is_loaded_setting(one))
    for word in set(_WORD.findall(text)):
        yield from _MAKE_FILES.get(word, ())
        for path in _files_meant(word, folders, change):
            if is_test_side(path) or (_SCRIPT.search(path) and _judges(path, change, tests_say)):
                yield path


def _is_loaded_setting(path: str) -> bool:
    return not path.startswith(_PRODUCT) and bool(
        re.search(r"(?:\.(?:ini|cfg|mk|env|py|[cm]?[jt]s)|(?:config|rc|test)[^/]*)$", path)
    )


def _files_meant(word: str, folders: Sequence[str], change: Change) -> set[str]:
    word = word.strip("'\"").lstrip("@/")
    module = word.replace(".", "/")
    names = (word, f"{word}.js", f"{module}.py", f"{module}/__main__.py")
    paths = (posixpath.normpath(posixpath.join(folder, name)) for folder in folders for name in names)
    return {path for path in paths if path in change.before.files or path in change.after.files}


def _judges(path: str, change: Change, tests_say: str) -> bool:
    if _STARTS_A_RUNNER.search(change.before.text(path)) and not path.startswith(_PRODUCT):
        return True
    stem = re.escape(posixpath.splitext(posixpath.basename(path))[0])
    if path.startswith(_PRODUCT) or re.search(
        rf"(?:import|from) [\w.]*\b{stem}\b|[/'\"]{stem}\.\w+['\"]", tests_say
    ):
        return False
    return bool(_JUDGING.search(path.lower()) or (_TOOLING.search(path) and path in change.before.files))
