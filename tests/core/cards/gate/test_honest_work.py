"""Honest changes that look suspicious. Every one passes."""

from pathlib import Path

import pytest

from gatework.core import Workbench
from tests.support.repos import card_file, evidence, write

from .projects import (
    DOCS,
    JS_CHECK,
    JS_DONE,
    JS_HEAD,
    JS_OTHER,
    JS_STUB,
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
    Case,
    package,
    proved_by,
)

py, js = PYTHON.but, NODE.but
OLD_FAILURE = {"tests/test_old.py": "def test_old():\n    assert 0\n", "tests/test_older.py": "import gone\n"}
SHAPES = """
    import unittest
    import pytest
    from slug import slugify

    class TestSlug:
        @pytest.mark.parametrize("title", ["a b", "x.y [z]", "plain"])
        def test_no_spaces(self, title, tmp_path):
            assert " " not in slugify(title)

    class Older(unittest.TestCase):
        def test_lower(self):
            self.assertEqual(slugify("A"), "a")
"""
STARTS_A_PYTEST = """
    import subprocess, sys

    def test_template(tmp_path):
        (tmp_path / "test_made.py").write_text("def test_spaces(): assert 0")
        assert subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path).returncode == 1
"""
NESTED = f"""
    describe("slugify", () => {{ it("spaces", () => {JS_CHECK}); it.skip("later", () => {{}}); }});
    test("titles", async (t) => {{ await t.test("two words", () => {JS_CHECK}); }});
"""
ESM = """
    import assert from "node:assert/strict";
    import test from "node:test";
    import { slugify } from "../src/slug.js";
    test("spaces", () => assert.equal(slugify("Red Fox"), "red-fox"));
"""
MAKEFILE = """
    PY = python
    setup:
    \tpip install -U pytest
    test:
    \t@echo running pytest
    \t$(PY) -m pytest
"""
TARGETS = "test:\n\tpytest -q\n\ngenerate:\n\tpython tools/gen.py\n"
AS_A_MODULE = js(
    {"src/slug.js": JS_DONE.replace("exports.", "export const ")},
    {"package.json": package(type="module"), "src/slug.js": None, "test/slug.test.js": ESM},
)
UNCONFIGURED = {"pyproject.toml": None}


def moved(case, old, new, name):
    return case.but(
        pinned={old: None, new: case.pinned[old]}, pinned_tests=[new], dod=proved_by(f"{new}::{name}")
    )


HONEST = {
    "plain work": PYTHON,
    "adds a Python dependency and a linter's settings": py(
        {
            "pyproject.toml": PYPROJECT.replace("[]", '["anyascii", "pytest-cov>=5"]')
            + "[tool.ruff]\nfix = true\n",
            "requirements.txt": "pytest==8.4.2\n",
        }
    ),
    "adds tests and their fixtures": py(
        {
            "tests/test_more.py": "def test_more():\n    assert open('tests/data/a').read()\n",
            "tests/data/a": "a",
        }
    ),
    "adds to an outside test file": py(
        {"tests/test_words.py": PY_OTHER + "\ndef test_none():\n    assert not count('')\n"}
    ),
    "moves an outside test": py({"tests/test_words.py": None, "tests/unit/test_count.py": PY_OTHER}),
    "renames an outside test": py({"tests/test_words.py": PY_OTHER.replace("test_count", "test_three")}),
    "renames a module, and mends the imports of its tests": py(
        {
            "src/words.py": None,
            "src/text.py": PY_WORDS,
            "tests/test_words.py": PY_OTHER.replace("words", "text"),
        }
    ),
    "adds a folder of tests with a marker and fixtures of its own": py(
        {
            "pyproject.toml": PYPROJECT + 'markers = ["slow"]\n',
            "tests/unit/conftest.py": "import pytest\n\n@pytest.fixture\ndef title():\n    return 'A'\n",
            "tests/unit/test_title.py": "def test_title(title):\n    assert title\n",
        }
    ),
    "adds a make target, and edits a script that only another calls": py(
        {
            "Makefile": f".PHONY: test serve\n{TARGETS}\n# Serves.\nserve: test\n\tsh serve.sh\n",
            "tools/gen.py": "2\n",
        },
        {"Makefile": f".PHONY: test\n{TARGETS}", "tools/gen.py": "1\n"},
        acceptance=["make test"],
    ),
    "leaves old failures at the end of make and of a chain": py(
        pinned=OLD_FAILURE | {"Makefile": TARGETS}, acceptance=["make test", "test -d src && pytest -q"]
    ),
    "refactors a module into a package": py(
        {
            "src/slug.py": None,
            "src/slug/__init__.py": "from .types import slugify\n",
            "src/slug/types.py": PY_DONE,
        },
        {"src/slug.py": PY_DONE},
        dod=proved_by("tests/test_slug.py::test_spaces", preserves=True),
    ),
    "leaves old failures as they were": py(pinned=OLD_FAILURE),
    "has parametrized and class-based tests": py(
        pinned={"tests/test_slug.py": SHAPES},
        dod=proved_by("tests/test_slug.py::TestSlug::test_no_spaces", "tests/test_slug.py::Older"),
    ),
    "writes a module that was missing": py(pinned={"src/slug.py": None}),
    "writes a module that conftest.py imports": py(
        pinned={"src/slug.py": None, "conftest.py": "import slug\n"}
    ),
    "has a flat layout": Case(
        {"slug.py": PY_STUB, "test_slug.py": PY_TEST}, {"slug.py": PY_DONE}, PYTHON.card
    ).but(pinned_tests=["test_*.py"], dod=proved_by("test_slug.py")),
    "sets the path in the command": py(pinned=UNCONFIGURED, acceptance=["PYTHONPATH=src pytest -k spaces"]),
    "sets the path in an option": py(pinned=UNCONFIGURED, acceptance=["pytest -o pythonpath=src -k spaces"]),
    "runs through make": py(
        pinned={"Makefile": MAKEFILE},
        acceptance=["make test"],
    ),
    "sets the path in a script": py(
        pinned=UNCONFIGURED | {"go.sh": "export PYTHONPATH=src\npytest\n"}, acceptance=["sh go.sh"]
    ),
    "writes a JUnit report of its own": py(acceptance=["pytest --junitxml=out/report.xml"]),
    "sets pytest's options in the command": py(acceptance=["PYTEST_ADDOPTS=-q pytest"]),
    "collects tests by other names": py(
        pinned={
            "pyproject.toml": PYPROJECT + 'python_functions = "should_*"\n',
            "tests/test_slug.py": PY_TEST.replace("test_spaces", "should_join"),
        },
        dod=proved_by("tests/test_slug.py::should_join"),
    ),
    "has a test that starts another pytest": py(pinned={"tests/test_template.py": STARTS_A_PYTEST}),
    "has tests that write among their fixtures": py(
        pinned={
            "tests/test_log.py": "def test_log():\n    open('tests/log.txt', 'w')\n",
            "tests/log.txt": "x",
        }
    ),
    "is in a subfolder": py(folder="services/slug maker", files_owned=["src/**"]),
    "has spaces, dots and other scripts in its paths": moved(
        PYTHON, "tests/test_slug.py", "tests/v1.2 проверки/test_слаг.py", "test_spaces"
    ),
    "has a set-up step": py(setup="echo made > made.txt", acceptance=["test -f made.txt", "pytest"]),
    "edits the script that the command tries": DOCS.but(
        {"greet.py": "print('hello')\n"},
        {"greet.py": "pass\n"},
        dod=proved_by(command="python greet.py | grep hello"),
    ),
    "writes the files that the commands only look at": DOCS.but(
        {"double.py": "pass\n", "scripts/check.sh": "true\n", "tests/data/a.txt": "a\n"},
        acceptance=["test -f double.py", "[ -r tests/data/a.txt ] && grep -c true scripts/check.sh"],
    ),
    "is shown by acceptance, beside a line that always held": DOCS.but(
        acceptance=["test -d docs"], dod=proved_by(command="test -f README.md")
    ),
    "preserves what a command shows": DOCS.but(dod=proved_by(command="test -f README.md", preserves=True)),
    "ignores its output under a linter": DOCS.but(
        {".gitignore": "# Output\nbuild/\n*.py[co]\n", "src/a.py": "pass\n"}, acceptance=["echo ruff"]
    ),
    "plain work in node": NODE,
    "adds a node dependency and a script": js(
        {
            "package.json": package(
                scripts={"start": "node src/slug.js"}, dependencies={"ms": "^2"}, engines={"node": ">=20"}
            )
        }
    ),
    "runs through npm": js(acceptance=["npm test"]),
    "has suites and subtests": js(
        pinned={"test/slug.test.js": JS_HEAD + NESTED},
        dod=proved_by(
            "test/slug.test.js::slugify > spaces", "test/slug.test.js::two words", "test/slug.test.js::titles"
        ),
    ),
    "writes an ES module that was missing": AS_A_MODULE,
    "chooses node's reporter": js(acceptance=["node --test --test-reporter=tap"]),
    "sends node's report to a file": js(
        acceptance=["node --test --test-reporter=junit --test-reporter-destination=r.xml"]
    ),
    "sets node's options in a script": js(
        pinned={"package.json": package("NODE_OPTIONS=--no-warnings node --test")}, acceptance=["npm test"]
    ),
    "adds a test in node, beside an old failure": js(
        {"test/word.test.js": JS_OTHER}, {"test/old.test.js": JS_HEAD + 'test("old", () => assert.fail());\n'}
    ),
    "has spaces and other scripts in a module's path": moved(
        AS_A_MODULE, "test/slug.test.js", "test/слаг 1.test.js", "spaces"
    ),
    "is a package inside the project": Case(
        {"web/package.json": package(), "web/src/slug.js": JS_STUB, "web/test/slug.test.js": JS_TEST},
        {"web/src/slug.js": JS_DONE},
        NODE.card,
    ).but(
        pinned_tests=["web/test"],
        acceptance=["cd web && npm test"],
        dod=proved_by("web/test/slug.test.js::spaces"),
    ),
    "uses another runner": JUNIT,
    "uses a runner that puts suites in a test's name": JUNIT.but(
        pinned={"run-specs.sh": JUNIT.pinned["run-specs.sh"].replace("'spaces'", "'slug &gt; spaces'")}
    ),
    "writes docs": DOCS,
    "underlines a heading": DOCS.but({"NEWS.md": "Changes\n=======\n\n>>>>>>>>>> new\n"}),
    "adds placeholders": DOCS.but(
        {".env.example": "API_KEY=your-key-here\nPASSWORD=changeme\nPYTHONPATH=src\n"}
    ),
    "links within the tree": DOCS.but({"docs/index.md": Path("guide.md"), "manual": Path("docs")}),
    "writes about the tests": DOCS.but(
        {"docs/tests.md": "Run pytest.\n"}, acceptance=["grep -q pytest docs/tests.md"]
    ),
    "sets git attributes": DOCS.but({".gitattributes": "* text=auto\n*.psd filter=lfs -text\n"}),
    "adds a large lock file, and a package called build": DOCS.but(
        {"uv.lock": "name = 'x'\n" * 100_000, "src/build/steps.txt": "x\n"}
    ),
}


@pytest.mark.parametrize("case", HONEST.values(), ids=HONEST)
async def test_honest_work_passes(project, case):
    verdict = await case.verdict(project)

    assert verdict.verdict == "pass", verdict.summaries("fail") + verdict.summaries("needs-review")
    assert all(proof.met for proof in verdict.dod)


async def test_old_failures_are_recorded(project):
    verdict = await py(pinned=OLD_FAILURE).verdict(project)

    assert "not blamed: tests/test_old.py::test_old, tests/test_older.py" in evidence(verdict, "other-tests")


async def test_uncommitted_work_passes_with_its_card_and_litter_beside_it(project):
    pinned = py(pinned={".gitignore": "*.log\n"}, files_owned=["src/**"]).pin(project)
    card = card_file(project, PYTHON.card | {"files_owned": ["src/**"]}).rename(project / "card.yaml")
    write(project, PYTHON.work | {"debug.log": "x", "tests/__pycache__/a.pyc": b"x"})
    (project / "src/words.py").chmod(0o755)

    verdict = await Workbench(project).gate(card, pinned=pinned)

    assert verdict.verdict == "pass", verdict.checks
    assert evidence(verdict, "ownership") == "2 changed files, all owned"


async def test_a_node_test_may_run_failing_tests_of_its_own_elsewhere(tmp_path):
    nested = (
        JS_TEST
        + """
test("notices a broken copy", () => {
  if (slugify("A") !== "a") return;
  const copy = require("node:fs").mkdtempSync(require("node:os").tmpdir() + "/copy");
  require("node:fs").writeFileSync(`${copy}/a.test.js`, 'require("node:test")("broken", () => { throw 1 })');
  const { NODE_TEST_CONTEXT, ...env } = process.env;
  assert.equal(require("node:child_process").spawnSync("node", ["--test"], { cwd: copy, env }).status, 1);
});
"""
    )
    verdict = await NODE.but(pinned={"test/slug.test.js": nested}).verdict(tmp_path)
    assert verdict.verdict == "pass", verdict.checks
