import ast

import pytest

from gatework.validators.code.change import Changed
from gatework.validators.code.mutants import mutants


def whole(path, text):
    return Changed(path, text, range(1, text.count("\n") + 2))


@pytest.mark.parametrize(
    "path, text, change, mutated",
    [
        ("a.py", "x = a < b", "`<` became `<=`", "x = a <= b"),
        ("a.py", "x = a not in b", "`not in` became `in`", "x = a in b"),
        ("a.py", "x = 'é' and b", "`and` became `or`", "x = 'é' or b"),
        ("a.py", "x += y", "`+=` became `-=`", "x -= y"),
        ("a.py", "x = 41", "`41` became `42`", "x = 42"),
        ("a.py", "x = True", "`True` became `False`", "x = False"),
        ("a.py", "x = a if b else c", "`b` became `not (b)`", "x = a if not (b) else c"),
        ("a.py", "def f(): return g()", "`g()` became `None`", "def f(): return None"),
        ("a.js", "x = a === b", "`===` became `!==`", "x = a !== b"),
        ("a.js", "if (a) b()", "`a` became `!(a)`", "if (!(a)) b()"),
        ("a.ts", "let x: Array<3> = a * b", "`*` became `/`", "let x: Array<3> = a / b"),
    ],
)
def test_each_kind_of_fault(path, text, change, mutated):
    assert mutants([whole(path, text)], 9) == [(path, 1, change, mutated)]


@pytest.mark.parametrize(
    "file",
    [
        whole("tests/test_a.py", "x = 1"),
        whole("a.md", "x = 1"),
        whole("a.py", "def (: 1 + 2"),
        whole("a.py", "'1 < 2'  # 1 < 2\nlogger.info(1 + 2)"),
        whole("a.js", "x = a in b"),
        Changed("a.py", "x = 1\ny = z", {2}),
    ],
)
def test_what_is_left_alone(file):
    assert mutants([file], 9) == []


def test_a_small_limit_reaches_every_file_and_function():
    text = "def f(a):\n    a += 1 + 2\n    return a < 3\ndef g(a):\n    return a > 4\n"
    files = [whole("b.py", text), whole("a.py", text)]
    found = mutants(files, 4)
    assert [(each.path, each.line) for each in found] == [("a.py", 2), ("b.py", 2), ("a.py", 5), ("b.py", 5)]
    assert found == mutants(files[::-1], 4)
    assert mutants(files, 0) == []


def test_every_mutant_is_different_and_parses():
    text = "def f(a):\n    if (n := a) and not a[1:]:\n        return(a), -1\n    return [b for b in a if b % 2]\n"
    trees = [ast.dump(ast.parse(each.text)) for each in mutants([whole("a.py", text)], 99)]
    assert len({ast.dump(ast.parse(text)), *trees}) == len(trees) + 1 > 6
