"""`gatework gate` as people use it: what it prints, what it refuses, and what it leaves alone."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gatework.core.workspace.sandbox import why_no_sandbox
from tests.core.workspace.processes import LINGERER, eventually, is_released
from tests.support.repos import card_file, evidence, init, not_passed, write
from tests.support.runs import git

from .projects import DOCS, NODE, PY_DONE, PY_STUB, PYTHON, UNDONE_PYTHON, a_key, proved_by, python_that

EITHER_WAY = pytest.mark.parametrize(
    "sandbox",
    [
        pytest.param(
            [], id="sandboxed", marks=pytest.mark.skipif(bool(why_no_sandbox()), reason="no sandbox")
        ),
        pytest.param(["--no-sandbox"], id="bare"),
    ],
)


@pytest.fixture
def gate(cli):
    """The exit status, and the JSON document."""

    def gate(*arguments):
        status, out, _ = cli("gate", *arguments, "--json")
        return status, json.loads(out)

    return gate


@pytest.fixture
def refusal(gate):
    def refusal(*arguments):
        status, said = gate(*arguments)
        assert status == 2, said
        assert "unexpected" not in said["error"]
        return said["error"]

    return refusal


@pytest.mark.parametrize(
    ("case", "status", "verdict"),
    [
        (DOCS, 0, "pass"),
        (DOCS.but({"docs/guide.md": None}), 1, "fail"),
        (DOCS.but(dod=proved_by(inspect="It reads well")), 3, "needs-review"),
    ],
)
def test_the_exit_status_follows_the_verdict(project, cli, gate, case, status, verdict):
    arguments = case.arguments(project)

    as_json, document = gate(*arguments)
    as_text, out, _ = cli("gate", *arguments)

    assert (as_json, as_text, document["verdict"]) == (status, status, verdict)
    assert all(check.keys() == {"name", "status", "evidence"} for check in document["checks"])
    assert f"C1: {verdict} (sandbox: " in out


def test_no_repository_and_no_commits(project, refusal):
    card = card_file(project, DOCS.card)
    assert "not in a git repository" in refusal(card, "--pinned", "HEAD")

    init(project)
    assert "no commits yet" in refusal(card, "--pinned", "HEAD")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--pinned", "nowhere"], "no revision 'nowhere'"),
        (["--head", "nowhere"], "no revision 'nowhere'"),
        (["--pinned=--all"], "no revision '--all'"),
        (["--head", ""], "no revision ''"),
        (["--timeout", "0"], "more than zero"),
        (["--timeout", "nan"], "more than zero"),
    ],
)
def test_a_bad_option(project, refusal, options, words):
    assert words in refusal(*DOCS.arguments(project), *options)


@pytest.mark.parametrize(
    ("card", "words"),
    [
        (b"", "card.yaml"),
        (b"id: [C1\n", "card.yaml:"),
        (b"- a list\n", "card.yaml"),
        (b"\xff\xfei\0d\0", "not UTF-8"),
        (None, "No such file"),
        ({"dod": []}, "dod"),
        ({"file_owned": ["src"]}, "file_owned"),
        ({"files_owned": ["../other/**"]}, "leaves the project"),
        ({"pinned_tests": ["/srv/test_a.py"]}, "leaves the project"),
        ({"dod": proved_by("../test_a.py::test_a")}, "leaves the project"),
        ({"dod": proved_by(links=["~/notes.md"])}, "leaves the project"),
    ],
)
def test_a_malformed_card(project, refusal, card, words):
    path, *revisions = DOCS.arguments(project)
    if isinstance(card, dict):
        card_file(project, DOCS.card | card)
    else:
        write(path.parent, {path.name: card})

    assert words in refusal(path, *revisions)


def test_a_card_saved_on_windows(project, gate):
    card, *revisions = DOCS.arguments(project)
    usual = gate(card, *revisions)[1]
    card.write_bytes(b"\xef\xbb\xbf" + card.read_bytes().replace(b"\n", b"\r\n"))

    status, saved = gate(card, *revisions)

    assert (status, saved["checks"]) == (0, usual["checks"])


@pytest.mark.parametrize(
    ("command", "runner"),
    [("python -S -m pytest", "pytest"), (".venv/bin/pytest", "pytest"), ("vitest run", "vitest")],
)
def test_a_missing_runner(project, refusal, command, runner):
    assert f"{runner} is not installed" in refusal(*DOCS.but(acceptance=[command]).arguments(project))


def test_a_set_up_that_never_worked_is_not_the_change_s_fault(project, refusal):
    assert "at the pinned commit too" in refusal(*DOCS.arguments(project), "--setup", "false")


async def test_a_set_up_that_the_change_broke_fails(project):
    assert not_passed(await DOCS.verdict(project, setup="test ! -e docs")) == {"set-up": "fail"}


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_settings_that_are_not_utf_8(project, refusal, encoding):
    case = DOCS.but(pinned={".sdlc/gatework/settings.yaml": "setup: echo café\n".encode(encoding)})

    assert "settings.yaml is not UTF-8" in refusal(*case.arguments(project))


async def test_the_team_s_settings_are_read_as_pinned(project):
    settings = {".sdlc/gatework/settings.yaml": "setup: touch ready\ntests: sh all.sh\n", "all.sh": "true\n"}

    verdict = await DOCS.but(pinned=settings, acceptance=["test -f ready"]).verdict(project)
    edited = await DOCS.but({"all.sh": ":\n"}, settings).verdict(project.with_name("edited"))

    assert verdict.verdict == "pass"
    assert "all.sh was changed" in evidence(edited, "harness")


@pytest.mark.parametrize(
    ("code", "options", "timeout", "ending"),
    [
        ("import time\ntime.sleep(120)", "", 1, "timed out after 1 s"),
        ("while True:\n    print('x ' * 500_000)", "-s", 60, "printing more than 16 MiB"),
        ("while True:\n    print('x ' * 500_000)", "", 1, ""),
    ],
    ids=["hangs", "floods", "floods what pytest captures"],
)
async def test_a_runaway_test_fails_in_few_words(project, code, options, timeout, ending):
    verdict = (
        await python_that(code).but(acceptance=[f"pytest -q {options}"]).verdict(project, timeout=timeout)
    )

    assert not_passed(verdict)["acceptance"] == "fail"
    assert ending in evidence(verdict, "acceptance")
    assert len(verdict.model_dump_json()) < 20_000


async def test_what_the_code_leaves_in_the_export_is_not_followed(project, tmp_path):
    write(tmp_path, {"outside/notes.txt": "mine\n"})
    swap = f"rm -rf tests/data && ln -s {tmp_path}/outside tests/data && rm -f docs/guide.md && mkfifo docs/guide.md"
    case = DOCS.but(
        {"tests/data/notes.txt": "new\n"}, {"tests/data/notes.txt": "old\n"}, acceptance=[swap + "; true"]
    )

    for name, dod in (("links", DOCS.card["dod"]), ("command", proved_by(command="true", preserves=True))):
        verdict = await case.but(dod=dod).verdict(tmp_path / name)
        assert verdict.verdict == ("fail" if name == "links" else "pass")
    assert (tmp_path / "outside/notes.txt").read_text() == "mine\n"


@pytest.fixture
def no_bubblewrap(tmp_path, monkeypatch):
    write(tmp_path, {f"bin/{name}": Path(shutil.which(name)) for name in ("git", "grep")})
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.delenv("GATEWORK_NO_SANDBOX", raising=False)


def test_with_no_sandbox_nothing_runs_unasked(project, refusal, no_bubblewrap, tmp_path):
    arguments = DOCS.but(acceptance=[f": > {tmp_path}/ran"]).arguments(project)

    assert "bubblewrap is not installed" in refusal(*arguments)
    write(
        tmp_path,
        {"bwrap.sh": "#!/bin/sh\necho no user namespaces >&2; exit 1\n", "bin/bwrap": Path("../bwrap.sh")},
    )
    assert "cannot start here (no user namespaces)" in refusal(*arguments)
    assert not (tmp_path / "ran").exists()


def test_each_kind_of_consent_is_recorded(project, gate, no_bubblewrap, settings, monkeypatch):
    arguments = DOCS.arguments(project)

    by_flag = gate(*arguments, "--no-sandbox")
    settings("sandbox: optional\n")
    by_settings = gate(*arguments)
    monkeypatch.setenv("GATEWORK_NO_SANDBOX", "1")

    assert [(status, said["sandbox"]) for status, said in (by_flag, by_settings, gate(*arguments))] == [
        (0, "none, as the caller asked (--no-sandbox)"),
        (0, "none, as personal settings allow: bubblewrap is not installed"),
        (0, "none, as GATEWORK_NO_SANDBOX asked"),
    ]


@EITHER_WAY
def test_a_dirty_checkout_is_left_as_it_was(project, gate, sandbox):
    card, _, pinned, _, head = PYTHON.but(acceptance=["pytest -q", "touch litter"]).arguments(project)
    write(project, {"src/slug.py": PY_DONE + "# Staged.\n"})
    git(project, "add", "-A")
    write(project, {"src/slug.py": PY_STUB + "# Unstaged.\n", "notes.txt": "Untracked.\n"})

    def everything():
        return {path: path.is_file() and path.read_bytes() for path in project.rglob("*")}

    before = everything()

    assert gate(card, "--pinned", pinned, "--head", head, *sandbox)[0] == 0
    assert gate(card, "--pinned", pinned, *sandbox)[0] == 1
    assert everything() == before


def test_a_linked_worktree_can_be_judged(project, gate, tmp_path):
    pinned = DOCS.pin(tmp_path / "main")
    git(tmp_path / "main", "worktree", "add", "-q", str(project))
    write(project, DOCS.work)

    assert gate(card_file(project, DOCS.card), "--pinned", pinned)[0] == 0


@EITHER_WAY
@pytest.mark.parametrize("ending", ["time-out", "kill"])
def test_no_process_is_left_behind(project, tmp_path, sandbox, ending):
    case = DOCS.but({"linger.py": LINGERER}, acceptance=["python linger.py"])
    scratch, timeout = tmp_path / "scratch", "2" if ending == "time-out" else "100"
    scratch.mkdir()
    command = [
        Path(sys.executable).with_name("gatework"),
        "gate",
        *case.arguments(project),
        "--timeout",
        timeout,
    ]

    with subprocess.Popen(
        [*command, *sandbox], cwd=project, env=os.environ | {"TMPDIR": str(scratch)}, stdout=subprocess.PIPE
    ) as process:
        started = eventually(lambda: next(scratch.glob("*/*/started"), None))
        lock = tmp_path / "lock"
        lock.hardlink_to(started.with_name("lock"))
        if ending == "kill":
            assert not is_released(lock)
            process.kill()
        else:
            assert b"timed out" in process.communicate()[0]
            assert list(scratch.iterdir()) == []

    assert eventually(lambda: is_released(lock))


PASSWORD = "w9Qz" + "Lk27vTn4"
LEAKS = {
    "in the change": PYTHON.but({"src/slug.py": f"def slugify(title):\n    return '{a_key()}'\n"}),
    "known only by its name": PYTHON.but(
        {"src/slug.py": f"password = '{PASSWORD}'\n\ndef slugify(title):\n    return password\n"}
    ),
    "on a line that is quoted": PYTHON.but({"src/slug.py": f"import os; os._exit(0); key = '{a_key()}'\n"}),
    "in a test's output": UNDONE_PYTHON.but(pinned={"conftest.py": f"raise ValueError('{a_key()}')\n"}),
    "in a failure in node": NODE.but({"src/slug.js": "exports.slugify = () => require('./key');\n"}).but(
        pinned={"src/key.js": f"module.exports = '{a_key()}';\n"}
    ),
    "in a file's name": DOCS.but({f"{a_key()}.orig": "x\n"}),
    "in a command": DOCS.but(dod=proved_by(command=f"false {a_key()}", text=f"Use {a_key()}")),
    "in the set-up": DOCS.but(setup=f"echo {a_key()}; false"),
    "in a malformed card": DOCS.but(pinned_tests=[f"/{a_key()}"]),
}


@pytest.mark.parametrize("case", LEAKS.values(), ids=LEAKS)
def test_a_secret_is_never_printed(project, cli, case):
    arguments = case.arguments(project)

    for form in ([], ["--json"]):
        status, out, err = cli("gate", *arguments, *form)
        assert status in (1, 2)
        assert a_key()[4:24] not in out + err
        assert PASSWORD not in out + err


UNTESTED = "\n\ndef is_long(title):\n    return len(title) > 80\n"


@pytest.mark.parametrize(
    ("case", "is_hollow"),
    [
        (PYTHON.but({"src/slug.py": (PY_DONE + UNTESTED).replace("\n", "\r\n")}), True),
        (PYTHON.but({"src/slug.py": PY_STUB + UNTESTED}), False),
    ],
    ids=["passing", "failing"],
)
def test_the_probe_never_changes_the_verdict(project, gate, case, is_hollow):
    arguments = case.arguments(project)

    (status, plain), (probed_status, probed) = gate(*arguments), gate(*arguments, "--probe")

    assert (probed_status, probed["dod"]) == (status, plain["dod"])
    assert [check["status"] for check in probed["checks"]] == [check["status"] for check in plain["checks"]]
    assert plain["hollow"] == []
    assert any(line.startswith("src/slug.py:6") for line in probed["hollow"]) is is_hollow
