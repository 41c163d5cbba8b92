"""What plain patterns can tell of a file: its public names, its tests, and the claims of a README."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from ....validators.code.change import is_test_side
from ....validators.text import comparable, one_line
from ...contracts.adoption import is_quotable
from ...contracts.interview import Excerpt
from ...contracts.requirements import Citation

_NOT_A_MODULE = re.compile(r"(?i)readme.*|.*\.(?:toml|cfg|json|mod|xml|gradle|kts)|setup\.py|Gemfile")
_ASIDE = re.compile(r"(?:^|/)(?:docs?|examples?|scripts?|bench\w*)/")
_DECLARATION = re.compile(
    r"^(?:(?:async )?def|class|export (?:default |async )*(?:function|class|const)|func(?= [A-Z])|pub (?:fn|struct))"
    r" ([A-Za-z]\w*)",
    re.MULTILINE,
)
_DOCSTRING = re.compile(r'(?s)(?:(?!\n[^\s)⋮]|\bdef ).)*?(?::|⋮)\n\s*r?"""\s*(.*?)(?:"""|\n\s*[\n⋮:>])')
_COMMENT = re.compile(
    r"(?:/\*\*[\s*]*([^@\n]+)(?:(?!\*/)[\s\S])*\*/|^///? (.+)(?:\n//.*)*)\n\Z", re.MULTILINE
)
_TEST = re.compile(r"""\b(?:def|fn|func) ([tT]est\w+)|\b(?:test|it)\(\s*["'`]([^"'`\n]+)""")
_FEATURES = re.compile(r"(?im)^#* *(?:\w+ )?features:?\n(?:[-=~]+\n)?\s*((?:[-*] .+\n?(?: +\S.*\n?)*\s*)+)")
_PROSE = re.compile(r"[*_]*[A-Z][^\n<>|\[=]*(?:\n[^\n<>|\[=-]+)*")


class Claim(NamedTuple):
    """`said` is what the file says of `name`, if anything."""

    name: str
    said: str
    citation: Citation


def modules(files: Sequence[Excerpt]) -> list[Excerpt]:
    """The product's own code, or failing that, whatever code there is."""
    code = [one for one in files if not _NOT_A_MODULE.fullmatch(one.path)]
    return [one for one in code if not (is_test_side(one.path) or _ASIDE.search(one.path))] or code


def module_name(path: str) -> str:
    parts = PurePosixPath(path.removeprefix("src/")).with_suffix("").parts
    return ".".join(parts[:-1] if parts[-1] == "__init__" and parts[1:] else parts)


def public_names(file: Excerpt) -> list[Claim]:
    claims: dict[str, Claim] = {}
    for found in _DECLARATION.finditer(file.text):
        below = _DOCSTRING.match(file.text, found.end(), found.end() + 2_000)
        above = _COMMENT.search(file.text[max(found.start() - 1_000, 0) : found.start()])
        said = _first_sentence(
            below[1] if below else (above[1] or above[2]).removesuffix("*/") if above else ""
        )
        said = said if _holds(file, said) else ""
        if said or found[1] not in claims:
            claims[found[1]] = Claim(found[1], said, Citation(statement=file.path, quote=said or found[0]))
    return list(claims.values())


def tests_in(file: Excerpt) -> Iterator[Claim]:
    for found in _TEST.finditer(file.text) if is_test_side(file.path) else ():
        if _holds(file, name := found[1] or found[2]):
            words = re.sub(r"(?i)^test_?", "", name).replace("_", " ") if found[1] else name
            yield Claim(
                name,
                words.strip() or name,
                Citation(statement=file.path, quote=found[0] if found[1] else name),
            )


def features_in(readme: Excerpt) -> Iterator[Claim]:
    for listed in _FEATURES.findall(readme.text)[:1]:
        for item in re.split(r"(?m)^[-*] ", listed):
            if _holds(readme, said := one_line(item)):
                yield Claim(said, said, Citation(statement=readme.path, quote=said))


def purpose_in(readme: Excerpt) -> str:
    paragraphs = (one.strip() for one in readme.text.split("\n\n"))
    prose = (one for one in paragraphs if _PROSE.fullmatch(one) and len(one.split()) > 3)
    return _first_sentence(next(prose, "").replace("*", ""))


def opening_of(file: Excerpt) -> Citation | None:
    lines = (one for one in file.text.split("\n") if re.search(r"\w\w", one) and not one.startswith("#"))
    line = next((one for one in (*lines, *file.text.split("\n")) if _holds(file, one[:200])), "")
    return Citation(statement=file.path, quote=line[:200]) if line else None


def _first_sentence(text: str) -> str:
    return re.split(r"(?<!e\.g)(?<!i\.e)\.(?: |$)", one_line(text))[0].rstrip(" :")


def _holds(file: Excerpt, quote: str) -> bool:
    return is_quotable(quote, comparable(file.text))
