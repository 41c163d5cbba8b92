"""The part of a makefile that some commands can reach. The rest is free to change."""

import re
from collections.abc import Collection

NAMES = ("GNUmakefile", "makefile", "Makefile")

# Only a rule with nothing for make to expand in its head can be known to do nothing unless it is asked for.
_PLAIN_RULE = re.compile(r"^([A-Za-z][\w-]*):[ \w-]*(?:#.*(?<!\\))?\n(?:\t(?:.*\\\n)*+.*\n)*", re.MULTILINE)
_PHONY = re.compile(r"^\.PHONY:([ \w-]*)\n", re.MULTILINE)
_IDLE = re.compile(r"^(?:#.*(?<!\\)|[ \t]*)\n", re.MULTILINE)
_CAN_REACH_ANY = re.compile(r"^[ \t]*(?:[-s]?include|define)\b|^[^\t\n=]*:[^=\n]*[$%]", re.MULTILINE)


def reachable(makefile: str, words: Collection[str]) -> str:
    """The makefile without the plain rules that neither `words` nor the rest of it names."""
    if not makefile or _CAN_REACH_ANY.search(makefile):
        return makefile
    phony = set(" ".join(_PHONY.findall(makefile)).split())
    whole = _IDLE.sub("", _PHONY.sub("", f"{makefile}\n"))
    # The first rule is the default, and make always tries to remake the makefile.
    named = {*words, *NAMES, *_PLAIN_RULE.findall(whole)[:1]}
    while True:
        kept = _PLAIN_RULE.sub(lambda rule: rule[0] if rule[1] in named else "", whole)
        if named.issuperset(mentioned := re.findall(r"[\w-]+", kept)):
            live = phony.intersection(_PLAIN_RULE.findall(kept)) | (phony - set(_PLAIN_RULE.findall(whole)))
            return f"# Phony: {' '.join(sorted(live))}\n{kept}"
        named.update(mentioned)


def has_several_rules(text: str) -> bool:
    return len(re.findall(r"^[^\s#=][^=\n]*:(?!=)", text, re.MULTILINE)) > 1
