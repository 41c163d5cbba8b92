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

_LONGEST_QUOTE = 200
_DOCSTRING_REACH, _COMMENT_REACH = 2_000, 1_000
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
_TEST = re.compile(
    r"""\b(?:def|fn|func) (?P<function>[tT]est\w+)|\b(?:test|it)\(\s*["'`](?P<title>[^"'`\n]+)"""
)
_FEATURES = re.compile(r"(?im)^#* *(?:\w+ )?features:?\n(?:[-=~]+\n)?\s*((?:[-*] .+\n?(?: +\S.*\n?)*\s*)+)")
_PROSE = re.compile(r"[*_]*[A-Z][^\n<>|\[=]*(?:\n[^\n<>|\[=-]+)*")


class Claim(NamedTuple):
    """`summary` is what the file says of `name`, if anything."""

    name: str
    summary: str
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
    for declaration in _DECLARATION.finditer(file.text):
        name, summary = declaration[1], _first_sentence(_documentation(file.text, declaration))
        summary = summary if _holds(file, summary) else ""
        if summary or name not in claims:
            claims[name] = Claim(
                name, summary, Citation(statement=file.path, quote=summary or declaration[0])
            )
    return list(claims.values())


def tests_in(file: Excerpt) -> Iterator[Claim]:
    if not is_test_side(file.path):
        return
    for test in _TEST.finditer(file.text):
        if name := test["function"]:
            words, quote = re.sub(r"(?i)^test_?", "", name).replace("_", " "), test[0]
        else:
            name = words = quote = test["title"]
        if _holds(file, name):
            yield Claim(name, words.strip() or name, Citation(statement=file.path, quote=quote))


def features_in(readme: Excerpt) -> Iterator[Claim]:
    if listed := _FEATURES.search(readme.text):
        for feature in map(one_line, re.split(r"(?m)^[-*] ", listed[1])):
            if _holds(readme, feature):
                yield Claim(feature, feature, Citation(statement=readme.path, quote=feature))


def purpose_in(readme: Excerpt) -> str:
    paragraphs = (one.strip() for one in readme.text.split("\n\n"))
    prose = (one for one in paragraphs if _PROSE.fullmatch(one) and len(one.split()) > 3)
    return _first_sentence(next(prose, "").replace("*", ""))


def opening_of(file: Excerpt) -> Citation | None:
    lines = [line[:_LONGEST_QUOTE] for line in file.text.split("\n")]
    code = [line for line in lines if re.search(r"\w\w", line) and not line.startswith("#")]
    quote = next((line for line in code + lines if _holds(file, line)), "")
    return Citation(statement=file.path, quote=quote) if quote else None


def _documentation(text: str, declaration: re.Match[str]) -> str:
    """The docstring below it, or else the comment above."""
    start, end = declaration.span()
    if docstring := _DOCSTRING.match(text, end, end + _DOCSTRING_REACH):
        return docstring[1]
    if comment := _COMMENT.search(text[max(start - _COMMENT_REACH, 0) : start]):
        return (comment[1] or comment[2]).removesuffix("*/")
    return ""


def _first_sentence(text: str) -> str:
    return re.split(r"(?<!e\.g)(?<!i\.e)\.(?: |$)", one_line(text))[0].rstrip(" :")


def _holds(file: Excerpt, quote: str) -> bool:
    return is_quotable(quote, comparable(file.text))
