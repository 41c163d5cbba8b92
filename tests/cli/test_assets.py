import json

from tests.support.assets import skill
from tests.support.repos import write


def test_list_shows_each_kind_and_leaves_a_bare_folder_alone(cli, project):
    status, out, _ = cli("list")
    assert status == 0 and {"Agents", "Plugins", "Prompts", "Skills"} <= set(out.splitlines())
    assert list(project.iterdir()) == []


def test_list_filters_names_what_it_left_out_and_rebuilds_the_registry(cli, project):
    skill(project, "pins", description="Checks a password.")
    write(project, {".rstack/plugins/kit/plugin.json": "{"})
    status, out, err = cli("list", "skills", "--domain", "Security", "--json")
    assert status == 0 and err.startswith("Left out: .rstack/plugins/kit/plugin.json:1")
    assert [one["name"] for one in json.loads(out)["items"]] == ["pins", "secure-coding", "threat-review"]
    assert "skill.pins" in (project / ".rstack/registry/skills.json").read_text()


def test_list_explains_routing(cli):
    assert cli("list", "--role", "test-author", "--task", "run pytest")[1].split("\n")[1].split(None, 1) == [
        "pytest-craft",
        "the task mentions “pytest”",
    ]
    assert cli("list", "--role", "builder")[1] == "Nothing fits.\n"
    assert cli("list", "--role", "nobody")[0] == cli("list", "--task", "x")[0] == 2


def test_memory_appends_searches_summarizes_and_forgets(cli):
    assert "No learnings yet" in cli("memory")[1]
    (kept,) = json.loads(cli("memory", "--json", "append", "Fines are in cents.")[1])["learnings"]
    cli("memory", "append", "Fines", "stop", "at", "the", "price.")
    assert cli("memory", "search", "cent")[1].startswith(f"{kept['id']}  Fines are in cents. (note, ")
    assert cli("memory", "summarize")[1].startswith("2 learnings: note 2\nOften about: fines\n")
    assert cli("memory", "forget", kept["id"])[0] == 0
    assert cli("memory", "search", "cent")[1] == "No learning matches.\n"
    assert cli("memory", "forget", kept["id"])[0] == cli("memory", "append", " ")[0] == 2


def test_delegate_waits_for_a_host_and_fails_plainly_offline(cli, sums):
    status, out, _ = cli("delegate", "researcher", "What is here?", "--backend", "offline")
    assert status == 1 and out.count("no model") == 1
    assert cli("delegate", "researcher", " ", "--backend", "host")[0] == 2
    status, _, err = cli("delegate", "researcher", "What is here?", "--backend", "host")
    assert status == 3 and "gatework agent next" in err


def test_a_run_and_validate_name_what_was_left_out(cli, sums):
    write(sums, {".rstack/plugins/kit/plugin.json": "{", ".rstack/memory/learnings.jsonl": "no\n{}\n"})
    assert "Left out: .rstack/plugins/kit" in cli("delegate", "researcher", "Why?", "--backend", "host")[2]
    status, out, _ = cli("validate")
    assert status == 1 and "plugin.json:1" in out and "learnings.jsonl:1" in out
