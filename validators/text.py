"""Keeps users' and models' text inert, wherever it goes next."""

import re
from collections.abc import Sequence

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_KEY = re.compile(
    r"\b(?:sk-(?:ant|proj)-[\w-]{8,}|gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}"
    r"|AKIA[0-9A-Z]{16}|xox[abp]-[\w-]{20,})"
)
_TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--", "*_`")


def unix(text: str) -> str:
    """The text without a byte-order mark, and with plain line ends."""
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def visible(text: str) -> str:
    """Swaps control codes for their pictures, so that a terminal shows them and does not obey them."""
    return _CONTROL.sub(_picture, unix(text))


def clean(text: str) -> str:
    """Text fit to store: visible, and with API keys of well-known shapes removed."""
    return _KEY.sub("[key removed]", visible(text))


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def comparable(text: str) -> str:
    """What is left when case, wrapping, emphasis and typography are set aside."""
    return " ".join(text.translate(_TYPOGRAPHY).casefold().split())


def comparable_markdown(text: str) -> str:
    """The same, with escapes set aside too."""
    return comparable(text.replace("\\", ""))


def slug(text: str, limit: int) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")[:limit].rstrip("-")


def shorten(text: str, limit: int) -> str:
    """Cuts at a space where there is one. Unlike textwrap, it copes with scripts that have none."""
    if len(text) <= limit:
        return text
    head = text[: limit - 1]
    return (head.rpartition(" ")[0] or head).rstrip(" ,;:") + "…"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def first_few(names: Sequence[str], most: int) -> str:
    """As in "a, b and 3 more"."""
    shown = ", ".join(names[:most])
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown


def dollars(amount: float) -> str:
    return f"${amount:.4f}" if 0 < amount < 0.01 else f"${amount:,.2f}"


def cost(usd: float, unpriced_tokens: int) -> str:
    """A model with no known price is never shown as free."""
    if not unpriced_tokens:
        return dollars(usd)
    unpriced = f"{unpriced_tokens:,} tokens at an unknown price"
    return f"{dollars(usd)} + {unpriced}" if usd else unpriced


def _picture(match: re.Match[str]) -> str:
    code = ord(match[0])
    return chr(0x2400 + code) if code < 0x20 else "\ufffd"
