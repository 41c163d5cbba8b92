"""Short ways to give a project assets of its own."""

import json

import yaml

from tests.support.repos import write


def asset(project, path, text="Mind the gap.", **front):
    front = {"description": "Some advice."} | front
    write(project, {path: f"---\n{yaml.safe_dump(front)}---\n{text}\n"})


def skill(project, name, text="Mind the gap.", **front):
    asset(project, f".rstack/skills/{name}/SKILL.md", text, **front)


def plugin(project, folder, **manifest):
    write(project, {f".rstack/plugins/{folder}/plugin.json": json.dumps(manifest)})
