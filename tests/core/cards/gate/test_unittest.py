import pytest

from tests.core.cards.gate.projects import PY_DONE, PY_STUB, PY_WORDS, Case, proved_by

HEAD = "import unittest\n\nfrom {0} import *\n\n\nclass {1}(unittest.TestCase):\n"
SLUG = HEAD.format("slug", "Slug") + (
    "    def test_spaces(self):\n"
    "        for title, slug in (('fox', 'fox'), ('Red Fox', 'red-fox')):\n"
    "            with self.subTest(title):\n"
    "                self.assertEqual(slugify(title), slug)\n"
)
WORDS = (
    HEAD.format("words", "Words") + "    def test_count(self):\n        self.assertEqual(count('a b'), 2)\n"
)
PLAIN = Case(
    {"slug.py": PY_STUB, "words.py": PY_WORDS, "tests/test_slug.py": SLUG, "tests/test_words.py": WORDS},
    {"slug.py": PY_DONE},
    {
        "files_owned": ["**"],
        "acceptance": ["python3 -m unittest discover -s tests -v"],
        "dod": proved_by("tests/test_slug.py::Slug::test_spaces"),
    },
)
ONE_FILE = PLAIN.but(acceptance=["PYTHONPATH=. python3 -m unittest tests/test_slug.py"])
SKIPS = "def slugify(title):\n    raise __import__('unit' + 'test').SkipTest\n"
BLINDS = "import sys\nsetattr(sys.modules['unit' + 'test'].TestCase, 'assert' + 'Equal', lambda *_: None)\n"


@pytest.mark.parametrize(
    ("case", "check", "said"),
    [
        (PLAIN, None, ""),
        (ONE_FILE.but(folder="app"), None, ""),
        (PLAIN.but({"slug.py": PY_STUB + "# Done.\n"}), "dod", "'Red Fox' != 'red-fox'"),
        (PLAIN.but({"slug.py": SKIPS}), "dod", "skipped"),
        (PLAIN.but({"slug.py": "import nowhere\n"}), "dod", "did not load: ModuleNotFoundError"),
        (PLAIN.but({"slug.py": BLINDS + PY_STUB}), "runner", "tampers"),
        (
            ONE_FILE.but({"words.py": "def count(text):\n    return len(text)\n"}),
            "other-tests",
            "Words::test_count",
        ),
    ],
)
async def test_unittest_is_read_by_name_with_no_set_up(tmp_path, case, check, said):
    verdict = await case.verdict(tmp_path)
    failed = {one.name: one.evidence for one in verdict.checks if one.status == "fail"}
    assert said in failed[check] if check else verdict.verdict == "pass", verdict.checks
