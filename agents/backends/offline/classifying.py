"""What kind of thing a statement is, judged by its shape and its heading."""

import re
from collections.abc import Sequence

from ....validators.schemas import Characteristic, Priority
from ....validators.words import ASKING_FOR, PRODUCTS
from ...contracts.common import Statement
from ...contracts.requirements import Category, NoteKind
from .headings import cells, part_of, topic


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


STORY = re.compile(
    r"\bAs (?P<who>(?:an?|the) .{1,120}?),? (?:I|we)(?: want| need| would like|['’]d like| should be able"
    r"|(?P<can> can)(?= ))(?P<to> to be able to\b| to\b)? ?(?P<what>.+?)"
    r"(?:(?:,? so that|, so| so(?= I | we )) (?P<why>.+?))?\.?$",
    re.IGNORECASE,
)
OBLIGATION = _words("shall|must|mustn['’]t")
RANK_COLUMN = _words("priority|moscow")
# "A board for our choir", but not "A member pays for a book".
PRODUCT_NAMED = re.compile(
    rf"(?i:{ASKING_FOR} )?[Aa]n? (?:[\w-]+ ){{0,4}}(?:{PRODUCTS})"
    r"(?:(?P<what_it_does> (?:that|to|where|which|with) )| for [^,;:]+$|\.?$)"
)
_SPELLED = "two|three|four|five|six|seven|eight|nine|ten|hundred"
_ONE = "(?:half )?an?|one"
_SHORT_TIME = rf"(?:\d[\d.]* ?|(?:{_ONE}|{_SPELLED}) )(?:ms|s|(?:milli)?seconds?)"
FIGURE = re.compile(
    rf"(?<![\w.-])(?:\d|(?:{_SPELLED}|(?:least|most|than) half)\b"
    rf"|(?:within|under|than) (?:{_ONE}) (?:second|minute|hour|day)\b)",
    re.IGNORECASE,
)
_BEHAVIOUR = _words(
    "should|can|cannot|system may|will|needs?|wants?|allows?|lets?|supports?"
    "|never|always|do not|has to|(?<!you )have to|^when|^if"
)
_LINK = re.compile(r"\[[^\]]*\]\(\S*\)(?: - .*)?|<?https?://\S+")
_METADATA = re.compile(r"\*\*[^*]{1,24}(?::\*\*|\*\*:) ?\S+(?: \S+){0,2}")
_COMMENTARY = re.compile(r"\W*(?:why\b[^:]*|rationale|note|independent test|input)\W*:", re.IGNORECASE)
_EXCLUSION = re.compile(
    r"^\W*(?:out.of.scope|non-goals?)\W*:|^(?:won['’]?t have|do not build)\b"
    r"|^nothing fancy\b|\b(?:do(?:es)?n['’]?t|do(?:es)? not) need\b|\b(?:is|are) out.of.scope",
    re.IGNORECASE,
)
# "No payments or accounts", but not "No member borrows maps".
NO_SUCH_THING = re.compile(
    r"No [\w-]+(?: [\w-]+)?(?: or [\w-]+(?: [\w-]+)?)*"
    r"(?: (?:is |are )?(?:needed|required))?"
    r"(?: (?:for now|yet|either|please|at all|at first|to (?:start|begin) with|(?:in|for) (?:v1|the first \w+)))?"
    r"(?:,|\.?$)"
)
_AS_THINGS_ARE = _words(
    r"right now|currently|at the moment|these days|(?:I|we|people) keep \w+ing|end up (?:with|\w+ing)|(?:tired|sick) of"
    r"|(?:is|are|it['’]s) an? (?:mess|pain|nightmare)"
    r"|^(?:I|we)(?: have| own| am| are| live| (?:run|manage|coach|teach) (?:an?|our|my)|['’](?:m|re|ve got))"
)
_ABOUT_THE_SUMMARY = _words("(?:is|are)(?: not|n['’]t) out.of.scope")
_COURTESY = re.compile(
    r"(?:from|to|cc|date|sent|subject): .*|(?:hi|hello|hey|dear|best|cheers|regards)\b(?:\W+\w+){0,3}\W*"
    r"|(?:thanks|thank you)\b(?:\W+\w+){0,6}\W*",
    re.IGNORECASE,
)
_NEGATED = _words("(?:shall|must) (?:not|never)")
_WANTED_AFTER_ALL = _words("(?:I|we|it) (?:do|does|still) (?:need|want)(?! to not)|^but it (?:must|should)")
_RANKS: dict[Priority, re.Pattern[str]] = {
    "wont": _words("won['’]?t"),
    "could": _words("could|low|bonus|optional|nice.to.have|stretch|P3"),
    "should": _words("should|medium|P2"),
}
_RANKING_HEADING = re.compile(
    r"bonus|optional|nice.to.have|stretch|(?:must|should|could|won['’]?t)[ -]have|\bP[23]\b", re.IGNORECASE
)
_PROHIBITION = _words("(?:do not|don't|must not|shall not|never) (?:alter|change|modify|touch|use|depend)")
_IMPOSED = _words(
    "written in|built (?:with|on|in)|implemented (?:in|with|using)|must (?:use|run on|implement)|comply with"
    "|^use only|^only use|compliant|licen[sc]ed|budget of|deadline"
)

_PREAMBLE = _words("introduction|overview|background|vision|why|motivation|about|summary|problem")
_QUALITIES: dict[tuple[Characteristic, str], re.Pattern[str]] = {
    ("Performance Efficiency", "Time Behaviour"): _words(
        rf"(?:within|under|in less than|in <) ?{_SHORT_TIME}"
        r"|takes? (?:less than|at most) \w+ seconds?"
        r"|(?:finish|complete|run)(?:e?s)? (?:in under|in less than|within) \w+ minutes?|latency|response time"
    ),
    ("Performance Efficiency", "Capacity"): _words(
        r"concurrent|throughput|per second|\d+\+ \w+|scal(?:e|able)"
    ),
    ("Reliability", "Availability"): _words("uptime|availability|downtime"),
    ("Security", "Confidentiality"): _words("encrypt(?:ed|ion)|secure(?:ly)?|confidential"),
    ("Interaction Capability", "Inclusivity"): _words("accessibility|wcag|screen readers?"),
}
_BARE_QUALITY = _words("be (?:fast|quick|responsive|reliable|robust|portable|easy to use|usable|intuitive)")
# Too loose to show that a statement is a quality, but enough to say which one.
_QUALITY_WORDS: dict[tuple[Characteristic, str], re.Pattern[str]] = {
    ("Performance Efficiency", "Time Behaviour"): _words(rf"(?:in|than|under|most) {_SHORT_TIME}"),
    ("Performance Efficiency", "Capacity"): _words(
        r"(?:handles?|holds?|up to) \d[\d,]*|\d[\d,]* \w+ (?:an?|per) (?:hour|day|week|month|season|year)"
    ),
    ("Security", "Confidentiality"): _words(
        r"encrypt(?:ed|ion)|secure(?:ly)?|confidential|priva(?:te|cy)|passwords?|secrets?|tokens?"
        r"|only .{1,60} (?:see|read|access)"
    ),
    ("Reliability", "Fault Tolerance"): _words("unreachable|is down|outages?|times? out"),
    ("Security", "Authenticity"): _words("log ?ins?|sign.?in|sso|authenticat(?:ed?|ion)"),
    ("Performance Efficiency", "Resource Utilization"): _words("performance|fast|quick(?:ly)?|memory|cpu"),
    ("Reliability", "Recoverability"): _words(
        "reliab(?:le|ly|ility)|recover|crash(?:es)?|backups?|los[et]|power (?:cut|fail(?:s|ure)|goes)"
    ),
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


def introduction(statements: Sequence[Statement]) -> set[str]:
    """The IDs of the opening sentences that ask for nothing: what is wrong today, and what kind of product it is."""
    leading: set[str] = set()
    for statement in statements[:3]:
        if statement.form != "prose":
            break
        if named := PRODUCT_NAMED.match(statement.text):
            return leading if named["what_it_does"] else leading | {statement.id}
        if not (is_stated_requirement(statement) or _BEHAVIOUR.search(statement.text)):
            leading.add(statement.id)
    return set()


def sort_statement(statement: Statement, *, structured: bool) -> Category | NoteKind:
    """In a `structured` brief the lists say what is wanted, and plain prose is mostly background."""
    text, part, is_stated = statement.text, part_of(statement), is_stated_requirement(statement)
    if statement.form == "code" or _LINK.fullmatch(text) or (not is_stated and _COURTESY.fullmatch(text)):
        return "unused"
    is_listed_out = part == "out_of_scope" and not (_NEGATED.search(text) or _WANTED_AFTER_ALL.search(text))
    says_so = _EXCLUSION.search(text) or (part is None and NO_SUCH_THING.match(text))
    if is_listed_out or (says_so and not is_stated):
        return "out_of_scope"
    if part == "question" or _ABOUT_THE_SUMMARY.search(text):
        return "background"
    if not is_stated:
        if part in ("assumption", "dependency") or (part == "unused" and not _BEHAVIOUR.search(text)):
            return part
        if part == "background" and not re.match("Needs|Wants", text):
            return part
        if statement.form == "prose" and not _asks_for_something(statement, structured):
            return "background"
    if part != "business_rule" and (_PROHIBITION.search(text) or _IMPOSED.search(text)):
        return "constraint"
    if part in ("business_rule", "constraint", "non_functional"):
        # Asked how they will know that it works, people with no figure in mind describe what it does.
        return "functional" if _is_sign_of_success(statement) and not FIGURE.search(text) else part
    is_quality = any(pattern.search(text) for pattern in (*_QUALITIES.values(), _BARE_QUALITY))
    is_feature_bullet = statement.form == "item" and "feature" in topic(statement.section).lower()
    is_feature = statement.form == "scenario" or STORY.search(text) or is_feature_bullet
    measured = FIGURE.search(text) or re.search(r"\b(?:shall|must|should) be\b", text, re.IGNORECASE)
    return "non_functional" if is_quality and measured and not is_feature else "functional"


def quality_of(text: str) -> tuple[Characteristic, str]:
    signs = (*_QUALITIES.items(), *_QUALITY_WORDS.items())
    matching = (quality for quality, pattern in signs if pattern.search(text))
    return next(matching, ("Functional Suitability", "Functional Appropriateness"))


def priority_of(statement: Statement) -> Priority:
    ranked = "".join(value for column, value in cells(statement).items() if RANK_COLUMN.search(column))
    # An answer's section is our question, which ranks nothing.
    headed = "" if statement.form == "answer" else " ".join(_RANKING_HEADING.findall(statement.section))
    if given := ranked or headed:
        ranks: list[Priority] = [rank for rank, pattern in _RANKS.items() if pattern.search(given)]
        return ranks[0] if ranks else "must"
    return priority_said(statement.text) or "must"


def priority_said(text: str) -> Priority | None:
    if OBLIGATION.search(text):
        return "must"
    if _words("system may|(?:it|system) could|(?:would|['’]d) be nice|nice.to.have|ideally").search(text):
        return "could"
    return "should" if _words("should").search(text) else None


def _is_sign_of_success(statement: Statement) -> bool:
    is_answer = statement.form == "answer" and statement.section.startswith("success_criteria › ")
    return is_answer and not _BARE_QUALITY.search(statement.text)


def _asks_for_something(statement: Statement, structured: bool) -> bool:
    text, heading = statement.text, statement.section.rpartition(" › ")[2]
    if _METADATA.fullmatch(text) or _COMMENTARY.match(text) or text.endswith((":", "?")):
        return False
    if not structured:
        return not _AS_THINGS_ARE.search(text) or bool(_BEHAVIOUR.search(text))
    if _PROHIBITION.search(text) or _IMPOSED.search(text):
        return True
    nearest = statement.model_copy(update={"section": heading})
    under_wanted = " › " in statement.section and part_of(nearest) not in (None, "unused")
    return bool(under_wanted or (not _PREAMBLE.search(heading) and _BEHAVIOUR.search(text)))
