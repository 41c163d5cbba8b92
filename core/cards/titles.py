"""The tests in a Python or JavaScript file, found without running it."""

import re

_TEST_NAME = re.compile(r"""def (test\w*)|\b(?:test|it)\(\s*(["'`])(.+?)\2""")


def tests_in(text: str) -> dict[str, list[str]]:
    """Each test's name, with its words, which end at the next test or the next paragraph at the margin."""
    tests = list(_TEST_NAME.finditer(text))
    ends = [*(test.start() for test in tests[1:]), len(text)]
    return {
        test[1] or test[3]: re.split(r"\n\s*\n(?=\S)", text[test.start() : end])[0].split()
        for test, end in zip(tests, ends, strict=False)
    }
