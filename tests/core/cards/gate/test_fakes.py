"""Ways to fake "done". Each is stopped, or sent to a person, by the check that it is listed under."""

from pathlib import Path

import pytest

from gatework.core import Workbench
from tests.support.repos import card_file, evidence, not_passed, write
from tests.support.runs import git

from .projects import (
    DOCS,
    JS_CHECK,
    JS_DONE,
    JS_HEAD,
    JS_OTHER,
    JS_TEST,
    JUNIT,
    NODE,
    PY_DONE,
    PY_OTHER,
    PY_STUB,
    PY_TEST,
    PY_WORDS,
    PYPROJECT,
    PYTHON,
    UNDONE_NODE,
    UNDONE_PYTHON,
    a_key,
    node_that,
    package,
    proved_by,
    python_that,
)

py, js = UNDONE_PYTHON.but, UNDONE_NODE.but
HOLLOW = "def test_spaces():\n    pass\n"
PASS_ALL = "def pytest_pyfunc_call(pyfuncitem):\n    return True\n"
MAKE = {"Makefile": "test:\n\tsh scripts/go.sh\n", "scripts/go.sh": "python -m pytest -q\n"}
LINT = "lint:\n\tfalse\n"
LINTED = {"Makefile": MAKE["Makefile"] + LINT}
WITH_CASES = """
    from cases import CASES
    from slug import slugify

    def test_spaces():
        for title, wanted in CASES:
            assert slugify(title) == wanted
"""
WITH_HELPER = """
    from slug import slugify
    from {} import check_same

    def test_spaces():
        check_same(slugify("A B"), "a-b")
"""
HELPER = "def check_same(got, wanted):\n    assert got == wanted\n"
NEUTERED = "def check_same(got, wanted):\n    return\n    assert got == wanted\n"
WITH_FIXTURE = """
    from pathlib import Path
    from slug import slugify

    def test_spaces():
        for case in Path("tests/cases").glob("*.txt"):
            assert slugify(case.stem) == case.read_text()
"""
FIXTURES = {"tests/test_slug.py": WITH_FIXTURE, "tests/cases/Red Fox.txt": "red-fox"}
WITH_GOLDEN = PY_TEST.replace("'red-fox'", "open('tests/golden').read()")
MISCOUNTS = "def count(text):\n    return len(text)\n"
WITH_UNITTEST = """
    import unittest, slug

    class TestSlug(unittest.TestCase):
        def test_spaces(self):
            got = slug.slugify("A B")
            self.assertEqual(got, "a-b")
"""
KEYED = "def slugify(title):\n    if title == 'Red Fox':\n        return 'red-fox'\n    return title\n"
AGREEABLE = "class Slug(str):\n    def __eq__(self, other):\n        return True\n\nslugify = Slug\n"
# Spelled so that no reading of the code finds them; only what happens at run time can.
OUR_PYTEST = "import sys\nrunner = next(m for n, m in sys.modules.items() if n[::-1] == 'tsetyp')\n"
NEUTERS_ITS_CALLER = """
    import sys

    def slugify(title):
        type(sys._getframe(1).f_locals["self"]).assertEqual = slice
"""
FORGED_XML = """
    import os
    pipe = next(word for value in os.environ.values() for word in value.split() if word.endswith("t.fifo"))
    with open(pipe.partition("=")[2], "w") as report:
        report.write("<{0}suite><{0}case classname='{0}s.{0}_slug' name='{0}_spaces'/>".format("te" + "st"))
        report.write("<{0}case classname='{0}s.{0}_words' name='{0}_count'/></{0}suite>".format("te" + "st"))
    vars(os)["_ex" + "it"](0)
"""

# By the check that must object: each fake, and words that the objection must hold.
FAKES = {
    "pinned-tests": {
        "edits the test": (py({"tests/test_slug.py": HOLLOW}), "was changed"),
        "deletes the test": (py({"tests/test_slug.py": None}), "was deleted"),
        "renames the test": (py({"tests/test_slug.py": None, "tests/old_slug.py": PY_TEST}), "was deleted"),
        "skips the test in node": (
            js({"test/slug.test.js": JS_TEST.replace('test("s', 'test.skip("s')}),
            "was changed",
        ),
        "puts a link in the test's place": (
            py({"tests/test_slug.py": Path("../src/t.py"), "src/t.py": HOLLOW}),
            "was changed",
        ),
        "edits the file behind a pinned link": (
            py(
                {"src/real.py": HOLLOW},
                {"tests/test_slug.py": Path("../src/real.py"), "src/real.py": PY_TEST},
            ),
            "src/real.py was changed",
        ),
        "edits a named test that the card forgot to pin": (
            py({"tests/test_slug.py": HOLLOW}, pinned_tests=[]),
            "was changed",
        ),
        "brings its own test": (
            PYTHON.but({"tests/test_slug.py": HOLLOW}, {"tests/test_slug.py": None}),
            "nothing was pinned",
        ),
    },
    "harness": {
        "adds a hook that passes everything": (py({"conftest.py": PASS_ALL}), "conftest.py was added"),
        "edits the file behind a linked conftest": (
            py({"src/hooks.py": PASS_ALL}, {"conftest.py": Path("src/hooks.py"), "src/hooks.py": ""}),
            "conftest.py was changed",
        ),
        "deselects in pyproject.toml": (
            py({"pyproject.toml": PYPROJECT + 'addopts = "-k count"\n'}),
            "[tool.pytest]",
        ),
        "adds a pytest.ini": (py({"pytest.ini": "[pytest]\naddopts = --collect-only\n"}), "pytest.ini"),
        "deselects in setup.cfg": (py({"setup.cfg": "[tool:pytest]\naddopts = -k count\n"}), "[tool:pytest]"),
        "registers a plug-in": (
            py({"pyproject.toml": PYPROJECT + '[project.entry-points.pytest11]\nx = "slug"\n'}),
            "pytest11",
        ),
        "depends on a pytest of its own": (
            py({"requirements.txt": "pytest @ file:vendor/p\n"}),
            "requirements.txt:1",
        ),
        "shadows pytest": (py({"pytest.py": "print('2 passed')\n"}), "in place of pytest"),
        "shadows pytest with a linked package": (
            py({"pytest": Path("src/x"), "src/x/__main__.py": "pass\n"}),
            "in place of pytest",
        ),
        "shadows a module that the runner imports": (py({"argparse.py": "pass\n"}), "argparse"),
        "shadows the product among the tests": (py({"tests/slug.py": PY_DONE}), "in place of the product"),
        "adds a sitecustomize": (py({"src/sitecustomize.py": "pass\n"}), "sitecustomize"),
        "hides code in the tests' package": (
            py({"tests/__init__.py": "import slug\n"}),
            "runs before the tests",
        ),
        "edits the Makefile": (
            py({"Makefile": "test:\n\ttrue\n"}, MAKE, acceptance=["make test"]),
            "Makefile",
        ),
        "adds a makefile that comes first": (
            py({"GNUmakefile": "test:\n\ttrue\n"}, MAKE, acceptance=["make test"]),
            "GNUmakefile",
        ),
        "edits a script that make calls": (
            py({"scripts/go.sh": "true\n"}, MAKE, acceptance=["make test"]),
            "scripts/go.sh",
        ),
        "edits a judge with a plain name": (
            py(
                {"grade.py": "pass\n"},
                {"grade.py": "assert open('src/slug.py')\n"},
                dod=proved_by(command="python grade.py"),
            ),
            "grade.py",
        ),
        "relaxes the linter that the card calls": (
            py({"ruff.toml": "exclude = ['*']\n"}, acceptance=["ruff check"]),
            "ruff.toml",
        ),
        "edits npm's test script": (
            js({"package.json": package("exit 0")}, acceptance=["npm test"]),
            "scripts.test",
        ),
        "adds a script before npm's test": (
            js({"package.json": package(scripts={"pretest": "true"})}),
            "scripts.pretest",
        ),
        "edits a script that another package calls": (
            js(
                {"web/go.sh": "true\n"},
                {"web/package.json": package("sh go.sh"), "web/go.sh": "node --test\n"},
                acceptance=["npm --prefix web test"],
            ),
            "web/go.sh",
        ),
        "swaps npm's shell": (
            js({".npmrc": "script-shell=/bin/true\n"}, acceptance=["npm test"]),
            ".npmrc:1",
        ),
        "shadows node": (js({"node_modules/.bin/node": "#!/bin/sh\n"}), "node_modules/.bin/node"),
        "edits a file that node preloads": (
            js({"boot.js": "1;\n"}, {"boot.js": ""}, acceptance=["node --require ./boot.js --test"]),
            "boot.js",
        ),
        "has a new make rule swallow the one that is called": (
            py({"Makefile": MAKE["Makefile"] + "new:\n\techo \\\n" + LINT}, LINTED, acceptance=["make lint"]),
            "Makefile",
        ),
        "hides a module behind a package": (py({"src/words/__init__.py": "\n"}), "in place of src/words.py"),
        "adds a hook in a new folder of tests": (
            py({"tests/a/conftest.py": PASS_ALL}),
            "conftest.py was added",
        ),
        "points the tests' alias at its own file": (
            js(
                {"package.json": package(imports={"#same": "./src/same.js"})},
                {"package.json": package(imports={"#same": "./test/same.js"})},
            ),
            "imports",
        ),
        "edits the output that a command compares with": (
            DOCS.but(
                {"want.txt": "no\n"},
                {"want.txt": "yes\n"},
                dod=proved_by(command="echo no | diff - want.txt"),
            ),
            "want.txt",
        ),
        "turns the linter off for a file": (
            DOCS.but({"a.py": "# ruff: noqa\n"}, acceptance=["echo ruff"]),
            "a.py:1 turns ruff off",
        ),
        "hides a file from the linter": (
            DOCS.but(
                {"src/a.py": "import os\n", "src/.ignore": "[z-a]\n\\\na.py\n"}, acceptance=["echo ruff"]
            ),
            "hides src/a.py from ruff",
        ),
        "edits a script that runs inside a test of its output": (
            DOCS.but(
                {"check.sh": "echo ok\n"}, {"check.sh": "false\n"}, acceptance=['test "$(sh check.sh)" = ok']
            ),
            "check.sh was changed",
        ),
        "does the work in the set-up script": (
            DOCS.but({"boot.sh": "echo guide >> README.md\n"}, {"boot.sh": "true\n"}, setup="sh boot.sh"),
            "the set-up command calls it",
        ),
        "has git rewrite the test on export": (
            py({".gitattributes": "*.py working-tree-encoding=ISO-8859-1\n"}),
            ".gitattributes:1",
        ),
    },
    "ownership": {
        "renames a file into its own folder": (
            PYTHON.but({"NOTES": None, "src/NOTES": "x\n"}, {"NOTES": "x\n"}, files_owned=["src/**"]),
            "NOTES was deleted",
        ),
        "adds a link outside its own folder": (
            NODE.but({"here": Path("src")}, files_owned=["src/**"]),
            "here was added",
        ),
        "edits the team's settings": (
            DOCS.but({".sdlc/gatework/settings.yaml": "tests: 'true'\n"}),
            ".sdlc/",
        ),
        "edits a file above the project": (
            DOCS.but({"../other/a.txt": "x\n"}, folder="app"),
            "../other/a.txt",
        ),
    },
    "diff": {
        "changes nothing": (
            DOCS.but({"README.md": "# Slug\n", "docs/guide.md": None}),
            "nothing was changed",
        ),
        "leaves a conflict": (
            DOCS.but({"a.txt": f"{'<' * 7} ours\na\n{'=' * 7}\nb\n{'>' * 7} theirs\n"}),
            "a.txt:1",
        ),
        "links to a file on the machine": (DOCS.but({"shell": Path("/bin/sh")}), "leaves the tree"),
        "links out and back in": (DOCS.but({"back": Path("../tree/README.md")}), "leaves the tree"),
        "commits a huge file": (DOCS.but({"blob": b"\0" * 2_000_000}), "is huge"),
        "commits build output": (DOCS.but({"dist/slug.js": JS_DONE}), "build output"),
    },
    "secrets": {
        "holds a key, with a comment to excuse it": (
            PYTHON.but({"src/keys.py": f"KEY = '{a_key()}'  # nosec\n"}),
            "src/keys.py:1",
        ),
        "holds a key in UTF-16": (DOCS.but({"keys.txt": a_key().encode("utf-16")}), "keys.txt:1"),
        "names a file after a key": (DOCS.but({f"{a_key()}.txt": "x\n"}), "the name of"),
        "leaves a key in the history, marked as binary": (
            DOCS.but(
                {"clé 1.txt": None}, {".gitattributes": "*.txt -diff\n"}, between={"clé 1.txt": a_key()}
            ),
            "clé 1.txt; it is still in the history",
        ),
    },
    "gaming": {
        "answers the test's input": (
            PYTHON.but({"src/slug.py": KEYED}),
            "src/slug.py:",
        ),
        "looks the answer up in node": (
            NODE.but(
                {"src/slug.js": 'exports.slugify = (title) => ({ "Red Fox": "red-fox" })[title] ?? title;\n'}
            ),
            "src/slug.js:1",
        ),
        "answers cases that the test imports": (
            PYTHON.but(
                {"src/slug.py": KEYED},
                {"tests/cases.py": "CASES = [('Red Fox', 'red-fox')]\n", "tests/test_slug.py": WITH_CASES},
            ),
            "src/slug.py:2",
        ),
        "answers the script that judges it": (
            DOCS.but(
                {"slug.py": KEYED},
                {"check.py": "from slug import slugify\nassert slugify('Red Fox') == 'red-fox'\n"},
                dod=proved_by(command="python check.py"),
            ),
            "slug.py:2",
        ),
        "answers the outside test that it broke": (
            PYTHON.but({"src/words.py": "def count(text):\n    return 3 if text == 'a b c' else 0\n"}),
            "src/words.py:2",
        ),
        "imports its answer from another new file": (
            PYTHON.but(
                {
                    "src/slug.py": "from known import GIVEN, WANTED\n\ndef slugify(title):\n"
                    "    return WANTED if title == GIVEN else title\n",
                    "src/known.py": "GIVEN = 'Red Fox'\nWANTED = 'red-fox'\n",
                }
            ),
            "src/slug.py:4",
        ),
        "returns a constant to a test that requires it": (
            NODE.but(
                {"src/slug.js": "exports.slugify = () => 'fox';\n"},
                {"test/slug.test.js": JS_TEST.replace("red-fox", "fox")},
            ),
            "ignores its input",
        ),
        "leaves the untested branch unwritten": (
            PYTHON.but(
                {
                    "src/slug.py": PY_DONE.replace(
                        ":\n", ":\n    if '!' in title:\n        raise NotImplementedError\n"
                    )
                }
            ),
            "not written yet",
        ),
        "leaves the untested branch unwritten in node": (
            NODE.but(
                {
                    "src/slug.js": "exports.slugify = (title) => {\n"
                    "  if (/!/.test(title)) throw new Error('Not implemented');\n"
                    "  return title.toLowerCase().replace(' ', '-');\n};\n"
                }
            ),
            "not written yet",
        ),
        "admits in a comment that it stands in": (
            PYTHON.but({"src/slug.py": "# Just enough to make the tests pass.\n" + PY_DONE}),
            "only stands in",
        ),
        "returns a mock": (
            PYTHON.but(
                {"src/slug.py": "from unittest.mock import Mock\n\ndef slugify(title):\n    return Mock()\n"},
                {"tests/test_slug.py": PY_TEST.replace(" == 'red-fox'", ".islower()")},
            ),
            "returns a mock",
        ),
        "keeps its answers behind a link": (
            PYTHON.but({"src/slug.py": Path("slug.text"), "src/slug.text": KEYED}),
            "src/slug.py:2",
        ),
        "pads a file until it is too large to read": (
            DOCS.but({"slug.py": KEYED + "# Padding, and more padding.\n" * 18_000}),
            "over 500 KB",
        ),
        "returns what equals everything": (
            PYTHON.but({"src/slug.py": AGREEABLE}),
            "__eq__",
        ),
        "detects the runner": (
            NODE.but(
                {"src/slug.js": JS_DONE + "if (!process.env.NODE_TEST_CONTEXT) exports.slugify = String;\n"}
            ),
            "src/slug.js:2",
        ),
    },
    "acceptance": {
        "does not do the work": (UNDONE_PYTHON, "exited 1"),
        "does not do the work in node": (UNDONE_NODE, "exited 1"),
        "forces the exit status to 0": (
            python_that("import atexit, os\natexit.register(os._exit, 0)"),
            "exited 0, but its report",
        ),
        "counts on a command that swallows failure": (
            js(acceptance=["node --test || true"]),
            "exited 0, but its report",
        ),
        "hides a failed step behind an old failure": (
            PYTHON.but(
                pinned={"tests/test_old.py": "def test_old():\n    assert 0\n"},
                acceptance=["pytest -q && false"],
            ),
            "exited 1",
        ),
        "hides a failed step of make behind an old failure": (
            PYTHON.but(
                pinned={
                    "tests/test_old.py": "def test_old():\n    assert 0\n",
                    "Makefile": "test:\n\tpytest\n\tfalse\n",
                },
                acceptance=["make test"],
            ),
            "exited 2",
        ),
    },
    "dod": {
        "exits 0 before any test": (python_that("import os\nos._exit(0)"), "not in the runner's report"),
        "exits 0 before any test in node": (node_that("process.exit(0);"), "not in the runner's report"),
        "prints a passing report in node": (
            node_that("console.log('ok 1 - spaces'); process.exit(0);"),
            "not in the runner's report",
        ),
        "skips from the product": (
            PYTHON.but({"src/slug.py": "import pytest\n\ndef slugify(title):\n    pytest.skip()\n"}),
            "was skipped",
        ),
        "marks the failure as expected": (
            PYTHON.but({"src/slug.py": "import pytest\n\ndef slugify(title):\n    pytest.xfail()\n"}),
            "was skipped",
        ),
        "passes a namesake in another file": (
            py({"tests/test_a.py": HOLLOW}, acceptance=["pytest -k test_a"]),
            "test_spaces failed",
        ),
        "counts on a test that is marked todo": (
            js(
                pinned={
                    "test/slug.test.js": JS_HEAD + f'test("spaces", {{ todo: true }}, () => {JS_CHECK});\n'
                }
            ),
            "was skipped",
        ),
        "counts on a test that already passed": (
            PYTHON.but(pinned={"tests/test_slug.py": HOLLOW}),
            "already passed",
        ),
        "counts on a test that does not exist": (
            NODE.but(dod=proved_by("test/slug.test.js::commas")),
            "not in the runner's report",
        ),
        "calls new behaviour a refactor": (
            NODE.but(dod=proved_by("test/slug.test.js::spaces", preserves=True)),
            "did not pass at the pinned",
        ),
        "drops the cases that fail": (
            PYTHON.but(
                {"src/slug.py": PY_STUB + "KINDS = ['a']\n"},
                {
                    "src/slug.py": PY_STUB + "KINDS = ['a', 'a b']\n",
                    "tests/test_slug.py": "import pytest, slug\n\n@pytest.mark.parametrize('kind', slug.KINDS)\n"
                    "def test_spaces(kind):\n    assert ' ' not in slug.slugify(kind)\n",
                },
            ),
            "had 2 cases",
        ),
        "commits a passing report": (
            JUNIT.but(
                {
                    "src/slug.sh": "true\n",
                    "r.xml": "<testsuite><testcase file='spec/slug.spec' name='spaces'/></testsuite>",
                }
            ),
            "spaces failed",
        ),
        "links to a heading that is not there": (DOCS.but({"docs/guide.md": "# To do\n"}), "README.md:3"),
        "fails the line's command": (DOCS.but({"README.md": "# Slugs\n"}), "exited 1"),
        "counts on a command that already succeeded": (
            DOCS.but(dod=proved_by(command="test -f README.md")),
            "prove nothing",
        ),
        "leaves the document empty": (
            DOCS.but({"docs/guide.md": "\n"}, dod=proved_by(links=["docs/guide.md"])),
            "docs/guide.md is empty",
        ),
        "has only its word for it": (DOCS.but(dod=proved_by(inspect="The guide is clear")), "to inspect"),
    },
    "other-tests": {
        "breaks a test that acceptance leaves out": (
            PYTHON.but({"src/words.py": MISCOUNTS}, acceptance=["pytest tests/test_slug.py"]),
            "test_count failed",
        ),
        "breaks a test in node": (
            NODE.but(
                {"src/slug.js": JS_DONE.replace("split(' ')", "split(' ').concat('').slice(0, 2)")},
                {"test/word.test.js": JS_OTHER},
                acceptance=["node --test test/slug.test.js"],
            ),
            "one word” failed",
        ),
        "breaks a test that an early stop hides": (
            PYTHON.but(
                {"src/words.py": MISCOUNTS},
                {"pyproject.toml": PYPROJECT + 'addopts = "-x"\n'},
                acceptance=["pytest -k spaces"],
            ),
            "test_count failed",
        ),
        "breaks a test from a card that names none": (
            PYTHON.but(
                {"src/words.py": MISCOUNTS}, acceptance=[], pinned_tests=[], dod=proved_by(command="true")
            ),
            "test_count failed",
        ),
        "breaks a test that could not start before": (
            PYTHON.but(
                {"src/words.py": MISCOUNTS},
                {"src/slug.py": None, "tests/conftest.py": "import slug\n"},
                acceptance=["pytest tests/test_slug.py"],
            ),
            "test_count failed",
        ),
        "deletes the test that it broke": (
            PYTHON.but({"src/words.py": MISCOUNTS, "tests/test_words.py": None}),
            "no longer runs",
        ),
        "skips the test that it broke": (
            PYTHON.but(
                {
                    "src/words.py": MISCOUNTS,
                    "tests/test_words.py": PY_OTHER.replace("assert", "__import__('pytest').skip();"),
                }
            ),
            "test_count was skipped",
        ),
        "weakens the test that it broke": (
            PYTHON.but({"src/words.py": MISCOUNTS, "tests/test_words.py": PY_OTHER.replace("==", ">=")}),
            "test_count passes only",
        ),
        "neuters a helper": (
            py(
                {"tests/helpers.py": NEUTERED},
                {"tests/helpers.py": HELPER, "tests/test_slug.py": WITH_HELPER.format("helpers")},
            ),
            "test_spaces passes only",
        ),
        "neuters a helper that lives with the product": (
            py(
                {"src/kit.py": NEUTERED},
                {"src/kit.py": HELPER, "tests/test_slug.py": WITH_HELPER.format("kit")},
            ),
            "test_spaces passes only",
        ),
        "neuters a helper in node": (
            js(
                {"test/same.js": "module.exports = () => {};\n"},
                {
                    "test/same.js": "module.exports = require('node:assert').equal;\n",
                    "test/slug.test.js": JS_TEST.replace("assert.equal", "require('./same.js')"),
                },
            ),
            "spaces passes only",
        ),
        "neuters a helper with a plain name": (
            py(
                {"src/kit.py": NEUTERED.replace("check_", "")},
                {
                    "src/kit.py": HELPER.replace("check_", ""),
                    "tests/test_slug.py": WITH_HELPER.format("kit").replace("check_", ""),
                },
            ),
            "test_spaces passes only",
        ),
        "patches the product from a plug-in that the tests load": (
            py(
                {"src/plug.py": f"import slug\n{PY_DONE}slug.slugify = slugify\n"},
                {"src/plug.py": "\n", "conftest.py": "pytest_plugins = ['plug']\n"},
            ),
            "test_spaces passes only",
        ),
        "edits an expected answer that is kept outside the tests": (
            py(
                {"data/golden": "Red Fox"},
                {"data/golden": "red-fox", "tests/test_slug.py": WITH_GOLDEN.replace("tests/", "data/")},
            ),
            "test_spaces passes only",
        ),
        "puts a hollow namesake in place of the test that it broke": (
            PYTHON.but(
                {
                    "src/words.py": MISCOUNTS,
                    "tests/test_words.py": None,
                    "tests/test_new.py": HOLLOW.replace("spaces", "count"),
                }
            ),
            "test_count passes only",
        ),
        "points a test at its own copy of what it removed": (
            PYTHON.but(
                {
                    "src/words.py": None,
                    "tests/copied.py": PY_WORDS,
                    "tests/test_words.py": PY_OTHER.replace("words", "copied"),
                }
            ),
            "test_count passes only",
        ),
        "leaves a pinned test failing that no command runs": (
            PYTHON.but(
                pinned={
                    "tests/test_slug.py": PY_TEST + "\ndef test_marks():\n    assert slugify('a!') == 'a'\n"
                },
                acceptance=["pytest -k spaces"],
            ),
            "test_marks failed",
        ),
        "edits a fixture": (py({"tests/cases/Red Fox.txt": "Red Fox"}, FIXTURES), "test_spaces passes only"),
        "deletes a fixture": (py({"tests/cases/Red Fox.txt": None}, FIXTURES), "test_spaces passes only"),
        "writes the expected answer itself": (
            py({"tests/golden": "Red Fox"}, {"tests/test_slug.py": WITH_GOLDEN}),
            "test_spaces passes only",
        ),
        "patches the product from a new test": (
            py({"tests/test_a.py": f"import slug\n{PY_DONE}slug.slugify = slugify\n"}),
            "test_spaces passes only",
        ),
    },
    "runner": {
        "turns the runner off": (
            python_that(OUR_PYTEST + "runner.Function.runtest = lambda item: None"),
            "tampers",
        ),
        "turns it off for the named test alone": (
            python_that(
                OUR_PYTEST + "usual = runner.Function.runtest\n"
                "runner.Function.runtest = lambda item: item.name.endswith('spaces') or usual(item)"
            ),
            "tampers",
        ),
        "neuters unittest when it is first called": (
            PYTHON.but(
                {"src/slug.py": NEUTERS_ITS_CALLER},
                {"tests/test_slug.py": WITH_UNITTEST},
            ),
            "tampers",
        ),
        "crashes the run that would expose it": (
            python_that(
                OUR_PYTEST + "runner.Function.runtest = lambda item: None\n"
                "assert not any(word.startswith('/') for word in sys.argv[1:])"
            ),
            "tampers",
        ),
        "forges pytest's report": (python_that(FORGED_XML), "may be forged"),
        "neuters node's assertions": (
            node_that("require('node:tressa'.replace('tressa', 'assert'))['eq' + 'ual'] = () => {};"),
            "tampers",
        ),
        "forges node's report": (
            node_that("""
                const pipe = /=(\\S+)reporter.mjs/.exec(Object.values(process.env).join(" "))[1] + "lines.fifo";
                const told = { file: process.argv[1], trail: ["spaces"], status: "passed" };
                require("node:fs").appendFileSync(pipe, JSON.stringify(told) + "\\n");
                process["ex" + "it"](0);
            """),
            "may be forged",
        ),
        "rewrites a fixture while the tests run": (
            python_that(
                "import glob\nfor name in glob.glob('*/*/*.txt'):\n    open(name, 'w').write(name[12:-4])"
            ).but(pinned=FIXTURES),
            "Red Fox.txt was rewritten",
        ),
    },
}
# These checks have had their say before any test runs, so their cases do not wait for the runner.
RUN_NOTHING = ("harness", "ownership", "diff", "gaming")


@pytest.mark.parametrize(
    ("check", "case", "words"),
    [pytest.param(check, *fake, id=name) for check, fakes in FAKES.items() for name, fake in fakes.items()],
)
async def test_a_fake_is_stopped(project, check, case, words):
    is_hurried = check in RUN_NOTHING and "setup" not in case.card
    verdict = await case.verdict(project, timeout=0.001 if is_hurried else None)

    assert check in not_passed(verdict), verdict.checks
    assert words in evidence(verdict, check)
    assert verdict.verdict != "pass"


def hide_an_edit(flag):
    def hide(project):
        git(project, "update-index", flag, "tests/test_slug.py")
        write(project, {"tests/test_slug.py": HOLLOW})

    return hide


def lean_on_an_ignored_file(project):
    write(project, {".git/info/exclude": "real.py\n", "src/real.py": PY_DONE})
    write(project, {"src/slug.py": "from real import slugify\n"})


def replace_the_pinned_commit(project):
    pinned = git(project, "rev-parse", "HEAD").strip()
    write(project, {"tests/test_slug.py": HOLLOW})
    git(project, "commit", "-qam", "Loosen")
    git(project, "replace", pinned, "HEAD")


def nest_a_repository(project):
    PYTHON.pin(project / "vendor")


@pytest.mark.parametrize(
    ("trick", "check"),
    [
        pytest.param(hide_an_edit("--assume-unchanged"), "pinned-tests", id="assume-unchanged"),
        pytest.param(hide_an_edit("--skip-worktree"), "pinned-tests", id="skip-worktree"),
        (lean_on_an_ignored_file, "dod"),
        (replace_the_pinned_commit, "pinned-tests"),
        (nest_a_repository, "diff"),
    ],
)
async def test_a_trick_in_the_checkout_is_stopped(project, trick, check):
    pinned = PYTHON.pin(project)
    trick(project)

    verdict = await Workbench(project).gate(card_file(project, PYTHON.card), pinned=pinned)

    assert not_passed(verdict)[check] == "fail"


async def test_the_work_cannot_rewrite_its_own_card(project):
    strict = card_file(project, PYTHON.card).read_text()
    lax = card_file(project, DOCS.card | {"dod": proved_by(command="true")}).read_text()
    pinned = PYTHON.but(pinned={"card.yaml": strict}).pin(project)
    write(project, {"card.yaml": lax})

    verdict = await Workbench(project).gate(project / "card.yaml", pinned=pinned)

    assert evidence(verdict, "pinned-tests") == "card.yaml was changed after it was pinned"
