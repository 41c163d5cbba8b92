"""The values that literals spell, and the disguises that they can wear."""

import base64
import codecs
import json
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from types import EllipsisType
from typing import TypeAlias

from ..text import one_line, shorten

# An ellipsis stands for what cannot be known without running the code.
Value: TypeAlias = "str | float | bool | EllipsisType | list[Value] | dict[str, Value] | None"

# How an unknown value is spelled.
UNKNOWN = "ellipsis"

_DEEPEST = 8
_LARGEST_DECODED = 100_000
_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32
_WORD = re.compile(r"\W?[^\W\d]{1,16}(?:[-_]?\d)?|\W{1,3}")
_ESCAPE = re.compile(r"\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|(.))", re.DOTALL)
_WORDS = re.compile(r"(?:(?<!\w)-(?=\d))?[^\W_]+")
_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "0": "\0", "\n": ""}
_UNCHANGED = {
    *("decode", "encode", "toString", "strip", "trim", "items", "entries", "freeze", "approx", "list"),
    *("tuple", "set", "frozenset", "Set", "str", "String", "iter", "deque", "cycle", "MappingProxyType"),
}
_DECODERS = {"b64decode", "urlsafe_b64decode", "b32decode", "b85decode", "atob", "fromhex", "unhexlify"}


def atoms(value: Value, depth: int = 0) -> Iterator[str]:
    """The scalars in a value as text, so that 5, 5.0 and "5" are alike."""
    if isinstance(value, dict):
        value = [[key, value[key]] for key in sorted(value)]
    if isinstance(value, list):
        if depth < _DEEPEST:
            yield from (atom for item in value for atom in atoms(item, depth + 1))
    elif isinstance(value, str):
        yield value
    else:
        yield str(value).lower().removesuffix(".0")


def spelled(value: Value) -> str:
    if type(value) is int:
        return str(value)
    return value if isinstance(value, str) else ", ".join(atoms(value))


def gist(value: Value) -> str:
    """What is left of a value when case, punctuation and nesting are set aside."""
    text = spelled(value)
    return text.lower() if text.isalnum() else " ".join(_WORDS.findall(text.lower())) or text


def have_same_letters(first: str, second: str) -> bool:
    return sorted(gist(first).replace(" ", "")) == sorted(gist(second).replace(" ", ""))


def is_known(value: Value) -> bool:
    return UNKNOWN not in atoms(value) if isinstance(value, list | dict) else value is not ...


def is_common(value: Value) -> bool:
    """Whether honest code is full of this value."""
    return spelled(value).strip() in ("", "0", "1", "-1", "2", "true", "false", "none")


def is_word(value: Value) -> bool:
    return isinstance(value, str) and bool(_WORD.fullmatch(value))


def quoted(value: Value) -> str:
    return f"`{shorten(one_line(spelled(value)), 50)}`"


def unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        byte, code_point, letter = escape.groups()
        return _CONTROLS.get(letter, letter) if letter else chr(int(byte or code_point, 16))

    return _ESCAPE.sub(character, text)


def number(text: str) -> Value:
    try:
        return int(text.rstrip("n"), 0) if len(text) < 200 else ...
    except ValueError:
        with suppress(ValueError):
            return float(text)
    return ...


def decoded(text: str) -> str:
    """The readable text behind hex or base64, compressed or not; empty if there is none."""
    for decode in (bytes.fromhex, _from_base64, base64.b32decode):
        with suppress(ValueError):
            data = decode(text)
            with suppress(zlib.error):
                data = zlib.decompressobj(_ZLIB_OR_GZIP).decompress(data, _LARGEST_DECODED) or data
            plain = data.decode()
            if "".join(plain.split()).isprintable():
                return plain
    return ""


def called(name: str, receiver: Value, given: Sequence[Value]) -> Value:
    """The result of a call, where it only builds, converts or decodes what it is given."""
    values = [*given] if receiver is ... else [receiver, *given]
    match name, values:
        case "from" | "decode", [str(text), "base64" | "hex" | "base64url"]:
            return decoded(text) or ...
        case "decode" | "encode", [str(text), "rot13" | "rot_13"]:
            return codecs.decode(text, "rot13")
        case _, [str(text)] if name in _DECODERS:
            return decoded(text) or ...
        case "loads" | "parse", [str(text)] if receiver is ... and text[:1] in "[{":
            with suppress(ValueError, RecursionError):
                return json.loads(text)
        case "split", [str(text)]:
            return [*text.split()]
        case "split", [str(text), ""]:
            return [*text]
        case "split", [str(text), separator, *_]:
            return [*text.split(spelled(separator) or None)]
        case ("join", [str(glue), list(items)]) | ("join", [list(items), str(glue)]) if is_known(items):
            return glue[:20].join(map(spelled, items))[:10_000]
        case "reverse" | "reversed", [str(items) | list(items)]:
            return [*reversed(items)]
        case "chr" | "fromCharCode", _ if all(isinstance(n, int) and 0 < n < 0xD800 for n in values):
            return "".join(chr(n) for n in values if isinstance(n, int))
        case "param", _:
            return values
        case "items" | "entries", [dict(table)]:
            return [[key, item] for key, item in table.items()]
        case "zip", [list(left), list(right)]:
            return [[*pair] for pair in zip(left, right, strict=False)]
        case _, [first, *_] if name in _UNCHANGED:
            return first
        case _, [first, *rest] if name[:1].isupper() and not name.endswith(("Error", "Exception")):
            return values if rest else first
        case _:
            pass
    return ...


def _from_base64(text: str) -> bytes:
    return base64.b64decode(text + "==", b"-_")
