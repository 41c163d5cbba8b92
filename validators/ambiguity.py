"""Words on whose meaning two readers can differ, in the classes of ISO 29148 and the INCOSE guide."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

_NUMBER = (
    r"(?:(?<![\w.-])\d[\d.,]*|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twenty|thirty|sixty)\b)"
)
_TIME = (
    rf"{_NUMBER}[\s-]*(?:\w+ )?(?:[mµn]?s|(?:milli|micro)?sec(?:ond)?s?|min(?:ute)?s?|h|h(?:ou)?rs?"
    r"|days?|weeks?|months?|years?|[kmg]?hz|fps)\b"
)
_SHARE = rf"{_NUMBER}\s*(?:%|percent)"
_SIZE = rf"{_NUMBER}[\s-]*(?:[kmgt]i?b|bytes?|bits?|[kmc]?m|k?g|px|pixels?|v|w|db|%)(?!\w)"
_TOLERANCE = r"±|\+/-|\btolerance of\b"
# How many characters on each side of a word are searched for its clause.
_CLAUSE_REACH = 200


class WordClass(NamedTuple):
    """A word ending in ~ is an adjective, and stands for its adverb and its degrees too; in +, a verb.

    `measure` is the kind of figure that settles such a word when they share a clause.
    """

    label: str
    advice: str
    words: str
    measure: str = ""


_DEGREE = WordClass(
    "compares with no measure",
    "give the figure to reach",
    "best better worse worst ideal~ superior utmost",
    f"{_TIME}|{_SHARE}|{_SIZE}",
)
_CLASSES = (
    WordClass(
        "is subjective",
        "say what a user can be seen to do, or name the standard",
        "easy~ simple~ intuitive~ friendly~ user-friendly convenient~ comfortable~ attractive~ appealing pleasant~"
        " pleasing nice~ elegant~ beautiful~ modern state-of-the-art cutting-edge professional-looking"
        " seamless~ smooth~"
        " graceful~ natural~ obvious~ straightforward self-explanatory understandable readable legible usable useful"
        " helpful meaningful~ informative effortless~ ergonomic aesthetic~ intelligent~ clear~ concise~"
        " prominent~ unobtrusive~ good poor~ bad~ excellent satisfactory~ cost-effective affordable inexpensive"
        " cheap~ ease simplicity sensible~ familiar powerful sophisticated polished unambiguous~",
    ),
    WordClass(
        "is a matter of opinion",
        "state the criterion that decides it",
        "appropriate~ inappropriate~ adequate~ inadequate~ sufficient~ insufficient~ suitable~ proper~ reasonable~"
        " unreasonable~ acceptable~ unacceptable~ relevant pertinent significant~ substantial~"
        " considerable~ important"
        " essential excessive~ undue unduly unnecessary~ negligible noticeable~ minor enough typical~ customary"
        " comprehensive~ thorough~ extensive~ careful~ similar~ comparable sensibly",
    ),
    WordClass(
        "names a quality with no measure",
        "say what is measured, and the limit",
        "efficient~ effective~ flexible~ robust~ reliable~ scalable secure~ safe~ stable performant maintainable"
        " extensible adaptable resilient accurate~ precise~ optimal~ optimum lightweight versatile expandable"
        " high-quality high-performance strong~",
        _SHARE + "|" + _TOLERANCE,
    ),
    WordClass(
        "says when or how fast with no measure",
        "give a time limit",
        "fast~ quick~ rapid~ slow~ swift~ speedy~ promptly asap timely instantly instantaneous~ immediately soon"
        " shortly briefly momentarily responsive real-time realtime eventually frequent~ infrequent~"
        " regularly periodically"
        " occasional~ often rarely seldom sometimes routinely high-speed",
        _TIME + r"|\b(?:daily|hourly|weekly|monthly|nightly)\b",
    ),
    WordClass(
        "says how much with no measure",
        "give the quantity or the range",
        "several many few numerous various some large~ small~ huge tiny minimal~ slight~ moderate~ massive~ vast~"
        " plenty highly greatly extremely very mostly largely mainly usually generally normally commonly fairly"
        " relatively somewhat",
        _SIZE + "|" + _SHARE,
    ),
    WordClass(
        "leaves the tolerance open",
        "give a range",
        "approximate~ roughly almost nearly virtually circa",
        _TOLERANCE,
    ),
    WordClass(
        "sets no point at which it is met",
        "give the figure to reach",
        "minimize+ maximize+ optimize+ improve+ enhance+ facilitate+ streamline+ simplify+",
        f"{_TIME}|{_SHARE}|{_SIZE}",
    ),
    _DEGREE,
    WordClass("is a placeholder", "settle it, or make it an open question", "tbd tbc tbs tbr tba"),
)
_OPEN_LIST = WordClass(
    "leaves a list open",
    "list every case",
    r"(?<!/)etc|et cetera|and so (?:on|forth)|(?:but )?not (?:be )?limited to|and the like"
    r"|among(?:st)? others?(?: things)?|such as|and (?:more|others)(?=\s*[.,;)]|$)"
    r"|(?:and|or) (?:any |all )?other|as a minimum|and/or",
)
# Here `words` is a regular expression, with no group of its own.
_PHRASES = (
    WordClass("leaves the tolerance open", "give a range", r"(?:about|around)(?= \d)", _TOLERANCE),
    WordClass(
        "is a loophole",
        "state the condition, or remove the phrase",
        r"(?:if|where|wherever|when|whenever|as|unless) (?:\w+ly |at all )?"
        r"(?:possible|practic(?:al|able)|feasible|necessary|needed|required|appropriate|applicable"
        r"|desired|relevant)(?! (?:by|in|to)\b)"
        r"|as (?:\w+ ){1,2}as (?:is )?(?:\w+ly )?(?:possible|practic(?:al|able)|feasible)"
        r"|to the extent \w+|best.effort"
        r"|(?:try|attempt|strive|aim|endeavou?r)s? to|preferably|ideally|possibly|probably|perhaps|in principle"
        r"|to be (?:determined|defined|decided)",
    ),
    _OPEN_LIST,
    WordClass(
        "says how much with no measure",
        "give the quantity or the range",
        r"a (?:lot|variety|wide range|number) of|lots of|(?:high|low|short|long|heavy)[ -]"
        r"(?:availab\w+|latency|quality|performance|volumes?|loads?|speed|time|periods?|level of|degree of)"
        r"|minimum (?:of )?(?:effort|delay|training|disruption|impact)|without delay"
        r"|most of the time|in real time|(?:all )?major (?:browsers|platforms|vendors)",
        _NUMBER,
    ),
    WordClass(
        _DEGREE.label,
        _DEGREE.advice,
        r"(?:highest|lowest|greatest|maximum|minimum|shortest|widest) (?:possible|quality|performance|level|degree)"
        r"|(?:higher|lower|greater|more|less) (?:quality|performance|flexibility|efficiency|accuracy|speed)",
        _NUMBER,
    ),
)
_TRAILING_OFF = re.compile(r", ?(\.\.\.|…)")
# These can name a sort order.
_EXTREME = "(?:small|larg|fast|slow|quick|cheap)est"
# The same spelling, with an exact sense.
_EXACT = re.compile(
    r"\b(?:how (?:many|often|fast|large)|as (?:soon|many) as|too many|secure (?:sockets?|shell|hash"
    r"|copy)|(?:fail.)?safe"
    r" (?:mode|state)|fail.safe|natural (?:language|number|key)s?|(?:human|machine).readable|readable by"
    r"|minor (?:version|release|frame)s?|effective (?:date|from|on)|real.time (?:clock|operating)"
    r"|simple (?:mail|network)"
    r"|(?:shall|must|to|will|should|can|and|or) (?:clear|secure|slow|approximate)|clear (?:all|text|the)"
    r"|immediately (?:after|before|following|preceding|above|below)|(?:small|larg)er than (?:the|its|that|a)"
    r"|the (?:small|larg)est|stable (?:release|version)s?|most significant|least significant|many.to.\w+"
    r"|\w+.to.many"
    r"|(?:bad|good)s? (?:request|gateway)|some other|m(?:in|ax)imi[sz]\w+ (?:the |a )?window"
    r"|secure (?:flag|boot|cookie)|fast fourier"
    rf"|{_EXTREME}(?= (?:(?!and |or |the )\w+ ){{0,2}}(?:first|last)\b)|{_EXTREME} to (?:the )?\w+est)\b"
)
_QUOTED = re.compile(r"`[^`]*`|\"[^\"]*\"|“[^”]*”|https?://\S+")
_CLAUSE_END = re.compile(
    r"[.;!?](?:\s|$)|\b(?:and|but|while|whereas)\b(?! (?:so|the like|more|others?|any other|not limited)\b|/)"
)
_GLOSSED = re.compile(rf"(?: \w+){{0,2}},? ?(?:\(|: |i\.e\b|that is\b|meaning\b)[^()]{{0,40}}?{_NUMBER}")
_WORD = re.compile(r"[a-z]+(?:-[a-z]+)*")


class Vagueness(NamedTuple):
    words: str
    problem: str
    advice: str


def vague_words(text: str) -> list[Vagueness]:
    """Each vague word or phrase, once. A figure excuses only a word that it measures."""
    text = _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), " ".join(text.lower().split()))
    kinds = {
        text[start:end]: kind
        for start, end, kind in _candidates(text)
        if not _is_measured(text, start, end, kind)
    }
    return [Vagueness(words, f"'{words}' {kind.label}", kind.advice) for words, kind in kinds.items()]


def _candidates(text: str) -> Iterator[tuple[int, int, WordClass]]:
    taken = set[int]()
    for phrase in _phrases().finditer(text):
        taken.update(range(*phrase.span()))
        yield *phrase.span(), _PHRASES[(phrase.lastindex or 1) - 1]
    if trailing := _TRAILING_OFF.search(text):
        yield *trailing.span(1), _OPEN_LIST
    lexicon = _lexicon()
    if words := [word for word in _WORD.finditer(text) if word[0] in lexicon]:
        for exact in _EXACT.finditer(text):
            taken.update(range(*exact.span()))
        yield from ((*word.span(), lexicon[word[0]]) for word in words if word.start() not in taken)


def _is_measured(text: str, start: int, end: int, kind: WordClass) -> bool:
    if _GLOSSED.match(text, end):
        return True
    before, after = text[max(start - _CLAUSE_REACH, 0) : start], text[end : end + _CLAUSE_REACH]
    clause = _CLAUSE_END.split(before)[-1] + text[start:end] + _CLAUSE_END.split(after)[0]
    return bool(kind.measure and re.search(kind.measure, clause))


@cache
def _phrases() -> re.Pattern[str]:
    return re.compile(r"\b(?:" + "|".join(f"({kind.words})" for kind in _PHRASES) + r")\b")


@cache
def _lexicon() -> dict[str, WordClass]:
    lexicon: dict[str, WordClass] = {}
    for kind in _CLASSES:
        for entry in kind.words.split():
            word = entry.rstrip("~+")
            if entry.endswith("~"):
                stem = word[:-1] + "i" if word.endswith("y") else word.removesuffix("e")
                degree = _DEGREE._replace(measure=f"{_SHARE}|{kind.measure or _TIME}")
                lexicon[f"{stem}er"] = lexicon[f"{stem}est"] = degree
                lexicon[_adverb(word)] = kind
            elif entry.endswith("+"):
                lexicon |= dict.fromkeys(_conjugated(word), kind)
            lexicon[word] = kind
    return lexicon


def _adverb(adjective: str) -> str:
    endings = (("y", "ily"), ("le", "ly"), ("ic", "ically"), ("", "ly"))
    return next(adjective.removesuffix(old) + new for old, new in endings if adjective.endswith(old))


def _conjugated(verb: str) -> list[str]:
    endings = ("y", "ies", "ied", "ying") if verb.endswith("y") else ("e", "es", "ed", "ing")
    return [stem + ending for stem in {verb[:-1], verb[:-1].replace("iz", "is")} for ending in endings]
