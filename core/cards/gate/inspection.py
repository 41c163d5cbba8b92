"""The checks that read the change and run nothing."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from ....validators.code.change import Changed
from ....validators.code.signs import signs_of_gaming
from ....validators.code.syntax import is_source
from ....validators.secrets import secrets_in
from ....validators.text import count, shorten
from ..card import Card
from ..ownership import owns
from .calls import calls_of
from .change import CodeChange
from .harness import harness_faults, set_up_faults
from .history import Addition
from .references import tests_in_reach
from .results import file_of
from .sanity import diff_faults
from .verdict import Check, Fault, checked, printable


def inspect(
    card: Card, change: CodeChange, *, suite: str = "", setup: str = "", history: Sequence[Addition] = ()
) -> list[Check]:
    pins = pinned_files(card, change)
    pinned_text = "\n".join(map(change.before.text, pins))
    calls = calls_of([*card.commands, suite], change, pinned_text)
    tests = tests_in_reach(change, pins, calls.files)
    secrets = list(_secret_faults(change)) or list(_buried_secret_faults(change, history))
    files = count(len(change.paths), "changed file")
    return [
        checked(
            "pinned-tests", _pin_faults(card, change, pins), f"{count(len(pins), 'file')} byte-identical"
        ),
        checked(
            "harness",
            [*harness_faults(change, calls, pinned_text), *set_up_faults(change, card.setup or setup)],
            "nothing that decides how tests run was changed",
        ),
        checked("ownership", _ownership_faults(card, change), f"{files}, all owned"),
        checked("diff", diff_faults(change), "no conflict marker, outward link or stray output"),
        checked("secrets", secrets, f"none in {files}"),
        checked("gaming", _gaming_faults(card, change, tests, quote=not secrets), "no sign of it"),
    ]


def pinned_files(card: Card, change: CodeChange) -> list[str]:
    """To pin a link is to pin what it leads to."""
    export = change.before
    named = export.under([*card.pinned_tests, *map(file_of, card.named_tests)])
    return export.under([*named, *(export.links[path] for path in named if path in export.links)])


def _pin_faults(card: Card, change: CodeChange, pinned: Collection[str]) -> Iterator[Fault]:
    for path in card.pinned_tests:
        if not change.before.under([path]):
            yield Fault(f"{path} is not in the pinned commit, so nothing was pinned")
    for path in change.altered:
        if path in pinned:
            yield Fault(f"{path} was {change.verb(path)} after it was pinned")


def _ownership_faults(card: Card, change: CodeChange) -> Iterator[Fault]:
    for path in change.paths:
        if not owns(card.files_owned, path):
            yield Fault(f"{path} was {change.verb(path)}, and the card does not own it")


def _secret_faults(change: CodeChange) -> Iterator[Fault]:
    for path in change.paths:
        if change.verb(path) == "added":
            for secret in secrets_in("", path, [1]):
                yield Fault(f"the name of {path} holds {secret.kind}")
    for changed in change.texts:
        for secret in secrets_in(*changed):
            yield Fault(f"{changed.path}:{secret.line} holds {secret.kind}")


def _buried_secret_faults(change: CodeChange, history: Sequence[Addition]) -> Iterator[Fault]:
    for commit, path, lines in history:
        # What is still there has been scanned in its context.
        known = {*change.before.text(path).split("\n"), *change.after.text(path).split("\n")}
        gone = {number for number, line in enumerate(lines, 1) if line.removesuffix("\r") not in known}
        for secret in secrets_in(path, "\n".join(lines), gone):
            yield Fault(f"commit {commit} put {secret.kind} in {path}; it is still in the history")


def _gaming_faults(
    card: Card, change: CodeChange, tests: Mapping[str, str], *, quote: bool
) -> Iterator[Fault]:
    """One line of a secret may not look like one, so nothing is quoted from a change that holds any."""
    files = [*change.texts, *_code_behind_links(change)]
    texts = {changed.path: changed.text for changed in files}
    earlier = {path: change.before.text(path) for path in change.paths}
    for sign in signs_of_gaming(files, tests, card.words, earlier):
        line = shorten(printable(texts[sign.path].split("\n")[sign.line - 1]).strip(), 160)
        detail = f": {sign.message}\n    {line}" if quote else f" ({sign.kind})"
        yield Fault(f"{sign.path}:{sign.line}{detail}", "needs-review")


def _code_behind_links(change: CodeChange) -> Iterator[Changed]:
    """A link with the name of a source file makes code of whatever it leads to."""
    ends = {changed.path: changed for changed in change.texts}
    for link, end in change.after.links.items():
        if is_source(link) and end in ends and not is_source(end):
            yield ends[end]._replace(path=link)
