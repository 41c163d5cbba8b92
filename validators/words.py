"""The word lists behind the wording rules, and the EARS sentence patterns."""

import re

from .schemas import EarsPattern

_VAGUE = (
    "adequate|appropriate|approximately|easy|efficient|fast|flexible|intuitive|maximize|minimize|modern"
    "|optimize|performant|quick|rapid|reliable|robust|scalable|seamless|secure|state-of-the-art|sufficient"
    "|tbd|user-friendly"
)
VERBS = (
    "accept|alert|allow|archive|assign|authenticate|authorize|block|calculate|cancel|compute|create|decrypt"
    "|delete|dispatch|display|email|encrypt|enqueue|export|filter|flag|generate|import|list|log|mark|notify"
    "|persist|present|prevent|provide|publish|record|redirect|reject|remove|render|retry|return|save|send"
    "|set|show|sort|store|transition|update|validate|verify"
)
TECHNOLOGY = re.compile(
    r"\b(?:angular|button|checkbox|click|css|docker|dropdown|endpoint|graphql|html|javascript|kafka"
    r"|kubernetes|modal|mongodb|mysql|page|postgres|postgresql|react|redis|rest|screen|sql|tap|vue)\b",
    re.IGNORECASE,
)
VAGUE = re.compile(rf"\b(?:{_VAGUE})\b", re.IGNORECASE)
EARS_OPENERS: dict[str, EarsPattern] = {
    "when": "event",
    "while": "state",
    "if": "unwanted",
    "where": "optional",
}


def vague_words(text: str, separators: str = "[.;]") -> list[tuple[str, bool]]:
    """Each vague word, once per sentence, and whether that sentence has a figure to excuse it."""
    return [
        (word, any(character.isdigit() for character in sentence))
        for sentence in re.split(separators, text)
        for word in dict.fromkeys(found.lower() for found in VAGUE.findall(sentence))
    ]


def first_word(sentence: str) -> str:
    found = re.search(r"\w+", sentence)
    return found[0].lower() if found else ""


def ears_pattern(sentence: str) -> EarsPattern:
    pattern = EARS_OPENERS.get(first_word(sentence), "ubiquitous")
    conditions = sentence.lower().partition(" shall ")[0]
    if pattern != "ubiquitous" and re.search(r", (?:when|while|if) ", conditions):
        return "complex"
    return pattern
