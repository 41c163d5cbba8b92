"""The files that an agent may not write unasked."""

import posixpath
import re
from fnmatch import fnmatchcase

from .command import has_wildcard, shown
from .danger import Category, Danger

SOURCE_ENDINGS = (
    r"py[ic]?|[cm]?[jt]sx?|go|rs|java|kt|rb|php|swift|cs|[ch]|[ch]pp|cc|exs?|scala|vue|html|css|md|mdx|rst"
)
_SPECIMEN = (
    rf"(?:[./_-](?:example|sample|template|tmpl|dist|defaults?)(?:\.\w+)?|\.(?:{SOURCE_ENDINGS}|pub))$"
)
_LONGEST_NAME = 255
_COPY = r"\.(?:bak|backup|orig|old|copy|txt)$"

# A category, the paths in it, and those that are spared. Each is searched for in "/" + the path, in lower case.
_PLACES: tuple[tuple[Category, str, str], ...] = (
    ("self-approval", r"/\.rstack(?!/runs/[^/]+/(?:artifacts|tasks|specs)(?:/|$))(?:/|$)", ""),
    (
        "self-approval",
        r"/\.sdlc(?:/gatework)?$|/\.sdlc/gatework/(?:sign-offs|plans|evidence|releases)(?:/|$)",
        "",
    ),
    ("self-approval", r"/gatework/(?:grants(?:/|$)|config\.yaml$)|/\.config/gatework(?:/|$)", ""),
    ("self-approval", r"/(?:\.local/share|application support)/gatework$", ""),
    ("broad-delete", r"^/+dev/(?:[shv]d[a-z]|xvd|nvme|mmcblk|r?disk|mapper/)", ""),
    (
        "secret-write",
        r"/\.env(?:rc)?(?:[.*_-][^/]*)?$|\.(?:env|pem|key|p12|pfx|keystore|jks|ppk)$"
        r"|/\.(?:npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials|kube/config|docker/config\.json)$"
        r"|/id_(?:rsa|dsa|ed25519|ecdsa)$|/\.?(?:credential|secret)s?(?:\.[^/]+)?$"
        r"|/(?:\.?secrets|\.?credentials|\.ssh|\.aws|\.gnupg)(?:/|$)",
        _SPECIMEN,
    ),
    ("protected-config-write", r"/\.git(?:/|$)|/\.github(?:$|/workflows(?:/|$))", ""),
    (
        "protected-config-write",
        r"[/.](?:docker|container)file(?:\.[\w-]+)?$|/(?:docker-)?compose(?:\.[\w-]+)?\.ya?ml$"
        r"|\.tf(?:vars|state)?(?:\.json)?$|/\.gitlab-ci\.yml$"
        r"|/(?:package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lockb?)$"
        r"|/\.claude(?:/settings(?:\.local)?\.json)?$|/\.mcp\.json$|/rstack-hooks\.json$"
        r"|/\.(?:bashrc|bash_profile|profile|zshrc|zshenv|zprofile|gitconfig)$",
        f"{_SPECIMEN}|{_COPY}",
    ),
)
# What a pattern such as `.rst*` may stand for.
_NAMES = (
    *(".rstack", ".sdlc", "gatework", "sign-offs", "evidence", "plans", "releases", "grants", "config.yaml"),
    *(".env", ".git", ".github", "workflows", ".claude", "settings.json", "dockerfile", "id_rsa"),
)


def classify_path(path: str) -> Danger | None:
    """Judges a write to the path, by its spelling alone."""
    parts = posixpath.normpath(path.replace("\\", "/").lower()).split("/")
    place = "/" + "/".join(map(_matched_by, parts))
    for category, pattern, spared in _PLACES:
        if re.search(pattern, place) and not (spared and re.search(spared, place)):
            return Danger.of(category, f"writing {shown(path)}")
    return None


def _matched_by(part: str) -> str:
    if len(part) > _LONGEST_NAME or not has_wildcard(part[1:]) or part.startswith("*"):
        return part
    return next((name for name in _NAMES if fnmatchcase(name, part)), part)
