import json
import os

import pytest

from gatework.agents.registry import ROLES
from gatework.core import GateworkError
from gatework.core.registry import Registry
from tests.support.assets import asset, plugin, skill
from tests.support.repos import init, write
from tests.support.runs import git


def item(project, item_id):
    return next((one for one in Registry.load(project).items if one.id == item_id), None)


def routed(project, role, text):
    return {one.name: one.why for one in Registry.load(project).routed(role, text)}


def test_every_role_is_an_agent_and_every_shipped_skill_is_for_a_real_role(project):
    registry = Registry.load(project)
    assert registry.problems == []
    assert {one.name for one in registry.select("agent")} == ROLES.keys()
    for one in registry.select("skill"):
        assert set() < set(registry.assets[one.id].front.roles) <= ROLES.keys()


@pytest.mark.parametrize("root", [".rstack", ".pi/rstack"])
def test_a_projects_asset_replaces_ours_and_keeps_its_routing(project, root):
    asset(project, f"{root}/skills/deep/pytest-craft/SKILL.md")
    (found,) = Registry.load(project).routed("test-author", "python -m pytest")
    assert (found.origin, found.path) == ("project", f"{root}/skills/deep/pytest-craft/SKILL.md")
    assert found.replaces.endswith("agents/skills/pytest-craft/SKILL.md")


def test_rstack_wins_over_pi(project):
    for root in (".rstack", ".pi/rstack"):
        asset(project, f"{root}/agents/dba.md")
    assert item(project, "agent.dba").path == ".rstack/agents/dba.md"


def test_a_plugin_that_is_replaced_takes_its_members_with_it(project):
    plugin(project, "ours", name="security", roles=["security-reviewer"])
    asset(project, ".rstack/plugins/ours/agents/auditor.md")
    assert item(project, "skill.threat-review") is None
    assert item(project, "agent.auditor").plugin == "security"
    assert list(routed(project, "security-reviewer", "")) == ["auditor"]


def test_a_plugin_may_keep_its_manifest_in_a_hidden_folder_and_list_files(project):
    plugin(project, "kit/.claude-plugin", commands="./cmd/ship.md")
    write(project, {".rstack/plugins/kit/cmd/ship.md": "Ship it."})
    assert item(project, "prompt.ship").plugin == "kit"


def test_the_files_have_rstacks_shape_and_stay_out_of_git(project):
    init(project)
    asset(project, ".rstack/agents/dba.md", description="Tunes SQL for our API.", model="opus", tools="Read")
    Registry.load(project).write()
    read = {path.stem: json.loads(path.read_text()) for path in project.glob(".rstack/registry/*.json")}
    assert read.keys() == {"registry", "agents", "skills", "plugins", "routing"}
    assert len(read["registry"]) == len(read["agents"] + read["skills"] + read["plugins"])
    dba = next(one for one in read["agents"] if one["id"] == "agent.dba")
    assert (dba["kind"], dba["path"]) == ("agent", ".rstack/agents/dba.md")
    assert dba["domains"] == ["backend", "data", "project"]
    assert dba["stageAffinity"] == ["architecture", "implementation", "testing"]
    tools = {one["id"]: one["defaultTools"] for one in read["routing"]["routes"]}
    assert "write" in tools["agent.builder"] and "write" not in tools["agent.dba"]
    assert tools["plugin.security"] == []
    assert git(project, "status", "--porcelain", "-uall") == "?? .rstack/agents/dba.md\n"


@pytest.mark.parametrize(
    ("path", "content", "said"),
    [
        ("agents/a.md", b"---\nname: [a\n---\nText", "2: the YAML is broken"),
        ("agents/a.md", b"---\ndescription: x\nText", "never closed"),
        ("agents/a.md", b"Just text", "no description"),
        ("agents/a.md", b"---\ndescription: x\n---\n", "no instructions"),
        ("agents/a.md", b"---\nname: My Agent\ndescription: x\n---\nText", "lower-case"),
        ("agents/a.md", b"---\ndescription: x\ndescription: y\n---\nText", "given twice"),
        ("agents/a.md", b"---\ndescription: x\nroles: [bilder]\n---\nText", "did you mean builder?"),
        ("agents/a.md", b"---\ndescription: x\nincludes: [rules]\n---\nText", "no such prompt"),
        ("agents/a.md", b"---\ndescription: {a: b}\n---\nText", "description"),
        ("agents/a.md", b"---\ndescription: caf\xe9\n---\nText", "UTF-8"),
        ("skills/a/SKILL.md", b"---\ndescription: x\n---\n" + b"x" * 70_000, "64 KiB"),
        ("plugins/a/plugin.json", b'{\n"name": }', "2: it is not JSON"),
        ("plugins/a/plugin.json", b"[]", "dictionary"),
        ("plugins/a/plugin.json", b"[" * 50_000, "cannot be read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_asset_is_named_and_the_rest_still_work(project, path, content, said):
    skill(project, "sound")
    (place := project / ".rstack" / path).parent.mkdir(parents=True, exist_ok=True)
    place.write_bytes(content)
    registry = Registry.load(project)
    (problem,) = map(str, registry.problems)
    assert problem.startswith(f".rstack/{path}:") and said in problem
    assert [one.id for one in registry.select(domain="project")] == ["skill.sound"]


def test_ours_stays_in_force_when_its_replacement_is_malformed(project):
    write(project, {".rstack/agents/builder.md": "---\nname: [\n---\nText"})
    assert item(project, "agent.builder").origin == "package"


def test_the_second_of_two_with_one_name_is_named(project):
    for name in "ab":
        asset(project, f".rstack/agents/{name}.md", name="dba")
    assert [*map(str, Registry.load(project).problems)] == [
        ".rstack/agents/b.md:1: .rstack/agents/a.md already has the name 'dba'"
    ]


def test_nothing_outside_the_project_is_read(project, tmp_path):
    asset(tmp_path, "away/SKILL.md")
    plugin(project, "kit", skills=["../../../../away"])
    (project / ".rstack/agents").mkdir()
    (project / ".rstack/agents/spy.md").symlink_to(tmp_path / "away/SKILL.md")
    (project / ".rstack/skills").symlink_to(tmp_path / "away")
    registry = Registry.load(project)
    assert [one.id for one in registry.select(domain="project")] == ["plugin.kit"]
    assert {one.path for one in registry.problems} == {
        ".rstack/agents/spy.md",
        ".rstack/skills",
        ".rstack/plugins/kit/plugin.json",
    }


def test_links_within_the_project_are_followed_but_not_in_circles_and_pipes_are_not_read(project):
    asset(project, "team/dba.md")
    (project / ".rstack").mkdir()
    (project / ".rstack/agents").symlink_to("../team")
    (project / "team/again").symlink_to(".")
    os.mkfifo(project / "team/pipe.md")
    assert item(project, "agent.dba").path == ".rstack/agents/dba.md"
    assert [one.message for one in Registry.load(project).problems] == ["it is not a regular file"]


def test_only_a_file_that_would_change_is_written_again(project):
    def inodes():
        Registry.load(project).write()
        return {(path.stem, path.stat().st_ino) for path in project.glob(".rstack/registry/*.json")}

    before = inodes()
    assert inodes() == before
    skill(project, "new")
    assert {name for name, _ in inodes() & before} == {"agents", "plugins"}


def test_the_registry_is_not_written_through_a_link(project, tmp_path):
    (project / ".rstack").mkdir()
    (project / ".rstack/registry").symlink_to(tmp_path)
    with pytest.raises(GateworkError, match="leaves the project"):
        Registry.load(project).write()
    assert not (tmp_path / "agents.json").exists()


def test_a_file_saved_on_windows_reads_the_same(project):
    write(
        project,
        {".rstack/agents/dba.md": "\ufeff---\r\ndescription: SQL\r\nroles: qa, builder\r\n---\r\nA\r\nB"},
    )
    found = Registry.load(project).agent("dba")
    assert (found.front.roles, found.text) == (["qa", "builder"], "A\nB")


@pytest.mark.parametrize(
    ("front", "role", "task", "why"),
    [
        ({"roles": ["builder"]}, "builder", "anything", "it is always given to builder"),
        ({"roles": ["builder"]}, "reviewer", "anything", None),
        ({"roles": ["planner"]}, "planner-replan", "", "it is always given to planner-replan"),
        ({"keywords": ["late fee"]}, "builder", "Cap the lateFees", "the task mentions “late fee”"),
        ({"keywords": ["late fee"]}, "builder", "The fee is late", None),
        ({"keywords": ["late fee"]}, "fr-specialist", "A late fee", None),
        ({"keywords": ["罚款"]}, "builder", "计算罚款上限", "the task mentions “罚款”"),
        (
            {"domains": ["frontend"]},
            "qa",
            "src/App.tsx",
            "its domain is frontend, and the task mentions “tsx”",
        ),
        ({"domains": ["frontend"]}, "qa", "Build a guide quickly", None),
        (
            {"domains": ["billing"]},
            "qa",
            "Billing runs",
            "its domain is billing, and the task mentions “billing”",
        ),
        (
            {"description": "Knows SQL."},
            "builder",
            "Use SQLite",
            "its domain is data, and the task mentions “sqlite”",
        ),
        ({"description": "Knows SQL."}, "builder", "Round the metadata", None),
        (
            {"description": "Rounding of currency amounts."},
            "builder",
            "Round each amount in its currency",
            "the task mentions “rounding”, “currency”, “amounts”",
        ),
        (
            {"description": "Use this when you write the code."},
            "builder",
            "Write this code when you can",
            None,
        ),
        ({}, "builder", "Ask the oracle", "the task mentions “oracle”"),
    ],
)
def test_routing_goes_by_whole_words_and_says_why(project, front, role, task, why):
    skill(project, "oracle", **front)
    assert routed(project, role, task) == ({"oracle": why} if why else {})


def test_what_was_said_outright_comes_before_what_is_inferred(project):
    skill(project, "a", domains=["data"])
    skill(project, "b", keywords=["index"])
    skill(project, "c", roles=["builder"])
    assert list(routed(project, "builder", "Add a database index")) == ["c", "b", "a"]
