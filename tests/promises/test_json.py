"""A key that `--json` has printed in a release is printed in every later one. No line ever leaves json.txt."""

import json
import shlex
from pathlib import Path

import pytest

from tests.promises.samples import unpack
from tests.support.living import edit
from tests.support.repos import commit, init

PROMISED = Path(__file__).with_name("json.txt").read_text().splitlines()


@pytest.fixture
def released(project, runners, monkeypatch):
    monkeypatch.chdir(project)
    init(project)
    unpack("released", project)
    commit(project, {"list.txt": "It shall be fast.\n", "list.csv": "ID,Requirement\nR1,It shall add.\n"})
    edit(project, "FR-001", "shall double", "shall treble")


@pytest.fixture
def governed(project, monkeypatch):
    monkeypatch.chdir(project)
    unpack("governed", project)


def keys_of(value):
    """With a dot before each key of a nested object, or of the objects in a list."""
    for item in value if isinstance(value, list) else [value]:
        for key, inner in item.items() if isinstance(item, dict) else ():
            yield from (key, *(f"{key}.{below}" for below in keys_of(inner)))


@pytest.mark.parametrize("sample", ["released", "governed"])
def test_every_promised_key_is_printed(sample, cli, request):
    request.getfixturevalue(sample)
    promises = [line.split(" | ") for line in PROMISED if line.startswith(sample)]
    assert promises
    for _, command, keys in promises:
        document = json.loads(cli(*shlex.split(command), "--json")[1])
        assert set(keys.split()) - set(keys_of(document)) == set(), (command, document.get("error"))
