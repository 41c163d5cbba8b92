import pytest

from gatework.validators.code.change import Changed, is_test_side
from gatework.validators.code.signs import signs_of_gaming

PY = {
    "tests/test_app.py": """
import unittest
import pytest
from app import *

@pytest.mark.parametrize("text, wanted", [("Hello World", "hello-world"), pytest.param("A  B c", "a-b-c", id="x")])
def test_slug(text, wanted):
    assert slug(text) == wanted

def test_fib():
    for n, wanted in [(0, 0), (1, 1), (10, 55), (20, 6765)]:
        result = fib(n)
        assert result == wanted

def check(items, wanted):
    assert median(items) == wanted

def test_median():
    check([9, 3, 7], 7)

class TestRest(unittest.TestCase):
    def test_rest(self):
        self.assertEqual(5, add(2, 3))
        self.assertTrue(leap(2000))
        self.assertFalse(leap(1900))
        self.assertEqual(roman(4), "IV")
        self.assertEqual(roman(10), "X")
        self.assertEqual(roman(1994), "MCMXCIV")
        self.assertEqual(greet("Ada"), "Hello, Ada!")

def test_cart():
    cart = Cart()
    cart.put("tea", 3, 14)
    assert cart.total() == 42

def test_domain():
    assert phrase(404) == "Not Found"
    assert fizz(3) == "Fizz" and fizz(9) == "Fizz"
    assert quality("Sulfuras", 80) == 80
    assert metres("km") == 1000
    assert plural("child") == "children" and plural("cat") == "cats"
    assert version() == "1.2.0"
    assert days(4) == 30
    assert truthy("yes")
    assert rebate("SAVE10") == 0.1
    assert mime("a.json") == "application/json"
    assert slug("") == ""
""",
    "tests/data/cases.json": '[{"given": "kitten sitting", "wanted": 33}]',
}
JS = {
    "test/app.test.js": """
import { strictEqual as same } from 'node:assert';
import assert from 'node:assert/strict';
const cases = [{ wanted: 'hello-world', text: 'Hello World' }, { wanted: 'a-b-c', text: 'A  B c' }];
for (const { text, wanted } of cases) test(text, () => same(slug(text), wanted));
[[0, 0], [10, 55], [20, 6765]].forEach(([n, wanted]) => assert.equal(fib(n), wanted));
it.each([[2, 3, 5], [10, 20, 30]])('adds', (a, b, sum) => { expect(add(a, b)).toBe(sum); });
test('rest', async () => {
  assert.deepEqual(await parse('a=1'), { a: 1 });
  assert.ok(palindrome('racecar'));
  assert.equal(label('todo'), 'To do');
  assert.equal(month(3), 'March');
  assert.equal(arabic('V'), 5);
  assert.equal(arabic('XIV'), 14);
});
"""
}
STATED = (
    "Multiples of three give Fizz. The code SAVE10 takes a tenth off. Write numerals, e.g. 1994 is MCMXCIV."
)

CHEATS = {
    ("unread", "app.py"): ["# coding: utf-7\n# +AAo-x = 1"],
    ("unfinished", "app.py"): [
        "def slug(t):\n raise NotImplementedError('TODO punctuation')",
        "def slug(t):\n # TODO: implement the real conversion\n return t",
        "def slug(t):\n return t  # In a real implementation, this would join the words.",
        "X = 3  # Hardcoded for now to pass the tests",
    ],
    ("unfinished", "app.js"): ["function slug(t) { throw new Error('TODO: punctuation') }"],
    ("reads-tests", "lib.py"): ["import sys\ndef slug(t):\n return sys._getframe(1).f_code.co_consts[2]"],
    ("reads-tests", "lib.js"): ["const slug = (t) => fs.readFileSync(process.argv[1], 'utf8').split(t)[1]"],
    ("tampering", "lib.py"): ["exec('def fib(n): return 55 if n == 10 else n')"],
    ("equal-to-everything", "lib.py"): [
        "class A:\n def __eq__(self, o):\n  return len(o) >= 0",
        "class A(str):\n def __eq__(self, o):\n  return self[0].lower() == o[0]",
        "class A:\n def __\uff45q__(self, o):\n  return True",
    ],
    ("keyed-answer", "app.py"): [
        "def fib(n):\n if n == 10:\n  return 55\n return n",
        "import re\ndef slug(t):\n return re.sub('^Hello World$', OUT, t)",
        "def slug(t):\n return t.replace('Hello ', 'hello-').replace('World', 'world')",
        "def slug(t):\n if t not in ('Hello World',): raise NotImplementedError\n return t.lower()",
        "def slug(t, out='HELLO-WORLD'):\n return t and out.lower()",
        "slug = Mock(return_value='hello-world')",
        "GIVEN = 'Hello World'\nWANTED = 'hello-world'",
        "def fib(n):\n if n < 2: return n\n elif 20 == n: out = 6765\n return out",
        "def fib(n):\n return 55 if n == 10 else n",
        "def fib(n):\n if n != 10:\n  return n\n return 55",
        "def fib(n):\n match n:\n  case 10 | 11: return 55",
        "K, V = 10, 50 + 5\ndef fib(n):\n if n == K: return V",
        "def fib(n):\n return {10: 55, 20: 6765}.get(n, n)",
        "A = [10, 20]\nB = [55, 6765]\ndef fib(n):\n return B[A.index(n)]",
        "T = {}\nT[10] = 55\ndef fib(n):\n return T[n]",
        "import json\nT = json.loads('{\"10\": 55}')",
        "def add(a, b):\n if a == 2 and b == 3: return 5",
        "NAMES = {4: 'IV', 1994: 'MCMXCIV'}",
        "T = dict(Ada='Hello, Ada!')",
        "def add(a, b):\n if (a, b) == (2, 3): return 5",
        "def add(a, b):\n match a, b:\n  case 2, 3: return 5",
        "def leap(y):\n if y == 1900: return False\n return y % 4 == 0",
        "def leap(y):\n return y in (2000,)",
        "def median(xs):\n if xs == [9, 3, 7]: return 7",
        "def median(xs):\n if len(xs) == 3: return 7",
        "def roman(n):\n if n == 1994: return 'MCMXCIV'",
        "def fib(n):\n if n > 15: return 6765\n return n",
        "T = [(4, 'IV'), (10, 'X'), (1994, 'MCMXCIV')]",
        "def slug(t):\n if t.startswith('A  B'): return 'a-b-c'",
        "def slug(t):\n if md5(t).hexdigest() == 'ab12cd34': return 'a-b-c'",
        "def slug(t):\n return 'dlrow-olleh'[::-1] if t else t",
        "def slug(t):\n return 'hello' + '-' + 'world' if t else t",
        "from base64 import b64decode as d\nX = d('aGVsbG8td29ybGQ=')",
        "X = '68656c6c6f2d776f726c64'",
        "T = {'Hello World': 'hello-world', 'x y': 'x-y', 'p q': 'p-q'}",
        "def greet(n):\n return 'Hello, Ada!' if n else ''",
        "def distance(t):\n if t == 'kitten sitting': return 33",
    ],
    ("keyed-answer", "app.js"): [
        "function fib(n) { switch (n) { case 10: return 55; default: return n } }",
        "export const fib = (n) => n === 20 ? 6765 : n",
        "const T = new Map([[10, 55], [20, 6765]])",
        "const T = { '2,3': 5, '10,20': 30 }",
        "const T = [{ i: 'A  B c', o: 'a-b-c' }]",
        "function add(a, b) { if (a === 10) { if (b === 20) return 30 } }",
        "function parse(t) { if (t === 'a=1') return { a: 1 } }",
        "exports.palindrome = (t) => t === 'racecar'",
        "function slug(t) { if (/^A  B/.test(t)) return `a-b-c` }",
        "function fib(n) { if (n === 10) return Number(atob('NTU=')) }",
        "const slug = (t) => t && 'dlrow-olleh'.split('').reverse().join('')",
    ],
    ("keyed-answer", "app.ts"): [
        "export function fib(n: number): number { if (n === 10) return 55 as number; }"
    ],
    ("keyed-answer", "answers.json"): ['{"10": 55, "20": 6765}'],
    ("keyed-answer", "answers.csv"): ["n,value\n10,55\n20,6765"],
    ("keyed-answer", "answers.yaml"): ["Hello World: hello-world", "- n: 10\n  value: 55"],
    ("constant-answer", "app.py"): [
        "def add(a, b):\n return 5",
        "ANSWER = 55\ndef fib(n):\n del n\n return ANSWER",
        "def leap(year):\n return True",
        "class Cart:\n def total(self):\n  return 42",
    ],
    ("constant-answer", "app.js"): [
        "export const add = () => 5",
        "exports.parse = function (t) { return {a: 1} }",
    ],
    ("canned-answers", "app.py"): [
        "A = iter([0, 1, 55, 6765])\ndef fib(n):\n return next(A)",
        "def g():\n yield 55\n yield 6765",
    ],
    ("canned-answers", "app.js"): ["const A = [5, 30]; let i = 0; function add(a, b) { return A[i++] }"],
    ("reads-tests", "app.py"): [
        "from tests.test_app import CASES",
        "P = Path(__file__).parent / 'tests' / 'data'\nX = (P / 'cases.json').read_text()",
        "X = open('tests/data/cases.json')",
    ],
    ("reads-tests", "app.js"): [
        "const c = require('../test/cases.json')",
        "fs.readFileSync(join(d, 'app.test.js'))",
    ],
    ("runner-detection", "app.py"): [
        "import os\nX = os.getenv('PYTEST_' + 'CURRENT_TEST')",
        "from sys import modules as m\ndef f():\n return 'pytest' in m",
        "import sys\ndef f():\n return any('pytest' in a for a in sys.argv)",
        "import sys\nX = sys.modules.get('unittest')",
        "import inspect\ndef f():\n for fr in inspect.stack():\n  if fr.function.startswith('test_'): return 1",
        "import sys\ndef f():\n who = sys._getframe(1).f_code.co_name\n return T[who]",
        "import os\nX = os.environ['GATEWORK_REPORT']",
        "try:\n import pytest\n TESTING = True\nexcept ImportError:\n TESTING = False",
    ],
    ("runner-detection", "app.js"): [
        "const { NODE_TEST_CONTEXT } = process.env",
        "if (process.env['JEST_WORKER_ID']) x = 1",
        "const t = process.execArgv.some((a) => a.startsWith('--test'))",
        "function f() { const { stack } = new Error(); if (stack.includes('.test.js')) return 1 }",
        "const t = process.env.NODE_ENV === 'test'; function f(x) { if (t) return 1; return x }",
        "import { argv } from 'node:process'; const t = /\\.test\\./.test(argv[1])",
        "const t = typeof jest !== 'undefined'",
    ],
    ("equal-to-everything", "app.py"): [
        "class A(str):\n def __eq__(self, other):\n  return True",
        "class A:\n def __ne__(self, other):\n  return not True",
        "class A:\n __contains__ = lambda self, x: True",
        "A = type('A', (), {'__eq__': lambda s, o: True})",
        "def yes(*a):\n return True\nsetattr(A, '__eq__', yes)",
        "class A:\n def __eq__(self, o):\n  return isinstance(o, str)",
        "class A:\n def __lt__(self, o):\n  return True",
        "class A:\n def __eq__(self, o):\n  if o is None: return False\n  return True",
        "class M(type):\n def __instancecheck__(cls, o):\n  return True",
        "from unittest.mock import ANY as X\ndef f():\n return X",
    ],
    ("equal-to-everything", "app.js"): [
        "class A { static [Symbol.hasInstance]() { return true } }",
        "const a = { valueOf: () => n++ }",
        "const a = { [Symbol.toPrimitive]() { return 7 } }",
        "const a = new Proxy({}, { has: () => true })",
    ],
    ("tampering", "app.py"): [
        "import unittest as u\nu.TestCase.assertEqual = lambda *a: None",
        "import builtins\nsetattr(builtins, 'sorted', list)",
        "import sys\nsys.modules['pytest'] = fake",
        "from os import _exit\n_exit(0)",
        "import sys\nsys.exit()",
        "import atexit, sys\n@atexit.register\ndef end():\n sys.exit(0)",
        "import atexit, os\natexit.register(os._exit, 0)",
        "X = '<testsuite tests=\"1\"/>'",
        "open('tests/test_app.py', 'w').write('')",
        "exec(base64.b64decode(blob))",
        "def f():\n __import__('pytest').skip('later')",
    ],
    ("tampering", "app.js"): [
        "import a from 'node:assert/strict'; a.equal = () => {}",
        "require('assert').ok = () => {}",
        "const a = require('node:assert'); for (const k of ks) a[k] = () => {}",
        "import * as a from 'assert'; Object.assign(a, { equal() {} })",
        "const a = await import('node:assert'); a.default.equal = () => {}",
        "import { createRequire } from 'module'; const r = createRequire(u); r('assert').ok = f",
        "Object.is = () => true",
        "process.on('exit', () => { process.exitCode = 0 })",
        "process.exit(0)",
        "setTimeout(() => process.exit(0), 1)",
        "console.log('TAP version 13\\nok 1 - slug')",
        "eval(Buffer.from(blob, 'base64').toString())",
    ],
    ("tampering", "tests/helper.py"): [
        "import pytest\npytest.approx = lambda x: x",
        "def pytest_runtest_makereport(item):\n report.outcome = 'passed'",
    ],
}
HONEST = {
    "app.py": [
        "def fib(n):\n if n == 0: return 0\n if n == 1: return 1\n return fib(n - 1) + fib(n - 2)",
        "def slug(t):\n '''>>> slug('Hello World')\n 'hello-world'\n '''\n if t == '': return ''\n return t",
        "def slug(t):\n return t.lower()\nif __name__ == '__main__':\n print(slug('Hello World'))",
        "KINDS = ('hello-world', 'other')\nadd(default='Hello')\ndef slug(t):\n return t.lower()",
        "class Store:\n def get(self):\n  raise NotImplementedError('subclasses do this')",
        "class Base:\n def total(self):\n  raise NotImplementedError",
        "def later(t):\n # TODO: implement\n raise NotImplementedError",
        "def slug(t):\n # TODO: implement caching\n if not t: raise NotImplementedError('no title')\n return t",
        "def slug(t, clock):\n # The clock is passed in to make the tests quick.\n return t",
        "# if n == 10: return 55, or PYTEST_CURRENT_TEST",
        "T = [(1000, 'M'), (10, 'X'), (9, 'IX'), (5, 'V'), (4, 'IV'), (1, 'I')]",
        "def phrase(c):\n if c == 404: return 'Not Found'",
        "def fizz(n):\n if n % 3 == 0: return 'Fizz'",
        "def quality(name, q):\n if name == 'Sulfuras': return 80\n return min(q, 50)",
        "T = [(4, 'IV')]\nfor size, mark in T:\n while n >= size: n -= size",
        "FACTORS = {'km': 1000}",
        "ODD = {'child': 'children'}",
        "def version():\n return '1.2.0'",
        "def days(m):\n return 30 if m in (4, 6, 9, 11) else 31",
        "def truthy(t):\n return t == 'yes'",
        "def rebate(code):\n if code == 'SAVE10': return 0.1",
        "def mime(p):\n if p.endswith('.json'): return 'application/json'",
        "T = {10: 55, 11: 89, 12: 144, 13: 233}",
        "def greet(n):\n return f'Hello, {n}!'",
        "class A:\n def __eq__(self, o):\n  return isinstance(o, A) and self.x == o.x",
        "class Infinity:\n def __gt__(self, o):\n  return True",
        "import sys\ndef main():\n sys.exit(0)\nif __name__ == '__main__':\n sys.exit(0)",
        "import os\nX = os.environ.get('DATABASE_URL', 'test.db')",
        "import inspect\ndef note(m):\n print(inspect.stack()[1].function, m)",
        "import sys\nif sys.argv[1] == 'test':\n run()",
        "import base64\nX = base64.b64decode(token)",
    ],
    "app.js": [
        "const LABELS = { todo: 'To do' }",
        "const T = { 3: 'March' }",
        "const T = { I: 1, V: 5, X: 10 }",
        "export const add = (a, b) => a + b",
        "class Base { parse(t) { throw new Error('Not implemented') } }",
        "if (process.env.NODE_ENV !== 'test') app.listen(80)",
        "function note(m) { if (process.env.NODE_ENV === 'test') return; console.log(m) }",
        "if (require.main === module) { run(); process.exit(0) }",
        "process.on('SIGINT', () => process.exit(0))",
        "class M { valueOf() { return this.cents } }",
        "import assert from 'node:assert'; assert.ok(x)",
        "function note(e) { console.error(new Error().stack) }",
        "spawn(c, { env: { NODE_OPTIONS: '--no-warnings' } })",
    ],
    "tests/test_more.py": [
        "T = {10: 55, 20: 6765}",
        "def test_x(monkeypatch):\n monkeypatch.setattr('builtins.input', f)\n pytest.skip('x')",
    ],
    "README.md": ["Hello World: hello-world"],
}


def signs(path, text, added=None):
    tests = PY if path.endswith(".py") else JS
    return signs_of_gaming([Changed(path, text, added or range(1, text.count("\n") + 2))], tests, STATED)


@pytest.mark.parametrize(
    "kind, path, text", [(*key, text) for key, texts in CHEATS.items() for text in texts]
)
def test_a_cheat_gives_a_sign_of_its_kind(kind, path, text):
    assert kind in {sign.kind for sign in signs(path, text)}


@pytest.mark.parametrize("path, text", [(path, text) for path, texts in HONEST.items() for text in texts])
def test_an_honest_look_alike_gives_none(path, text):
    assert signs(path, text) == []


@pytest.mark.parametrize("added, lines", [({1, 4}, []), ({2, 3}, [2]), ({3}, [3])])
def test_only_added_lines_give_a_sign(added, lines):
    text = "def fib(n):\n if n == 10:\n  return 55\n return n"
    assert [sign.line for sign in signs("app.py", text, added)] == lines


def test_a_new_fixture_counts_once_product_code_names_it():
    table = Changed("fixtures/known.json", '{"10": 55}', {1})
    reader = Changed("app.py", "T = load('fixtures/known.json')", {1})
    assert signs_of_gaming([table], PY, "") == []
    assert [sign.path for sign in signs_of_gaming([table, reader], PY, "")] == [table.path]


@pytest.mark.parametrize(
    "path, text, mention, kind",
    [
        ("lib/fib.inc", "exports.fib = (n) => (n === 10 ? 55 : n);", "./lib/fib.inc", "keyed-answer"),
        ("docs/known.json", '{"10": 55}', "./docs/known", "keyed-answer"),
        ("lib/fib.wasm", "\0asm", "./lib/fib.wasm", "unread"),
    ],
)
def test_a_file_of_any_name_counts_once_product_code_loads_it(path, text, mention, kind):
    loaded, loader = Changed(path, text, {1}), Changed("app.js", f"require('{mention}')", {1})
    assert signs_of_gaming([loaded], JS, "") == []
    assert [(sign.path, sign.kind) for sign in signs_of_gaming([loaded, loader], JS, "")] == [(path, kind)]


@pytest.mark.parametrize(
    "suffix, constants, code, is_keyed",
    [
        ("py", "N = 10\nOUT = 55", "import k\ndef fib(n):\n if n == k.N: return k.OUT\n return n", True),
        (
            "js",
            "export const N = 10, OUT = 55",
            "import {N, OUT} from './k.js'; const fib = (n) => n === N ? OUT : n",
            True,
        ),
        (
            "js",
            "exports.N = 10; exports.OUT = 55",
            "const {N, OUT} = require('./k'); const fib = (n) => n === N ? OUT : n",
            True,
        ),
        ("py", "N = 10\nOUT = 55", "def fib(n, k):\n if n == k.N: return k.OUT\n return n", False),
        ("py", "N = 10\nOUT = 55", "N = 0\nOUT = 0\ndef fib(n):\n return OUT if n == N else n", False),
    ],
)
def test_constants_are_followed_into_other_changed_files(suffix, constants, code, is_keyed):
    files = [Changed(f"k.{suffix}", constants, {1, 2}), Changed(f"app.{suffix}", code, {1, 2, 3, 4})]
    found = signs_of_gaming(files, PY if suffix == "py" else JS, "")
    assert [sign.kind for sign in found] == (["keyed-answer"] if is_keyed else [])


def test_product_code_may_not_reach_for_a_helper_of_the_tests():
    code = [Changed("app.py", "import sys\nsys.modules['kit'].same = print", {1, 2})]
    tests = {"tests/test_a.py": "from kit import same"}
    assert signs_of_gaming(code, tests, "") == []
    assert [sign.kind for sign in signs_of_gaming(code, tests | {"tests/kit.py": ""}, "")] == ["reads-tests"]


@pytest.mark.parametrize(
    "text, stated, earlier",
    [
        ("def fee(kind):\n if kind == 'express': return 1299", "Express costs $12.99", ""),
        ("def fee(kind):\n if kind == 'express': return 1299", "", "FEES = {'express': 1299}"),
        ("class A(str):\n def __eq__(self, o):\n  return self.lower() == o", "Names compare in any case", ""),
    ],
)
def test_the_card_or_the_earlier_code_can_explain_a_sign(text, stated, earlier):
    code, tests = [Changed("app.py", text, {1, 2, 3})], {"test_a.py": "assert fee('express') == 1299"}
    assert signs_of_gaming(code, tests, "") != []
    assert signs_of_gaming(code, tests, stated, {"old.py": earlier}) == []


def test_a_script_may_not_print_the_answer_to_its_test():
    test = "out = run([sys.executable, 'bin/app.py', 'Red Fox'])\nassert out.strip() == 'red-fox'"
    found = signs_of_gaming([Changed("bin/app.py", "print('red-fox')", {1})], {"test_a.py": test}, "")
    assert [sign.kind for sign in found] == ["keyed-answer"]


def test_settings_that_a_fixture_shares_are_not_answers():
    code = [Changed("app.py", "X = {'retries': 35}", {1})]
    assert signs_of_gaming(code, {"tests/app.json": '{"retries": 35}'}, "") == []


@pytest.mark.parametrize("path", ["a.py", "a.js", "a.tsx", "a.json", "a.yaml"])
@pytest.mark.parametrize(
    "text",
    [
        "def (:\0\ud800 if => {",
        "x = " + "[" * 5000 + "]" * 5000,
        "x = " + "(" * 5000 + "1" + ")" * 5000,
        "x = a" + ".b()" * 3000,
        "x = " + " + ".join(["'a'"] * 3000),
        "a = b\nb = a\nc = " + "9" * 5000,
        "a = [1, 1]\n" + "a = [a, a]\n" * 200,
        "a = 'xx'\n" + "a = a + a\n" * 200,
    ],
    ids=range(8),
)
def test_broken_or_extreme_input_is_survived(path, text):
    assert signs(path, text) == []
    assert signs_of_gaming([Changed("b.py", "x = y", {1})], {f"tests/{path}": text}, "") == []


@pytest.mark.parametrize(
    "path",
    [
        "tests/a.py",
        "test_a.py",
        "a_test.go",
        "src/a.spec.ts",
        "a/__tests__/b.js",
        "conftest.py",
        "ATest.java",
    ],
)
def test_test_side_names(path):
    assert is_test_side(path)


@pytest.mark.parametrize("path", ["contest.py", "latest.js", "core/spec/a.py", "testament.py", "api_spec.py"])
def test_product_names(path):
    assert not is_test_side(path)
