"""What kind of thing a statement is, judged by its shape and its heading."""

import re
from typing import Literal

from ....validators.schemas import Characteristic, Priority
from ...contracts.common import Statement
from ...contracts.requirements import Category

NoteKind = Literal["assumption", "dependency", "out_of_scope", "background", "unused"]


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


STORY = re.compile(
    r"\bAs (?P<who>(?:an?|the) .{1,120}?),? (?:I|we)(?: want| need| would like|'d like| can| should be able)"
    r"(?P<to> to be able to\b| to\b)? ?(?P<what>.+?)(?:,? so(?: that)? (?P<why>.+?))?\.?$",
    re.IGNORECASE,
)
OBLIGATION = _words("shall|must")
FIGURE = re.compile(r"(?<![\w.-])\d")
_BEHAVIOUR = _words(
    "should|can|cannot|will|needs?|wants?|allows?|lets?|supports?|never|always|do not|has to|(?<!you )have to|^when|^if"
)
_LINK = re.compile(r"\[[^\]]*\]\(\S*\)(?: - .*)?|<?https?://\S+")
_METADATA = re.compile(r"\*\*[^*]{1,24}(?::\*\*|\*\*:) ?\S+(?: \S+){0,2}")
_COMMENTARY = re.compile(r"\W*(?:why\b[^:]*|rationale|note|independent test|input)\W*:", re.IGNORECASE)
_EXCLUSION = re.compile(r"\W*(?:out of scope|non-goals?)\W*:", re.IGNORECASE)
_PROHIBITION = _words("(?:do not|don't|must not|shall not|never) (?:alter|change|modify|touch|use|depend)")
_IMPOSED = _words(
    "written in|built (?:with|on|in)|implemented (?:in|with|using)|must (?:use|run on|implement)|comply with"
    "|compliant|licen[sc]ed|budget of|deadline"
)

_NOTE_HEADINGS: dict[NoteKind, re.Pattern[str]] = {
    "out_of_scope": _words(
        "non-?goals?|out of scope|out_of_scope|not in scope|exclusions?|won'?t (?:have|do)"
    ),
    "assumption": _words("assumptions?"),
    "dependency": _words("dependenc(?:y|ies)|prerequisites?"),
    "unused": _words("references|useful links|further reading|see also|table of contents|example projects"),
    "background": _words("personas?|audience|stakeholders?|stakeholders_and_users|problem_domain|glossary"),
}
_PREAMBLE = _words("introduction|overview|background|vision|why|motivation|about|summary|problem")
_WANTED = _words("requirements?|features?|stor(?:y|ies)|behaviou?rs?|rules?|scope|flows?|steps|functionality")
_CONSTRAINT_HEADING = _words("constraints?|design decisions?|conventions?|tech(?:nology)? stack|compliance")
_RULE_HEADING = _words("business rules?|polic(?:y|ies)")
_QUALITY_HEADING = _words(
    "non.?functional(?:_concerns)?|success(?: metrics|.criteria)|quality attributes?|nfrs?|measurable outcomes"
)
_QUALITIES: dict[tuple[Characteristic, str], re.Pattern[str]] = {
    ("Performance Efficiency", "Time Behaviour"): _words(
        r"(?:within|under|in less than|in <) ?\d[\d.]* ?(?:ms|milliseconds?|s|seconds?)|latency|response time"
    ),
    ("Performance Efficiency", "Capacity"): _words(
        r"concurrent|throughput|per second|\d+\+ \w+|scal(?:e|able)"
    ),
    ("Reliability", "Availability"): _words("uptime|availability|downtime"),
    ("Security", "Confidentiality"): _words("encrypt(?:ed|ion)|secure(?:ly)?|confidential"),
    ("Interaction Capability", "Inclusivity"): _words("accessibility|wcag|screen readers?"),
}
_BARE_QUALITY = _words("be (?:fast|quick|responsive|reliable|robust|portable|easy to use|usable|intuitive)")
_QUALITY_WORDS: dict[tuple[Characteristic, str], re.Pattern[str]] = {
    **_QUALITIES,
    ("Performance Efficiency", "Resource Utilization"): _words("performance|fast|quick(?:ly)?|memory|cpu"),
    ("Reliability", "Recoverability"): _words("reliab(?:le|ly|ility)|recover|crash(?:es)?|backups?"),
    ("Maintainability", "Testability"): _words("tests?|coverage|maintainable"),
    ("Flexibility", "Adaptability"): _words("portable|platforms?|macos|windows|linux"),
    ("Interaction Capability", "Operability"): _words("easy|usable|intuitive|clicks?"),
}


def is_stated_requirement(statement: Statement) -> bool:
    if statement.form == "code":
        return False
    return statement.form == "scenario" or bool(
        OBLIGATION.search(statement.text) or STORY.search(statement.text)
    )


def sort_statement(statement: Statement, *, structured: bool) -> Category | NoteKind:
    """In a `structured` brief the lists say what is wanted, and plain prose is mostly background."""
    text, section = statement.text, statement.section
    if statement.form == "code" or _LINK.fullmatch(text):
        return "unused"
    if not is_stated_requirement(statement) or "out_of_scope" in section:
        if _EXCLUSION.match(text):
            return "out_of_scope"
        for kind, heading in _NOTE_HEADINGS.items():
            if heading.search(section) and not (kind == "background" and re.match("Needs|Wants", text)):
                return kind
        if statement.form == "prose" and not _asks_for_something(statement, structured):
            return "background"
    if _RULE_HEADING.search(section):
        return "business_rule"
    if _CONSTRAINT_HEADING.search(section) or _PROHIBITION.search(text) or _IMPOSED.search(text):
        return "constraint"
    if _QUALITY_HEADING.search(section):
        return "non_functional"
    is_quality = any(pattern.search(text) for pattern in (*_QUALITIES.values(), _BARE_QUALITY))
    is_feature = statement.form == "scenario" or STORY.search(text) or "feature" in topic(section).lower()
    measured = FIGURE.search(text) or re.search(r"\b(?:shall|must|should) be\b", text, re.IGNORECASE)
    return "non_functional" if is_quality and measured and not is_feature else "functional"


def quality_of(text: str) -> tuple[Characteristic, str]:
    matching = (quality for quality, pattern in _QUALITY_WORDS.items() if pattern.search(text))
    return next(matching, ("Functional Suitability", "Functional Appropriateness"))


def priority_of(statement: Statement) -> Priority:
    if _words("bonus|optional|nice.to.have|could have|stretch|future|P3").search(statement.section):
        return "could"
    if _words("should have|P2").search(statement.section):
        return "should"
    return (
        "should"
        if _words("should").search(statement.text) and not OBLIGATION.search(statement.text)
        else "must"
    )


def topic(section: str) -> str:
    """The nearest heading that names a subject, without its numbering."""
    for heading in reversed(section.split(" › ")):
        heading = re.sub(
            r"^(?:requirement|user story|epic|feature)\s*\d*\s*[:.-]\s*|\s*\(.*\)$", "", heading, flags=re.I
        )
        if (
            heading
            and not re.match("acceptance|scenario|columns:", heading, re.IGNORECASE)
            and len(heading) <= 60
        ):
            return heading
    return ""


def _asks_for_something(statement: Statement, structured: bool) -> bool:
    text, heading = statement.text, statement.section.rpartition(" › ")[2]
    if _METADATA.fullmatch(text) or _COMMENTARY.match(text) or text.endswith((":", "?")):
        return False
    if not structured:
        return True
    if _PROHIBITION.search(text) or _IMPOSED.search(text):
        return True
    under_wanted = " › " in statement.section and _WANTED.search(heading)
    return bool(under_wanted or (not _PREAMBLE.search(heading) and _BEHAVIOUR.search(text)))
