"""The word lists behind the wording rules, and the EARS sentence patterns."""

import re

from .schemas import EarsPattern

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
EARS_OPENERS: dict[str, EarsPattern] = {
    "when": "event",
    "while": "state",
    "if": "unwanted",
    "where": "optional",
}


def first_word(sentence: str) -> str:
    match = re.search(r"\w+", sentence)
    return match[0].lower() if match else ""


def ears_pattern(sentence: str) -> EarsPattern:
    pattern = EARS_OPENERS.get(first_word(sentence), "ubiquitous")
    conditions = sentence.lower().partition(" shall ")[0]
    if pattern != "ubiquitous" and re.search(r", (?:when|while|if) ", conditions):
        return "complex"
    return pattern


ASKING_FOR = (
    "(?:(?:I|we)(?: want| need| would like|['’]d like)(?: to (?:build|make|write))?"
    "|(?:build|make|write)(?: me| us)?)"
)
PRODUCTS = (
    "API|app|application|board|bot|CLI|dashboard|extension|game|library|plugin|program|script|service|site|thing"
    "|tool|tracker|utility|web page|website"
)
