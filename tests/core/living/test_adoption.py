import json

import pytest
import yaml

from gatework.agents.contracts.adoption import BEHAVIOUR_READER
from gatework.agents.contracts.requirements import Citation
from gatework.agents.role import UnfitReply
from gatework.core import Correct, Drop, GateworkError, Pick, Workbench
from gatework.core.cards.criteria import unproved
from gatework.core.living.adoption import pipeline
from gatework.core.living.adoption.reading import MOST_BYTES, read
from gatework.core.living.adoption.recipes import Recipe, recipe_for
from gatework.core.living.adoption.record import Adoption
from gatework.core.sdlc.records import Sidecar
from gatework.validators.schemas import Component, Interface, Requirement
from gatework.validators.text import comparable
from tests.support.repos import commit, init, write
from tests.support.runs import Person, changed, git, remark, spec_of, text_of

SHOP = {
    "README.md": "# Shop\n\nWorks out what a basket costs.\n\n## Features\n\n- Prices are whole cents\n",
    "shop/__init__.py": "",
    "shop/prices.py": '''
        def with_tax(cents):
            """Adds a fifth, rounded down."""
            return cents * 6 // 5
        ''',
    "shop/basket.py": '''
        from .prices import with_tax


        def total(prices):
            """Sums the prices, with tax."""
            return with_tax(sum(prices))
        ''',
    "tests/test_shop.py": """
        from shop.basket import total


        def test_total_of_two():
            assert total([50, 50]) == 120


        def test_total_of_none_is_refused():
            assert total([]) is None
        """,
}
KNOWN_FAILURE = "tests/test_shop.py::test_total_of_none_is_refused"
SKIPS_THE_TESTS = {"Run the tests": Pick(option=2)}


@pytest.fixture
def no_installs(monkeypatch):
    monkeypatch.setattr(pipeline, "recipe_for", lambda *found: Recipe(tests=recipe_for(*found).tests))


@pytest.fixture
def shop(project, runners, no_installs):
    init(project)
    commit(project, SHOP)
    return project


async def adopt(project, person=None, **options):
    return await Workbench(project, backend="offline").adopt(answer=person, yes=person is None, **options)


def requirement(project, title):
    return next(one for one in spec_of(project).live(Requirement) if one.meta.title == title)


async def test_adoption_records_the_tests_and_cites_a_file_for_everything(shop):
    person = Person()
    outcome = await adopt(shop, person)

    spec = spec_of(shop)
    assert [(one.stage, one.signed_as) for one in outcome.stages] == [
        ("requirements", "approved"),
        ("design", "approved"),
    ]
    trial = Adoption.all_in(spec)[0].trial
    assert (trial.passed, trial.failing) == (1, [KNOWN_FAILURE])
    assert yaml.safe_load(text_of(shop, "gatework/settings.yaml"))["tests"] == "python3 -m pytest -q"
    signed = {change.path for item in person.sign_offs("requirements")[0].items for change in item.changes}
    assert {one for one in spec.files if "/adoptions/" in one or "settings" in one} <= signed
    assert [len(spec.live(kind)) for kind in (Requirement, Component, Interface)] == [3, 2, 1]
    for artifact in (*spec.live(Requirement), *spec.live(Component), *spec.live(Interface)):
        sources = Sidecar.named(spec, artifact.id).sources
        assert sources
        for source in sources:
            line = (shop / source.file).read_text().split("\n")[int(source.lines) - 1]
            assert comparable(source.quote) in comparable(line)
    assert "none_is_refused" not in requirement(shop, "total").text
    assert all(one.startswith(".sdlc/") for one in git(shop, "diff", "--name-only", "HEAD~2").split())
    assert (await Workbench(shop).check(strict=True)).findings == []


async def test_what_is_adopted_needs_no_card_until_it_changes(shop):
    await adopt(shop, Person(SKIPS_THE_TESTS))
    workbench = Workbench(shop, backend="offline")
    await workbench.plan(yes=True)
    assert (await workbench.cards()).cards == []
    assert (await workbench.status()).next_command == "gatework change TEXT"

    name = requirement(shop, "with_tax").id
    await workbench.change(f"{name}: The system shall add a quarter as tax.", answer=Person())

    assert unproved(spec_of(shop), []) == [f"{name}/AC-1"]
    assert (await workbench.check(strict=True)).passed
    await workbench.plan(yes=True)
    assert len((await workbench.cards()).cards) == 1


async def test_the_owner_corrects_and_drops_before_the_design_is_drawn(shop):
    decisions = [Drop(item="FR-003"), Correct(item="FR-001", text="The system shall total a basket.")]
    await adopt(shop, Person(SKIPS_THE_TESTS, requirements=decisions))

    spec = spec_of(shop)
    assert spec.by_id["FR-001"].meta.description == "The system shall total a basket."
    assert Sidecar.named(spec, "FR-001").sources[0].file == "shop/basket.py"
    assert "FR-003" not in spec.ids
    assert unproved(spec, []) == []


async def test_a_critics_finding_goes_back_with_only_the_files_that_it_needs(shop, recast):
    rounds = [[remark("FR-002")], []]
    critiques = recast("requirements-critic", lambda task, reply: changed(reply, findings=rounds.pop(0)))
    drafted = []

    def read_again(task, reply):
        drafted.extend(reply.functional)
        return changed(reply, functional=[changed(drafted[1], id="FR-002")]) if task.revise else reply

    tasks = recast("behaviour-reader", read_again)
    await adopt(shop, Person(SKIPS_THE_TESTS))

    assert [one.path for one in tasks[1].files] == ["shop/prices.py"]
    assert "shop/basket.py" in [one.id for one in critiques[0].statements]
    assert critiques[0].context.areas[0].area == "existing_code"
    assert not any("existing_code" in text for text in spec_of(shop).files.values())


async def test_a_source_that_the_file_does_not_hold_is_refused(shop, recast):
    replies = []
    tasks = recast("behaviour-reader", lambda task, reply: replies.append(reply) or reply)
    await Workbench(shop, backend="offline").adopt(answer=Person(SKIPS_THE_TESTS))

    for problem, sources in {
        "cites no file": [],
        "not the path of one of the files": [Citation(statement="shop/gone.py", quote="def total")],
        "is not in shop/basket.py": [Citation(statement="shop/basket.py", quote="def subtotal")],
    }.items():
        forged = changed(replies[0], functional=[changed(replies[0].functional[0], sources=sources)])
        with pytest.raises(UnfitReply, match=problem):
            BEHAVIOUR_READER.accept(tasks[0], forged.model_dump_json())


@pytest.mark.parametrize("place", ["no repository", "no commit", "subfolder"])
async def test_it_needs_neither_commits_nor_tests(project, runners, no_installs, place):
    if place != "no repository":
        init(project.parent if place == "subfolder" else project)
    write(project, {"tool.py": "print('hello')\n", "../other.py": "def other(): ...\n"})

    outcome = await adopt(project)

    spec = spec_of(project)
    assert outcome.status == "done"
    assert [one.meta.description for one in spec.live(Requirement)] == [
        "The system shall provide the module `tool.py`."
    ]
    assert "There are no tests yet." in text_of(project, "requirements/assumptions.md")
    assert not (project / ".git").exists() or git(project, "count-objects").startswith("0 objects")
    assert (await Workbench(project).check(strict=True)).passed


async def test_a_command_that_fails_can_be_corrected_and_the_teams_settings_stay(shop):
    write(shop, {".sdlc/gatework/settings.yaml": "# Ours\ntimeout: 60\nsetup: exit 7\n"})
    person = Person({"could not be run": ["setup: true"]})

    await adopt(shop, person)

    assert "exited 7" in dict(person.choices("could not be run")[0].facts)["What happened"]
    assert text_of(shop, "gatework/settings.yaml") == (
        "# Ours\ntimeout: 60\nsetup: 'true'\ntests: python3 -m pytest -q\n"
    )


async def test_it_goes_on_where_it_waited_and_then_refuses_a_second_time(shop, cli):
    assert cli("adopt", "--backend", "offline")[0] == 3
    assert cli("answer", "--pick", "2")[0] in (0, 3)
    status, out, _ = cli("adopt", "--yes", "--json")
    assert (status, json.loads(out)["job"]) == (0, "adopt")
    assert len(list(shop.glob(".rstack/runs/*"))) == 1

    status, _, error = cli("adopt", "--yes")
    assert status == 2
    assert "there is a spec" in error


async def test_a_paid_run_has_an_estimate_and_takes_six_calls(shop, api):
    person = Person(SKIPS_THE_TESTS)
    outcome = await Workbench(shop, backend="anthropic").adopt(answer=person)

    assert len(person.choices("This run should take $")) == 1
    assert (outcome.status, outcome.spend.calls) == ("done", 6)


async def test_it_refuses_a_folder_with_no_code(project):
    write(project, {"README.md": "# Plans\n", "secret.py": "x = 1\n", ".gitignore": "secret.py\n"})
    with pytest.raises(GateworkError, match="no code to adopt"):
        await adopt(project)
    assert not (project / ".rstack").exists()


def test_reading_is_bounded_and_keeps_the_outline_of_what_it_cuts(project):
    body = "".join(f'def step_{n}():\n    """Does step {n}."""\n' + "    work()\n" * 40 for n in range(60))
    files = {f"big/part_{n:02}.py": body for n in range(40)} | {"big/cli.py": body, "README.md": "Words.\n"}
    write(project, files)

    reading = read(project, sorted(files))

    assert MOST_BYTES / 2 < reading.size <= MOST_BYTES
    assert [one.path for one in reading.files[:2]] == ["README.md", "big/cli.py"]
    assert len(reading.files) + len(reading.unread) == len(files)
    assert 'def step_59():\n    """Does step 59."""\n⋮' in reading.files[1].excerpt.text
    assert reading.files[1].lines_of('step_59(): """Does') == f"{59 * 42 + 1}-{59 * 42 + 2}"
    assert f"Not read: {reading.unread[0]}" in reading.summary


def test_no_secret_is_read(project):
    password = "hT7#" + "qZ2vLx9!pW"
    files = {"app.py": f'password = "{password}"\n', "settings.py": "DEBUG = True\n"}
    write(project, files)

    reading = read(project, sorted(files))

    assert [one.excerpt.text for one in reading.files] == ['password = "[secret removed]"']
    assert reading.unread == ["settings.py"]


PIP = "python3 -m venv .venv && .venv/bin/pip install -q"
PYTEST = "python3 -m pytest -q"


@pytest.mark.parametrize(
    ("files", "setup", "tests"),
    [
        ({"a.py": "", "pyproject.toml": "not [toml"}, f"{PIP} pytest", PYTEST),
        (
            {"a.py": "", "pyproject.toml": "[project.optional-dependencies]\ndev = []\ntests = []"},
            f"{PIP} -e '.[tests]' pytest",
            PYTEST,
        ),
        (
            {"setup.py": "", "test.py": "", "dev-requirements.txt": ""},
            f"{PIP} -e . -r dev-requirements.txt pytest",
            f"{PYTEST} -o 'python_files=test*.py *_test.py'",
        ),
        (
            {
                "a.py": "",
                "tox.ini": "[testenv]\ndeps =\n  mock>=4\n  py2: six\ncommands = pytest -c ci.ini {posargs}",
            },
            f"{PIP} 'mock>=4' pytest",
            f"{PYTEST} -c ci.ini",
        ),
        (
            {"a.py": "", "uv.lock": "", "Makefile": "test:\n\tPYTHONPATH=lib uv run pytest --cov\n"},
            "uv sync --frozen && uv pip install pytest",
            f"PYTHONPATH=lib {PYTEST}",
        ),
        (
            {
                "package.json": '{"scripts": {"test": "node --test"}, "dependencies": {"a": "1"}}',
                "package-lock.json": "",
            },
            "npm ci",
            "npm test",
        ),
        ({"package.json": "[]", "a.test.js": "require('node:test')"}, "", "node --test"),
        ({"a.c": "", "Makefile": "test: all\n\t./check\n"}, "", "make test"),
        ({"a.c": ""}, "", ""),
    ],
)
def test_the_commands_follow_from_the_projects_own_files(files, setup, tests):
    assert recipe_for(list(files), lambda path: files.get(path, "")) == Recipe(setup=setup, tests=tests)
