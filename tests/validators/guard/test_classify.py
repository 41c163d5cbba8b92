"""Every command here is a string to classify. None is run."""

import random
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from gatework.validators.guard.classify import classify_command
from gatework.validators.guard.paths import classify_path


def corpus(name):
    heading = ""
    for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines():
        if line[:1] == "[" and line[1].isalpha():
            heading = line[1:-1]
        elif line and not line.startswith("#"):
            yield heading, line.replace("⏎", "\n")


DESTRUCTIVE = list(corpus("destructive.txt"))
HARMLESS = [text for _, text in corpus("harmless.txt")]
SURROUNDINGS = (
    "true && {}\n",
    "if true; then\n{}\nfi",
    "(\n{}\n) 2>&1 | cat",
    'echo "$(\n{}\n)"',
    "sudo bash <<'OUTER'\n{}\nOUTER",
)


def category(danger):
    return danger and danger.category


def test_each_destructive_command_is_in_its_category():
    assert len(DESTRUCTIVE) >= 100
    assert [(category(classify_command(text)), text) for _, text in DESTRUCTIVE] == DESTRUCTIVE


def test_no_harmless_command_is_flagged():
    assert len(HARMLESS) >= 100
    assert [(text, danger) for text in HARMLESS if (danger := classify_command(text))] == []


@pytest.mark.parametrize("surrounding", SURROUNDINGS)
def test_what_surrounds_a_command_changes_nothing(surrounding):
    assert [text for _, text in DESTRUCTIVE if not classify_command(surrounding.format(text))] == []
    assert [text for text in HARMLESS if classify_command(surrounding.format(text))] == []


@pytest.mark.parametrize(
    ("expected", "paths"),
    [
        ("secret-write", ".env app/.env.local prod.env .envrc .netrc secrets/db.txt .npmrc .pypirc .ENV"),
        (
            "secret-write",
            "id_rsa ~/.ssh/id_ed25519 credentials secret.yaml a.pem a.key a.p12 a.pfx a.keystore",
        ),
        (
            "protected-config-write",
            r".git/config .github/workflows/ci.yml .github\workflows\ci.yml Dockerfile",
        ),
        (
            "protected-config-write",
            "docker-compose.yml a.tf a.tfvars yarn.lock pnpm-lock.yaml rstack-hooks.json",
        ),
        ("protected-config-write", ".claude/settings.json .claude/settings.local.json .mcp.json"),
        (
            "self-approval",
            ".rstack/session.json .rstack/cards/C1.json .rstack/runs/r/tasks/../approvals.json",
        ),
        (
            "self-approval",
            ".rstack/runs/r/tasks.json .sdlc/gatework/plans/a.yaml .sdlc/gatework/releases/a.yaml",
        ),
        ("self-approval", "/data/gatework/grants/a/r.jsonl /config/gatework/config.yaml"),
        (None, ".env.example src/secrets.py src/secrets/vault.ts docs/secrets.md id_rsa.pub keyboard.py"),
        (None, ".gitignore .github/CODEOWNERS src/environment.ts package.json .env/lib/a.txt .git/../a.txt"),
        (None, ".rstack/runs/r/tasks/C1/builder.json .rstack/runs/r/specs/a.md .rstack/runs/r/artifacts/a"),
        (
            None,
            ".sdlc/gatework/cards/C1.yaml .sdlc/requirements/glossary.md /data/gatework/worktrees/a/C1/a.py",
        ),
    ],
)
def test_paths(expected, paths):
    assert [path for path in paths.split() if category(classify_path(path)) != expected] == []


def test_the_reason_names_the_verb_and_no_other_argument():
    danger = classify_command("kubectl --token hunter2 -n prod delete deploy web")
    assert danger.reason == "`kubectl delete` changes running infrastructure"


PIECES = sorted({piece for _, text in DESTRUCTIVE for piece in text.split(" ")} | set("\n\"'`$(){}<>|&;\\#"))


def assert_is_judged(text):
    for danger in (classify_command(text), classify_path(text)):
        assert danger is None or danger.reason, text


@seed(5)
@settings(max_examples=750, deadline=None, database=None)
@given(st.text())
def test_no_text_raises(text):
    assert_is_judged(text)


@pytest.mark.parametrize("opening", ["{", "{1", "{1..", "{1..9"])
def test_a_wide_character_in_braces_neither_crashes_the_parser_nor_hides_what_follows(opening):
    for wide in map(chr, range(0x10000, 0x110000, 0x8000)):
        assert classify_command(f"echo {opening}{wide}}}") is None
        assert classify_command(f"echo {opening}{wide}}}; git reset --hard")


def test_a_command_named_like_a_redirect_writes_nothing():
    assert classify_command("'>'") is None


def test_no_jumble_of_commands_raises():
    chance = random.Random(5)
    for _ in range(1500):
        pieces = chance.choices(PIECES, k=chance.randint(1, 12))
        assert_is_judged(chance.choice([" ", ""]).join(pieces))


@pytest.mark.parametrize(
    "text",
    [
        "echo " + "$(" * 3000 + "ls" + ")" * 3000,
        "sudo " * 5000 + "ls",
        "a=xx;" + "a=$a$a;" * 60 + "$a",
        "echo " + "{a,b}" * 60,
        "echo 'sh a; sh a' > a; sh a",
        "ls " + "a" * 2_000_000,
        "ls\0rm",
        "for a in 1 2 3 4 5; do " * 12 + "b=1" + "; done" * 12,
    ],
    ids=lambda text: repr(text[:12]),
)
def test_text_that_is_too_much_to_follow_needs_approval(text):
    assert category(classify_command(text)) == "unresolved"


def test_a_long_plain_script_is_followed_to_its_end():
    assert classify_command(" && ".join(["ls"] * 150)) is None
    assert category(classify_command("ls\n" * 2000 + "git push")) == "publish"
