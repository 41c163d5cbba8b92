"""The wording rules, on a text file of one requirement per line."""

from pathlib import Path

from ..validators.findings import Finding
from ..validators.language import is_english
from ..validators.rules.wording import SENTENCE_RULES
from ..validators.text import unix
from .errors import GateworkError, disk_errors_explained

LARGEST_LIST = 4 * 1024 * 1024


def read_list(path: Path) -> str:
    with disk_errors_explained(), path.open("rb") as file:
        data = file.read(LARGEST_LIST + 1)
    if len(data) > LARGEST_LIST:
        raise GateworkError(f"{path} is too large: the limit is {LARGEST_LIST // 1024 // 1024} MiB")
    try:
        text = unix(data.decode())
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise GateworkError(f"{path}:{line}: it is not UTF-8 text; save it as UTF-8") from None
    if "\0" in text:
        raise GateworkError(f"{path} is binary or not UTF-8 (it has NUL bytes); save it as UTF-8")
    return text


def lint(text: str, path: str) -> list[Finding]:
    return [
        Finding(name, "warn", None, path, number, problem, fix)
        for number, line in enumerate(text.split("\n"), 1)
        if is_english(line)
        for name, faults in SENTENCE_RULES.items()
        for problem, fix in faults(line)
    ]
