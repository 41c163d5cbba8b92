"""A program written against a release works with every later one. No line ever leaves surface.txt."""

import ast
import inspect
import re
from pathlib import Path

import gatework.core
from tests.promises.surface import PAGE, documented_attributes, methods, surface


def test_every_promise_is_kept():
    promised, kept = Path(__file__).with_name("surface.txt").read_text().splitlines(), set(surface())
    assert [one for one in promised if one not in kept] == []


def test_every_name_and_method_is_documented():
    page = PAGE.read_text()
    assert [name for name in gatework.core.__all__ if not re.search(rf"`{name}[`(]", page)] == []
    assert [name for name in methods() if f"`{name}(" not in page] == []


def test_every_documented_attribute_exists():
    documented = {
        f"{name}.{one}" for name, attributes in documented_attributes().items() for one in attributes
    }
    assert documented - set(surface()) == set()


def test_whatever_a_method_gives_can_be_named():
    returns = " ".join(str(method.__annotations__["return"]) for method in methods().values())
    assert set(re.findall(r"\b[A-Z]\w+", returns)) - set(gatework.core.__all__) == {
        "None",
        "AbstractContextManager",
    }


def test_a_type_checker_sees_the_same_names():
    imports = (
        one for one in ast.walk(ast.parse(inspect.getsource(gatework.core))) if isinstance(one, ast.alias)
    )
    assert {one.asname for one in imports if one.asname} == set(gatework.core.__all__)
