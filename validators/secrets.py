"""Finds credentials in text, and removes them. A value is judged by its shape and how random it looks.

Every pattern starts at a literal or at the start of a run, and is bounded or possessive, so scans are linear.
"""

import re
from binascii import a2b_base64
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote


class Secret(NamedTuple):
    line: int
    kind: str


class _Span(NamedTuple):
    """Where a value lies. `header` counts the characters before it that announce it, and are not secret."""

    start: int
    end: int
    kind: str
    header: int = 0


# Each shape has one group, the part that a vendor draws at random. `~` is a letter or a digit.
_SHAPES = (
    ("an AWS access key", r"A[KS]IA([A-Z0-9]{16})(?!~)"),
    ("a GitHub token", r"gh[pousr]_(~{36,255})"),
    ("a GitHub token", r"github_pat_(\w{60,255})"),
    ("a GitLab token", r"gl(?:pat|ptt|rt|dt|cbt|oas)-([\w-]{20,255}(?:\.\w\w\.\w{9})?)"),
    ("a Slack token", r"x(?:ox[abeprs]|app)-(?:[A-Z0-9]{1,14}-){1,4}(~{20,255})"),
    ("a Slack webhook", r"hooks\.slack\.com/(?:services|workflows|triggers)/(?:\w{1,20}/){2,3}(~{20,64})"),
    ("a Discord webhook", r"discord(?:app)?\.com/api/webhooks/\d{17,20}/([\w-]{60,90})"),
    ("a Stripe key", r"(?:[sr]k_live|whsec)_(~{24,255})"),
    ("a Google API key", r"AIza([\w-]{35})(?!~)"),
    ("a Google OAuth secret", r"(?:GOCSPX-|ya29\.)([\w-]{28,}+)"),
    ("an Anthropic key", r"sk-ant-([\w-]{32,}+)"),
    ("an OpenAI key", r"sk-(?:(?:proj|svcacct|admin)-|(?=~{48}))([\w-]{32,}+)"),
    ("an API key", r"(?:sk-or-v1-|sk-|gsk_|xai-|pplx-|r8_|lin_api_|ntn_|dapi|sbp_)(~{32,255})"),
    ("an npm token", r"npm_(~{36,255})"),
    ("a PyPI token", r"pypi-AgE([\w-]{50,}+)"),
    ("a Hugging Face token", r"hf_(~{34,40})(?!~)"),
    ("a SendGrid key", r"SG\.([\w-]{22}\.[\w-]{43})"),
    ("a Twilio key", r"SK([0-9a-f]{32})(?!~)"),
    ("an Azure key", r"(?:Account|SharedAccess)Key=((?!Eby8vdM0|C2y6yDjf)[A-Za-z0-9+/]{43,86}={1,2})"),
    ("a Telegram bot token", r"(?:bot)?\d{8,10}:AA([\w-]{32,33})(?!~)"),
    ("a DigitalOcean token", r"do[opr]_v1_([0-9a-f]{64})"),
    ("a Shopify token", r"shp(?:at|ca|pa|ss)_([0-9a-f]{32})"),
    ("a Docker Hub token", r"dckr_pat_([\w-]{27,64})"),
    ("a Vault token", r"hv[sb]\.([\w-]{24,}+)"),
    ("an age key", r"AGE-SECRET-KEY-1([A-Z0-9]{58})"),
    # The excluded payload is the sample from jwt.io, whose subject is 1234567890.
    ("a signed JWT", r"(?<![_-])eyJ[\w-]{10,}+\.(?!eyJzdWIiOiIxMjM0NTY3ODkw)eyJ[\w-]++\.([\w-]{40,}+)"),
)
# What joins two string literals: an operator, a comment, a line end, a diff's margin.
_SEAM = r"""["'`](?:[\s+.&|\\()-]|(?:\#|//)[^\n]{0,120}+\n){0,200}+[bfru]?["'`]"""
_LISTED = r"""["'`],[\s+-]{0,200}+["'`]"""
_RUN = r"[\w+/=.:-]"
_CANDIDATE = re.compile(rf"(?<!{_RUN}){_RUN}{{20,}}+", re.ASCII)
# In enough base64, such as an image, the shape of a token turns up by chance.
_BLOB = re.compile(r"[A-Za-z0-9+/]{300,}+=*")
_BASE64 = re.compile(r"(?:(?<=\\)[nt])?+([\w+/-]{24,}+=?=?)", re.ASCII)
# What lies between the lines of a key: escapes, quotes, margins, line numbers, armour headers.
_GAP = (
    r"(?:\\+[nrt]|\n(?:E|[ \d]{1,8})[ \t:]|\b[bu]['\"]|(?!-----(?:END|BEGIN))[^A-Za-z0-9/]|//(?= )"
    r"|(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{0,100}+){0,200}+"
)
_PRIVATE_KEY = re.compile(
    rf"-----BEGIN [A-Z0-9 ]{{0,20}}PRIVATE KEY(?: BLOCK)?-----{_GAP}"
    rf"([A-Za-z0-9+/=]{{32,}}+(?:{_GAP}[A-Za-z0-9+/=]{{32,}}+)*+"
    rf"(?:(?:{_GAP}[A-Za-z0-9+/=]++){{1,2}}(?={_GAP}-----END))?)"
)
_URL = re.compile(r"""://[^\s:/@"'`]{0,100}+:(?!\d{1,5},)([^\s/"'`]{6,200})@([\w.-]{1,100})""")
_AUTHORIZATION = re.compile(r"""(bearer|basic|token) ([\w+/.~-]{16,}+=*+)(?![(\w])""")
_ASSIGNMENT = re.compile(
    r"""(?:pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?|auth)
    (?:[_-]?(?:prod|production|live|staging|dev|value|base|b64|base64|hex|\d))?
    (?P<link>
        \\?["']\s{0,40}+value\s?[:=]\s?|\r?\n[\s+-]{1,40}+value:[ ]       # a name and a value, side by side
        | (?:\\?["'])?[\])]?[ \t]{0,40}+
          (?: (?::[ ]?[\w&\[\]| ]{1,30}?|[ ]string[ ])?=(?![=>~]) | := | => | \?= | :-? | \|\| | \?\? | or\b )
          (?:\s{0,40}+\(?\s{0,40}+(?=[bru]?["'])|[ \t]{0,40}+)
        | ["'],[ ]?(?=["'][^\s"']{8,200}+["']\)) | \((?=["']) | >(?=[^\s<]{8,200}+</) | [ ]
    )
    (?: [bru]?\\?(?P<quote>["'`])(?P<quoted>[^\s"'`\\]{8,}+)\\?(?P=quote)
        | (?P<bare>[^\s"'`\\,;<(){}\[\]]{8,512}+)(?![(\[{]) )""",
    re.VERBOSE,
)
_SECRET_NAME = re.compile(
    r"(?P<password>pass(?:word|wd|phrase)|(?<![a-z])pass|(?<!old)pwd)(?![a-z])|secret|token|credential"
    r"|(?<![a-z])auth$|(?:api|app|access|private|signing|encryption|auth|master|admin|service|subscription"
    r"|hmac|jwt|aes|license)[_.-]?key"
)
_PUBLIC_NAME = re.compile(
    r"public|publishable|hash|digest|sha\d|page|next|cursor|continuation|sync_?token|csrf|xsrf|idempoten"
    r"|(?:client|request|change|lock|resume|update|verification)[_-]?token"
)
_FILLER = re.compile(
    r"(?i:example|sample|placeholder|redacted|dummy|changeme|deadbeef|abcdefg|qwerty|x{5}|a1b2c3d4|abc123)"
    r"|[Yy]our|YOUR|[Ff]ake|FAKE|1234567|9876543|(.)\1{6}"
)
_NOT_A_VALUE = re.compile(
    r"\$\{|^\$\(|\{[\w.()\[\]]*\}|\{\{|<[\w-]+>|%\(\w+\)|%s$|#\{|\.\.\.|…|\*\*\*|://|\[\w-\w|[^!-~]|^\$[A-Za-z_]+\d?$"
    r"|^\$\w{1,12}\$|^(?:sha\d+|md5|pbkdf2\w*|arn|scrypt|vault)[-:$]|^[~.]{0,2}/[\w.-]+/[a-z._-]|^ENC\["
    r"|\.[a-z]{2,4}$|^[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-|^0x\w{40}$|^pk[_.]|^[\^~>=v]*\d+[.-]\d+[.-]\d"
    r"|(?<![a-z])(?:test|mock)|Test|TEST|^eyJ|^Eby8vdM0|^C2y6yDjf|^ssh-|^[0-9a-f]{16}$"
)
_DUMMY_WORD = re.compile(
    r"passw|(?<![a-z])pass|pass(?![a-z])|secret|secure|strong|hunter|horse|troub|letmein|change|welcome"
    r"|admin|wrong|valid|pwd|abcd|asdf|foobar|sesame|test|token|iloveyou|swordfish|trustno"
)
_LEET = str.maketrans("0345$@7", "oeassat")
_WORD = re.compile(r"[A-Z]?[a-z]{3,}+|[A-Z]{4,}(?![a-z])")
_UNSAYABLE = re.compile(
    r"[^aeiouy]{5}|^[^aeiouy]*$|q[^ul]|[jv][^aeiouy]|[^aeiou]x|[^aeiouyz]z|[^aeioucgprstw]h|[fhkw][bcgpv]"
)
# Words and numbers with separators between them: `db-pw-2024`, `localhost:22`.
_NAME_LIKE = re.compile(r"(?:(?:[A-Z]?[a-z]++|[A-Z]++)?+\d*+(?:[-_.:/+]|$))++")
_DIGITS_INSIDE = re.compile(r"(?<=[A-Za-z])\d++(?=[A-Za-z])")
_CHARACTER_CLASSES = ("[a-z]", "[A-Z]", r"\d", r"[^\w./:-]")
_LOCAL_HOST = re.compile(r"localhost|127\.|example|^host|^[\w-]+$|\.(?:test|invalid|local)$")
_SOURCE = re.compile(r"\.(?:pyi?|[cm]?[jt]sx?|go|rs|java|kt|rb|php|swift|cs|c|h|cc|cpp)$")


def secrets_in(path: str, text: str, added: Collection[int]) -> list[Secret]:
    """The secrets that touch an added line, each at the first such line. Lines end at line feeds, as in git."""
    spans = list(_spans(text, source=bool(_SOURCE.search(path)))) if added else []
    if not spans:
        return []
    starts = [0, *(line_end.end() for line_end in re.finditer("\n", text))]
    lines = sorted(added)
    kinds: dict[int, str] = {}
    for span in _merged(spans):
        at = bisect_left(lines, bisect_right(starts, span.start - span.header))
        if at < len(lines) and lines[at] <= bisect_right(starts, span.end - 1):
            kinds.setdefault(lines[at], span.kind)
    return [Secret(line, kind) for line, kind in sorted(kinds.items())]


def redacted(text: str) -> str:
    kept: list[str] = []
    end = 0
    for span in _merged(list(_spans(text, source=False))):
        kept.append(text[end : span.start])
        end = span.end
    return "[secret removed]".join([*kept, text[end:]])


def _merged(spans: list[_Span]) -> list[_Span]:
    """Overlapping spans become one, named by the rule that was asked first, which is the most specific."""
    merged: list[_Span] = []
    best_rank = 0
    for rank, span in sorted(enumerate(spans), key=lambda ranked: ranked[1].start):
        if merged and span.start < merged[-1].end:
            best_rank = min(best_rank, rank)
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, span.end), kind=spans[best_rank].kind)
        else:
            best_rank = rank
            merged.append(span)
    return merged


def _spans(text: str, *, source: bool) -> Iterator[_Span]:
    yield from _private_keys(text)
    yield from _plain_or_encoded_tokens(text)
    yield from _split_tokens(text)
    yield from _url_passwords(text)
    # Unlike str.lower, this keeps every offset.
    lower = text.encode("ascii", "replace").lower().decode()
    yield from _authorizations(text, lower)
    yield from _assignments(text, lower, source=source)


def _private_keys(text: str) -> Iterator[_Span]:
    for key in _PRIVATE_KEY.finditer(text):
        body = key[1]
        cut_short = len(body) < 200 and text[key.end() : key.end() + 20].lstrip().startswith(("...", "…"))
        if len(body) >= 60 and len(set(body)) > 24 and not (cut_short or "EXAMPLE" in body or _wordy(body)):
            yield _Span(*key.span(1), "a private key", key.start(1) - key.start())


@cache
def _any_shape() -> re.Pattern[str]:
    shapes = "|".join(shape for _, shape in _SHAPES).replace("~", "[A-Za-z0-9]")
    # A token starts a word, or follows an escape: `\n`, `%3D`, a terminal's colour.
    return re.compile(rf"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]|\dm)|(?<=%..))(?:{shapes})", re.ASCII)


def _plain_or_encoded_tokens(text: str) -> Iterator[_Span]:
    for run in _CANDIDATE.finditer(text):
        yield from _tokens_in(run)
        for encoded in _BASE64.finditer(text, *run.span()):
            if plain := _decoded(encoded[1]):
                tokens = (token for inner in _CANDIDATE.finditer(plain) for token in _tokens_in(inner))
                for secret in (*_private_keys(plain), *tokens, *_url_passwords(plain)):
                    yield _Span(*encoded.span(1), f"{secret.kind}, encoded in base64")


def _tokens_in(run: re.Match[str]) -> Iterator[_Span]:
    if _BLOB.fullmatch(run[0]):
        return
    for token in _any_shape().finditer(run.string, *run.span()):
        group = token.lastindex or 1
        if _looks_random(token[group]):
            kind, _ = _SHAPES[group - 1]
            yield _Span(*token.span(), kind)


def _looks_random(drawn: str) -> bool:
    return len(set(drawn)) > 7 and not _FILLER.search(drawn) and (len(drawn) < 20 or not _wordy(drawn))


def _decoded(encoded: str) -> str:
    """The ASCII text that base64 holds, or nothing."""
    try:
        return a2b_base64(encoded.replace("-", "+").replace("_", "/") + "==").decode("ascii")
    except ValueError:
        return ""


def _split_tokens(text: str) -> Iterator[_Span]:
    for seam in (_SEAM, _LISTED) if "join" in text else (_SEAM,):
        for chain in re.finditer(rf"(?a){seam}{_RUN}++(?:{seam}{_RUN}++)*+", text):
            before = text[max(chain.start() - 255, 0) : chain.start()]
            if seam is _LISTED and "join" not in before[-80:] + text[chain.end() : chain.end() + 40]:
                continue
            start = chain.start() - len(_tail(before, _RUN))
            pieces = re.compile(rf"(?a)(?:{seam})?({_RUN}++)").finditer(text, start, chain.end())
            places = [place for piece in pieces for place in range(*piece.span(1))]
            for token in _plain_or_encoded_tokens("".join(text[place] for place in places)):
                yield _Span(places[token.start], places[token.end - 1] + 1, token.kind)


def _url_passwords(text: str) -> Iterator[_Span]:
    for url in _URL.finditer(text):
        password = unquote(url[1], encoding="latin-1")
        if _credible(password, chosen=not _LOCAL_HOST.search(url[2]), shortest=8):
            yield _Span(*url.span(1), "a password in a URL")


def _authorizations(text: str, lower: str) -> Iterator[_Span]:
    for header in _AUTHORIZATION.finditer(lower):
        value = text[header.start(2) : header.end(2)]
        if header[1] == "basic":
            real = _credible(_decoded(value).partition(":")[2], chosen=True, shortest=8)
        else:
            announced = "authorization" in lower[max(header.start() - 30, 0) : header.start()]
            real = (announced or header[1] == "bearer") and _credible(value, chosen=False, shortest=16)
        if real:
            yield _Span(*header.span(2), "a credential in an Authorization header")


def _assignments(text: str, lower: str, *, source: bool) -> Iterator[_Span]:
    """In `source` code a value without quotes is an expression, unless it is in a string such as `a=b;`."""
    at = 0
    while match := _ASSIGNMENT.search(lower, at):
        at, link, bare = match.end("link"), match["link"], bool(match["bare"])
        before = lower[max(match.start() - 60, 0) : match.start("link")]
        name = _tail(before, r"[\w.-]")
        secret = _SECRET_NAME.search(name.rpartition(".")[2]) or _SECRET_NAME.search(name[-12:])
        is_expression = bare and source and link != "="
        if not secret or _PUBLIC_NAME.search(name) or is_expression:
            continue
        if not _assigns(before.removesuffix(name), name, link):
            continue
        start, end = match.span("bare" if bare else "quoted")
        password = bool(secret["password"])
        value = text[start:end]
        if bare and (query := re.search(r"&[a-z_]+=", value)):
            value = value[: query.start()]
        at = start + len(value)
        if _credible(value, chosen=password or "secret" in name, shortest=8 if password else 16):
            yield _Span(start, at, "a password" if password else _kind_of(name))


def _assigns(before: str, name: str, link: str) -> bool:
    """Some links give a name its value only in certain surroundings."""
    if link == ":":
        return not before.endswith(":")  # or it is part of a resource's name, such as an ARN
    if link == " ":
        return name.startswith("--") or before.endswith(("env ", "define "))
    if link == "(":
        return "set" in name
    # A name and its default, as in `get("TOKEN", "…")`.
    return "," not in link or before[:-1].endswith("(")


def _tail(text: str, characters: str) -> str:
    """The run of such characters that ends the text. A search for `x*$` would be quadratic."""
    run = re.match(f"{characters}+", text[::-1], re.ASCII)
    return run[0][::-1] if run else ""


def _kind_of(name: str) -> str:
    return "an AWS secret key" if re.search("aws.*secret|secret.?access", name) else "a key or token"


def _credible(value: str, *, chosen: bool, shortest: int) -> bool:
    """Whether a value could be real. One `chosen` by a person may hold words, if it is otherwise elaborate."""
    if len(value) % 4 == 0 and (plain := _decoded(value)) and plain.isprintable():
        return _credible(plain, chosen=chosen, shortest=8)
    if len(value) < shortest or len(set(value)) < 7 or _FILLER.search(value) or _NOT_A_VALUE.search(value):
        return False
    lower, upper, digit, symbol = (bool(re.search(characters, value)) for characters in _CHARACTER_CLASSES)
    if _is_dummy(value) or not (lower or upper):
        return False
    if chosen and len(value) >= 11 and digit and lower and (symbol or (upper and "-" in value)):
        return True
    return (digit or (lower and upper and len(value) >= 12)) and not _wordy(value)


def _is_dummy(value: str) -> bool:
    """In a long value that is truly random, such a word turns up by chance."""
    if len(value) < 20 and "123" in value:
        return True
    return len(value) < 32 and bool(_DUMMY_WORD.search(value.lower().translate(_LEET)))


def _wordy(value: str) -> bool:
    """Whether it reads as a name, or most of its letters spell words that can be said aloud."""
    if _NAME_LIKE.fullmatch(value):
        return True
    if len(_DIGITS_INSIDE.findall(value)) > max(2, len(value) // 16):
        return False
    spelt = sum(len(word) for word in _WORD.findall(value) if not _UNSAYABLE.search(word.lower()))
    return spelt > 0.6 * sum(map(str.isalpha, value)) and spelt > 0.4 * len(value)
