"""A project with a run, made of only the files that the guard reads."""

import json

from gatework.core.guard import grants

RUN = "2026-03-01T09-15-02-123Z-loans"


def put(project, name, content):
    (path := project / ".rstack" / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def start_run(project, **stages):
    put(project, "session.json", {"run_id": RUN})
    put(project, f"runs/{RUN}/manifest.json", {"status": "IN_PROGRESS", "goal": "Lend books"})
    for card, stage in stages.items():
        put(project, f"cards/{card}.json", {"stage": stage})


def grant(project, artifact, approved=True):
    grants.record(project, RUN, artifact, approved=approved, by="tester")


def events(project):
    return [
        json.loads(line) for line in (project / f".rstack/runs/{RUN}/events.jsonl").read_text().splitlines()
    ]
