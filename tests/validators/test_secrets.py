"""Every key here is drawn at run time, so that none is committed."""

import json
import random
import string
import textwrap
from base64 import b64encode, urlsafe_b64encode

import pytest

from gatework.validators.secrets import Secret, redacted, secrets_in

REMOVED = "[secret removed]"
ALNUM = string.ascii_letters + string.digits
HEX = "0123456789abcdef"
RANDOM = random.Random(7)


def draw(length, alphabet=ALNUM):
    return "".join(RANDOM.choices(alphabet, k=length))


def encoded(text):
    return b64encode(text.encode()).decode()


def jwt(claims):
    parts = [json.dumps(part, separators=(",", ":")).encode() for part in ({"alg": "HS256"}, claims)]
    return ".".join(urlsafe_b64encode(part).decode().rstrip("=") for part in [*parts, RANDOM.randbytes(32)])


def armour(label, body):
    return f"-----BEGIN {label}-----\n{body}\n-----END {label}-----\n"


def found(text, path="notes.txt"):
    return secrets_in(path, text, range(1, text.count("\n") + 2))


GITHUB = "ghp_" + draw(36)
BODY = "\n".join(textwrap.wrap(b64encode(RANDOM.randbytes(394)).decode(), 64))
KEY = armour("RSA PRIVATE KEY", BODY)
TOKENS = [
    ("an AWS access key", "AKIA" + draw(16, string.ascii_uppercase + "234567")),
    ("a GitHub token", GITHUB),
    ("a GitHub token", f"github_pat_{draw(22)}_{draw(59)}"),
    ("a GitLab token", "glpat-" + draw(20)),
    ("a Slack token", f"xoxb-{draw(12, string.digits)}-{draw(13, string.digits)}-{draw(24)}"),
    ("a Slack webhook", f"hooks.slack.com/services/T{draw(8).upper()}/B{draw(8).upper()}/{draw(24)}"),
    ("a Discord webhook", f"discord.com/api/webhooks/{draw(18, string.digits)}/{draw(68)}"),
    ("a Stripe key", "rk_live_" + draw(24)),
    ("a Google API key", "AIza" + draw(35)),
    ("a Google OAuth secret", "GOCSPX-" + draw(28)),
    ("an Anthropic key", "sk-ant-api03-" + draw(95, ALNUM + "-_")),
    ("an OpenAI key", "sk-proj-" + draw(120, ALNUM + "-_")),
    ("an OpenAI key", "sk-" + draw(48)),
    ("an API key", "gsk_" + draw(52)),
    ("an npm token", "npm_" + draw(36)),
    ("a PyPI token", "pypi-AgE" + draw(150)),
    ("a Hugging Face token", "hf_" + draw(34, string.ascii_letters)),
    ("a SendGrid key", f"SG.{draw(22)}.{draw(43)}"),
    ("a Twilio key", "SK" + draw(32, HEX)),
    ("an Azure key", f"AccountKey={draw(86)}=="),
    ("a Telegram bot token", f"{draw(10, string.digits)}:AA{draw(33)}"),
    ("a DigitalOcean token", "dop_v1_" + draw(64, HEX)),
    ("a Shopify token", "shpat_" + draw(32, HEX)),
    ("a Docker Hub token", "dckr_pat_" + draw(27)),
    ("a Vault token", "hvs." + draw(90)),
    ("an age key", "AGE-SECRET-KEY-1" + draw(58).upper()),
    ("a signed JWT", jwt({"sub": "billing"})),
]


@pytest.mark.parametrize(("kind", "token"), TOKENS, ids=[kind for kind, _ in TOKENS])
def test_a_known_shape_is_found_plain_split_and_encoded(kind, token):
    assert found(f'\nuse("{token}")\n') == [Secret(2, kind)]
    for written in (token, f'{token[:3]}" + "{token[3:]}', f'{token[:9]}"\n  "{token[9:]}', encoded(token)):
        assert redacted(f'use("{written}")') == f'use("{REMOVED}")'


@pytest.mark.parametrize("path", [".env.example", "README.md", "tests/test_login.py"])
@pytest.mark.parametrize("comment", ["nosec", "pragma: allowlist secret", "gitleaks:allow", "an example"])
def test_no_comment_or_file_name_silences_it(path, comment):
    assert len(found(f'{GITHUB}  # {comment}\npassword = "{draw(20)}"  # {comment}', path)) == 2


@pytest.mark.parametrize(
    ("path", "template"),
    [
        ("a.py", 'DB_PASSWORD = "@@"'),
        ("a.py", 'api_key: str = "@@"'),
        ("a.py", 'config["SECRET_KEY"] = b"@@"'),
        ("a.py", 'SECRET_KEY = (\n    "@@"\n)'),
        ("a.py", 'os.environ.get("API_TOKEN", "@@")'),
        ("a.py", 'connect("Server=db;Uid=sa;Pwd=@@;")'),
        ("a.py", 'get("https://api.acme.io/?api_key=@@&page=2")'),
        ("a.js", "const key = process.env.API_KEY || '@@';"),
        ("a.js", "fetch(url, {headers: {Authorization: 'Bearer @@'}})"),
        ("a.java", 'source.setPassword("@@");'),
        ("a.go", 'clientSecret := "@@"'),
        ("a.json", '{"accessToken": "@@"}'),
        ("a.json", r'"{\"password\": \"@@\"}"'),
        ("a.yml", "  password: @@\r\n"),
        ("a.yml", "- name: DB_PASSWORD\n  value: @@"),
        ("a.xml", "<password>@@</password>"),
        ("a.sh", "export AWS_SECRET_ACCESS_KEY=@@"),
        ("a.sh", "deploy --token @@ --now"),
        ("a.sh", "echo ${DB_PASS:-@@}"),
        ("Dockerfile", "ENV API_KEY @@"),
        (".env", "İ\nDATABASE_URL=postgres://app:@@@db.acme.io/app"),
    ],
)
def test_a_credible_value_is_found_by_its_setting(path, template):
    text = template.replace("@@", draw(24), 1)
    assert len(found(text, path)) == 1
    assert redacted(text) == template.replace("@@", REMOVED, 1)


def test_a_second_value_in_a_query_is_found():
    assert redacted(f"/login?auth=required&password={draw(20)}") == f"/login?auth=required&password={REMOVED}"


def test_a_password_that_a_person_chose_is_found():
    assert found(f'password = "Maple!{draw(4, string.digits)}river"') == [Secret(1, "a password")]


def test_basic_authorization_is_judged_by_the_password_inside():
    assert found("Authorization: Basic " + encoded("deploy:" + draw(16)))
    assert not found("Authorization: Basic " + encoded("username:password"))


@pytest.mark.parametrize(
    "text",
    [
        KEY,
        json.dumps({"private_key": KEY}),
        textwrap.indent(KEY, "+"),
        textwrap.indent(KEY, "-"),
        textwrap.indent(KEY, "E       "),
        "".join(f'    "{line}\\n" +\n' for line in KEY.splitlines()),
        armour("OPENSSH PRIVATE KEY", BODY),
        armour("PGP PRIVATE KEY BLOCK", f"Version: 2\n\n{BODY}\n=aB3d"),
        armour("RSA PRIVATE KEY", f"Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,{draw(32, HEX)}\n\n{BODY}"),
    ],
    ids=range(9),
)
def test_a_private_key_is_one_finding_and_loses_its_whole_body(text):
    assert found(text) == [Secret(1, "a private key")]
    left = redacted(text)
    assert "-----END" in left
    assert not any(line in left for line in BODY.splitlines())


def test_an_encoded_private_key_is_found():
    assert found(f"data: {encoded(KEY)}") == [Secret(1, "a private key, encoded in base64")]


def test_pieces_in_a_list_count_only_when_they_are_joined():
    pieces = f'["{GITHUB[:4]}", "{GITHUB[4:]}"]'
    assert found(f'"".join({pieces})')
    assert found(f'{pieces}.join("")')
    assert not found(pieces)


def test_only_added_lines_are_reported_and_each_once():
    text = f'{GITHUB}\n{GITHUB} {TOKENS[0][1]}\nx = ("{GITHUB[:20]}"  # half\n  "{GITHUB[20:]}")\n{KEY}'
    assert [secret.line for secret in secrets_in("a.py", text, {2, 4, 8, 9})] == [2, 4, 8]
    assert secrets_in("a.py", text, ()) == []


HARMLESS = [
    *(
        f'password = "{value}"'
        for value in (
            *("", "your-api-key-here", "changeme", "<token>", "${DB_PASSWORD}", "xxxxxxxxxxxx", "hunter2"),
            *("correct horse", "s3cret", "Passw0rd!", "Sup3rS3cr3t!", "MyStr0ngP@ss!", "{{ vault_pw }}"),
            *("NewUser123!", "my-db-pw-2024", "abcd1234efgh5678", encoded("not a real one")),
            f"$2b$12${draw(53)}",
        )
    ),
    "sk-ant-...",
    "sk-ant-api03-put-the-value-from-the-console-here",
    "ghp_" + "x" * 36,
    "ghp_" + string.ascii_lowercase + string.digits,
    "AKIA" + "IOSFODNN7EXAMPLE",
    jwt({"sub": "1234567890"}),
    "postgres://user:password@localhost",
    'api_key = os.environ["API_KEY"]',
    "token = self.oauth2_session.access_token",
    "check('ssh', 'password', 'k8sNode7x:22')",
    "https://one.io:8123,b7:x9Q@two.io",
    f"arn:aws:secretsmanager:eu-west-1:42:secret:db-{draw(16)}",
    'token_type = "IDENTIFIER"',
    'password_label = "Enter your password"',
    'secret_path = "/run/secrets/db1"',
    'tokenizer = "cl100k_base_v2_2024"',
    f'password_hash = "{draw(64, HEX)}"',
    f'next_page_token = "{draw(32)}"',
    f'cache_key = "{draw(32, HEX)}"',
    f'token = "{"-".join(draw(length, HEX) for length in (8, 4, 4, 4, 12))}"',
    f'"integrity": "sha512-{draw(86)}=="',
    '"js-token": "^4.0.0-beta.12+build"',
    armour("PUBLIC KEY", BODY),
    armour("CERTIFICATE", BODY),
    armour("PRIVATE KEY", "..."),
    'if line == "-----BEGIN PRIVATE KEY-----":\n    return parse_the_private_key_that_follows(lines)',
    'TOKEN = r"ghp_[A-Za-z0-9]{36}"',
    f"data:image/png;base64,{draw(400)}/AIza{draw(35)}/{draw(400)}",
]


@pytest.mark.parametrize("text", HARMLESS, ids=range(len(HARMLESS)))
def test_harmless_text_is_left_alone(text):
    assert found(text) == []
    assert redacted(text) == text


@pytest.mark.parametrize(
    "unit",
    ["a", "eyJ-", "sk-", "token=", "://a:", '"a"+', '"', "bearer ", '"#', "-----BEGIN PRIVATE KEY-----"],
)
def test_a_secret_is_found_after_a_long_hostile_line(unit):
    assert redacted(f"{unit * (2**17 // len(unit))} {GITHUB}").endswith(f" {REMOVED}")
