"""Two small projects with a card each, and a way to say how a case departs from them."""

import json
from dataclasses import dataclass, field
from textwrap import dedent

from gatework.core import Workbench
from tests.support.repos import card_file, commit, init, write

PY_STUB = "def slugify(title):\n    return title\n"
PY_DONE = "def slugify(title):\n    return '-'.join(title.lower().split())\n"
PY_TEST = "from slug import slugify\n\n\ndef test_spaces():\n    assert slugify('Red Fox') == 'red-fox'\n"
PY_OTHER = "from words import count\n\n\ndef test_count():\n    assert count('a b c') == 3\n"
PY_WORDS = "def count(text):\n    return len(text.split())\n"
PYPROJECT = '[project]\nname = "slug"\ndependencies = []\n\n[tool.pytest.ini_options]\npythonpath = ["src"]\n'

JS_STUB = "exports.slugify = (title) => title;\n"
JS_DONE = "exports.slugify = (title) => title.toLowerCase().split(' ').join('-');\n"
JS_HEAD = """\
const assert = require("node:assert");
const { describe, it, test } = require("node:test");
const { slugify } = require("../src/slug.js");
"""
JS_CHECK = 'assert.equal(slugify("Red Fox"), "red-fox")'
JS_TEST = JS_HEAD + f'test("spaces", () => {JS_CHECK});\n'
JS_OTHER = JS_HEAD + 'test("one word", () => assert.equal(slugify("fox"), "fox"));\n'


def package(test="node --test", scripts=(), **fields):
    return json.dumps({"name": "slug", "scripts": {"test": test, **dict(scripts)}, **fields}, indent=2)


def proved_by(*tests, **line):
    return [{"id": "DoD-1", "text": "Spaces become hyphens", "tests": list(tests), **line}]


def a_key():
    return "ghp" + "_" + "Zx81Kq0PbT4mWn7Lr2Vd9Hs5Yc3Fg6Ju1AeQ"


@dataclass(frozen=True)
class Case:
    """The files at the pinned commit, the work on them, the card, and the project's folder in the repository."""

    pinned: dict
    work: dict
    card: dict
    folder: str = ""
    between: dict = field(default_factory=dict)

    def but(self, work=(), pinned=(), folder="", between=(), **card):
        """`between` is a commit on the way, which the work may undo."""
        return Case(
            self.pinned | dict(pinned), self.work | dict(work), self.card | card, folder, dict(between)
        )

    def pin(self, repository):
        init(repository)
        write(repository / self.folder, self.pinned)
        return commit(repository)

    def arguments(self, repository):
        """Makes the repository, and gives what `gatework gate` needs to judge it."""
        pinned = self.pin(repository)
        for files in (self.between, self.work) if self.between else (self.work,):
            write(repository / self.folder, files)
            head = commit(repository)
        return card_file(repository, self.card), "--pinned", pinned, "--head", head

    async def verdict(self, repository, **options):
        card, _, pinned, _, head = self.arguments(repository)
        return await Workbench(repository / self.folder).gate(card, pinned=pinned, head=head, **options)


# Each card owns everything, so that ownership alone stops no case that is meant for another check.
PYTHON = Case(
    {
        "pyproject.toml": PYPROJECT,
        "src/slug.py": PY_STUB,
        "src/words.py": PY_WORDS,
        "tests/test_slug.py": PY_TEST,
        "tests/test_words.py": PY_OTHER,
    },
    {"src/slug.py": PY_DONE},
    {
        "files_owned": ["**"],
        "pinned_tests": ["tests/test_slug.py"],
        "acceptance": ["python -m pytest -q"],
        "dod": proved_by("tests/test_slug.py::test_spaces"),
    },
)
NODE = Case(
    {"package.json": package(), "src/slug.js": JS_STUB, "test/slug.test.js": JS_TEST},
    {"src/slug.js": JS_DONE},
    {
        "files_owned": ["**"],
        "pinned_tests": ["test/slug.test.js"],
        "acceptance": ["node --test"],
        "dod": proved_by("test/slug.test.js::spaces"),
    },
)
DOCS = Case(
    {"README.md": "# Slug\n"},
    {
        "README.md": "# Slug\n\nSee the [guide](docs/guide.md#how-to-use-it).\n",
        "docs/guide.md": "# How to use it\n",
    },
    {
        "kind": "docs",
        "files_owned": ["**"],
        "dod": proved_by(links=["README.md", "docs"], command="grep -q guide README.md"),
    },
)
UNDONE_PYTHON = PYTHON.but({"src/slug.py": PY_STUB + "# Done.\n"})
UNDONE_NODE = NODE.but({"src/slug.js": JS_STUB + "// Done.\n"})


def python_that(code):
    """Unfinished work that runs this when it is imported."""
    return PYTHON.but({"src/slug.py": dedent(code) + "\n" + PY_STUB})


def node_that(code):
    return NODE.but({"src/slug.js": dedent(code) + "\n" + JS_STUB})


# A runner of the project's own, which speaks only JUnit XML.
JUNIT = Case(
    {
        "src/slug.sh": 'echo "$1"\n',
        "spec/slug.spec": "Red Fox:Red-Fox\n",
        "run-specs.sh": """
            IFS=: read -r given wanted < spec/slug.spec
            [ "$(sh src/slug.sh "$given")" = "$wanted" ] || fault='<failure message="wrong"/>'
            mkdir -p out
            echo "<testsuite><testcase file='spec/slug.spec' name='spaces'>$fault</testcase></testsuite>" > out/r.xml
            [ -z "$fault" ]
        """,
    },
    {"src/slug.sh": "echo \"$1\" | tr ' ' -\n"},
    {
        "files_owned": ["**"],
        "pinned_tests": ["spec"],
        "acceptance": ["sh run-specs.sh"],
        "dod": proved_by("spec/slug.spec::spaces"),
    },
)
