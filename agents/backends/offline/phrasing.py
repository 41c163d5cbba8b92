"""Puts the user's own words into the shape of a requirement, adding as few as it can."""

import re
from collections.abc import Iterator, Sequence

from ....validators.ambiguity import vague_words
from ....validators.sentences import sentences_of
from ....validators.text import shorten
from ....validators.words import ASKING_FOR, VERBS
from ...contracts.common import CORRECTION, Doubts, Revision, Statement
from ...contracts.requirements import Criterion
from .classifying import NO_SUCH_THING, OBLIGATION, PRODUCT_NAMED, RANK_COLUMN, STORY
from .headings import cells

NO_REASON = "The owner asked for it and gave no reason."
_EMPHASIS = re.compile(r"(`[^`]*`)|\*\*(?=\S)(.+?)\*\*|(?<!\w)__(?=\W)(.+?)__(?!\w)")
# S3, A4 and ISO-27001 are not labels, so one without a colon must have a usual prefix.
_LABEL = re.compile(
    r"^(?:[A-Z]{1,5}-?\d+(?:\.\d+)*:|(?:N?FR|REQ|US|SC|AC|BR|UC|R)-?\d+[.)]?|\d+(?:\.\d+)+(?= The)"
    r"|(?i:Objective|Core functionality|Success criteria|Non-functional concerns|Constraints|Out of scope):)\s+"
)
_AFTERTHOUGHT = re.compile(
    r"^(?:oh,? (?:and |but )?|(?:I )?forgot(?: one| to (?:say|mention))?[:,] |also,? "
    r"|(?:like|as) I said,? |one more thing[:,] "
    r"|(?:(?:I|you) (?:forgot|missed|left out)(?: to (?:say|mention))?|don['’]?t forget|note) that |missing: )+(\w)",
    re.I,
)
_STEP = re.compile(r"(?:^|(?<=[,;.] )|(?<= )(?=[A-Z]))(given|when|then|and|but)\b:? ", re.IGNORECASE)
_CONDITION = re.compile(r"(when|while|if|where) (.+?),? (?:then (.+)|((?-i:THE) .+))", re.IGNORECASE)
_OCCASION = re.compile(
    r"(?:When|Whenever|If|While|After|Before|Once|Every time|Each time) "
    r"(?:[^,]+(?=, (?!but |and |so ))"
    r"|[^,]+?(?= (?:I|we|it|they|the \w+) (?:gets?|is|will|should|must|shall|can|log|add)\b))",
    re.IGNORECASE,
)
_IT_MUST = "it (?:has to|must|should|needs to) "
_THEN_A_WISH = re.compile(rf", (?:and|but) (?={_IT_MUST})")
# "Files get cut off, so it should skip them", unless the first half asks for something too.
_REASON_FIRST = re.compile(
    r"(?P<why>(?:(?!\b(?:must|shall|should|can|want|need|ha(?:s|ve) to)s?\b)[^,])+), "
    rf"so (?P<wish>{_IT_MUST}.+)"
)
_UNPHRASED = "support this: "
_ORDINARY_OPENING = re.compile(r"^(?:It|The|An?|Each|Every|There|We|You|No|Only|After|Before)(?= )")
_WITHOUT_THEN = re.compile(
    r"^(If (?!.*\bthen\b).+?)(?:,| (?=it |the system )) ?(?=(?:[\w'’-]+ ){1,4}(?:shall|must)\b)"
)
_DOER = re.compile(
    r"(?:^|, |\bthen )(?:it|system|the(?: [\w-]+){1,2}) (?:shall|must) (?!not\b|be\b|never\b)(.{12,})", re.I
)
_CAN = re.compile(
    r"(?!nobody|no |none)((?:an? |the )?\w+) (?:can|(?:should|will) be able to) "
    r"(?!not|never|only|.* but (?:should|must|can))(.+)",
    re.IGNORECASE,
)
_ACTION = re.compile(rf"(?:{VERBS})\b")
_DEEDS = f"{VERBS}|add|edit|keep|let|log|enter|print|scan|see|track|warn"
_IMPERATIVE = re.compile(
    rf"(?:{_DEEDS}|show) (?:the|an?|each|every|all|me|us|\w+s (?:after|before|every|when)) ", re.I
)
_SOFT_OBLIGATION = re.compile(
    r"(it|there|(?:the|an?|each|every)(?: [\w-]+){1,2}|\w+s) (?:should|could|will|ha(?:s|ve) to|needs? to) (.+)",
    re.I,
)
_NO_SUBJECT = re.compile(r"(?:must|shall|should|needs to|has to) (?!have\W)(\w.+)", re.IGNORECASE)
_PERSON = re.compile(r"^\w+ (?:I|we|you)\b", re.IGNORECASE)
_CONTRACTED = re.compile(r"\b(should|must)n['’]t\b", re.IGNORECASE)
_CLAUSE = re.compile(
    r"(?:nobody|no|only|each|every|an?|the)(?: [\w-]+){0,3} (?:is|are|can|cannot|has|have) |(?:it|`[^`]+`) \w+s "
    r"|(?:[\w-]+ ){1,3}(?:can(?:not|['’]t)?|is|are) |(?:at|on|in) (?:[\w-]+,? ){1,6}it \w+s "
    r"|(?:an?|the|each|every|after|before|once|when|if|there|I|we)(?: \S+){3,}\.$",
    re.IGNORECASE,
)
# What the system shall do, for each way of opening a wish.
_WISHES = {
    re.compile(rf"(?i:{ASKING_FOR}) (?=an? )"): "provide ",
    re.compile(r"(?:I|We) (?:don['’]?t|do not) want it to "): "not ",
    re.compile(r"(?:I|We)(?: want| need|['’]d like| would like) it to "): "",
    re.compile(
        r"(?:I|We)(?: do| also)?(?: want| need|['’]d like| would like) to (?:be able to )?"
    ): "let the user ",
    re.compile(r"Let (?:me|us) "): "let the user ",
    re.compile(rf"(?:I|We) (?:can (?!not|never|only)|(?=(?:{_DEEDS}) ))"): "let the user ",
    re.compile(r"You can "): "let the user ",
    re.compile(r"You can(?:not|['’]t) "): "not let the user ",
    re.compile(r"(?:I|We) (?:don['’]?t|do not) need (?!to )"): "do without ",
    re.compile(r"(?:The u|U)sers? can expect that "): "ensure that ",
    re.compile(r"(?:The u|U)sers? can expect (?=the [\w -]{1,40} to )"): "cause ",
}


def plain(text: str) -> str:
    """Without emphasis marks, a leading number such as FR-003, or a lead-in such as “Oh, and”."""
    text = _EMPHASIS.sub(lambda found: found[1] or found[2] or found[3], text)
    text = _AFTERTHOUGHT.sub(lambda found: found[1].upper(), text)
    return re.sub(r"^it(?= )", "It", _LABEL.sub("", text) or text)


def words_of(statement: Statement) -> str:
    """A statement's plain words. A table row reads as its main cell, with the others named after it."""
    row = {
        column: plain(value)
        for column, value in cells(statement).items()
        if value and not RANK_COLUMN.search(column) and column.lower() not in ("id", "#", "no", "no.", "ref")
    }
    if not row:
        text = plain(statement.text)
        return plain(reasoned["wish"]) if (reasoned := _REASON_FIRST.fullmatch(text)) else text
    asking = (column for column, value in row.items() if OBLIGATION.search(value) or STORY.search(value))
    main = row.pop(next(asking, next(iter(row))))
    others = "; ".join(f"{column}: {value}" for column, value in row.items())
    return f"{main.rstrip('.')} ({others})" if others else main


def parts_of(statement: Statement) -> list[Statement]:
    """A brief arrives in sentences, but an answer arrives whole. An exclusion may end in a wish."""
    text = statement.text
    if statement.form not in ("answer", "prose") or scenario_of(text):
        return [statement]
    parts: list[str] = []
    for words in sentences_of(text) if statement.form == "answer" else [text.strip()]:
        parts += _THEN_A_WISH.split(words, maxsplit=1) if NO_SUCH_THING.match(words) else [words]
    return [statement.model_copy(update={"text": words}) for words in parts]


def sentence(text: str) -> str:
    text = text.rstrip(" ,;:") or text
    return text if text.endswith((".", "!", "?", "。")) else f"{text}."


def title_of(text: str) -> str:
    text = plain(text)
    if story := STORY.search(text):
        text = story["what"]
    elif found := _DOER.search(text):
        text = found[1]
    else:
        text = next((step for keyword, step in _steps(text) if keyword == "then"), text)
    text = shorten(text.rstrip(" .。") or text, 70)
    return text[0].upper() + text[1:]


def shall_sentence(text: str) -> str:
    text = _CONTRACTED.sub(r"\1 not", plain(text))
    if story := STORY.search(text):
        if story["to"] or story["can"]:
            return sentence(f"The system shall enable {story['who']} to {story['what']}")
        return sentence(f"The system shall give {story['who']} what they ask for: {story['what']}")
    if bare := _NO_SUBJECT.fullmatch(text):
        return sentence(f"The system shall {bare[1]}")
    if OBLIGATION.search(text):
        return sentence(_in_ears_form(text))
    if criterion := scenario_of(text):
        return sentence(_as_one_sentence(criterion))
    if wish := _as_wish(text):
        return sentence(f"The system shall {wish}")
    occasion, outcome = condition_of(text), _after_the_condition(text)
    if occasion and (wish := _as_wish(outcome)):
        return sentence(_in_ears_form(f"{occasion}, the system shall {wish}"))
    if can := _CAN.fullmatch(text):
        return sentence(f"The system shall let {_with_article(can[1])} {can[2]}")
    if soft := _SOFT_OBLIGATION.fullmatch(outcome):
        if not occasion:
            return sentence(f"{'The system' if soft[1].lower() == 'it' else soft[1]} shall {soft[2]}")
        # After "If a loan is late", "it" may well be the loan.
        doer = "the system" if soft[1] == "it" and _PERSON.search(occasion) else soft[1]
        return sentence(_in_ears_form(f"{occasion}, {doer} shall {soft[2]}"))
    return sentence(f"The system shall {_as_predicate(text)}")


def scenario_of(text: str) -> Criterion | None:
    """The statement's own Given, When and Then, if it has them."""
    steps: dict[str, list[str]] = {"given": [], "when": [], "then": []}
    for keyword, step in _steps(plain(text)):
        steps[keyword].append(step)
    return Criterion(name="As stated", **steps) if steps["when"] and steps["then"] else None


def criterion_of(outcome: str) -> Criterion:
    """For words that are no scenario. An opening condition is its When."""
    condition = condition_of(outcome)
    if event := re.fullmatch(r"(?:when|whenever|if) (.+)", condition, re.IGNORECASE):
        return Criterion(name="As stated", given=[], when=[event[1]], then=[_after_the_condition(outcome)])
    return Criterion(
        name="As stated", given=[], when=[], then=[_ORDINARY_OPENING.sub(_in_lower_case, outcome)]
    )


def condition_of(text: str) -> str:
    """The condition with which the words open, if they do."""
    opening = _OCCASION.match(text)
    return opening[0] if opening else ""


def reason_of(text: str) -> str:
    text = plain(text)
    story = STORY.search(text)
    if story and story["why"]:
        return sentence(f"So that {story['why']}")
    if because := re.search(r"(?:\bbecause|, since) (.+)", text):
        return sentence(f"Because {because[1]}")
    if reasoned := _REASON_FIRST.fullmatch(text):
        return sentence(reasoned["why"])
    if purpose := re.search(r"\bso (?:that )?((?:I|we|you|he|she|they|nobody|people) .+)", text):
        return sentence(f"So that {purpose[1]}")
    return NO_REASON


def doubts(text: str, gap: str = "") -> Doubts:
    vague = vague_words(text)
    gap = f"{vague[0].problem}." if vague else gap
    return Doubts(confidence="low" if gap else "high", doubt=gap, question="", assumptions=[])


def corrections(revise: Sequence[Revision]) -> Iterator[tuple[Revision, str]]:
    """With no model to interpret a correction, its words replace the item's own."""
    for revision in revise:
        if words := [problem for problem in revision.problems if problem.startswith(CORRECTION)]:
            yield revision, words[-1].removeprefix(CORRECTION)


def _after_the_condition(text: str) -> str:
    return text.removeprefix(condition_of(text)).lstrip(", ").removeprefix("then ")


def _as_wish(text: str) -> str:
    openings = ((opening.match(text), verb) for opening, verb in _WISHES.items())
    return next((verb + text[wish.end() :] for wish, verb in openings if wish), "")


def _in_lower_case(found: re.Match[str]) -> str:
    return found[0].lower()


def is_unphrased(description: str) -> bool:
    return description.startswith(f"The system shall {_UNPHRASED}")


def _as_predicate(text: str) -> str:
    going_on = text if re.match(r"I\b|[A-Z]{2}", text) else text[0].lower() + text[1:]
    if _IMPERATIVE.match(text):
        return going_on
    if NO_SUCH_THING.match(text):
        return f"have {going_on}"
    if PRODUCT_NAMED.match(text):
        return f"be {going_on}"
    return f"ensure that {going_on}" if _CLAUSE.match(text) else _UNPHRASED + text


def _in_ears_form(text: str) -> str:
    if condition := _CONDITION.fullmatch(text):
        keyword, response = condition[1].capitalize(), re.sub("^THE ", "the ", condition[3] or condition[4])
        then = "then " if keyword == "If" else ""
        text = f"{keyword} {condition[2]}, {then}{response}"
    text = _WITHOUT_THEN.sub(r"\1, then ", text)
    return re.sub(
        r"\b(?:SHALL|MUST|must)\b( NOT\b)?", lambda match: "shall not" if match[1] else "shall", text
    )


def _as_one_sentence(criterion: Criterion) -> str:
    opening = f"While {' and '.join(criterion.given)}, when" if criterion.given else "When"
    outcome = "; ".join(criterion.then)
    response = outcome if _ACTION.match(outcome) else f"give this outcome: {outcome}"
    return f"{opening} {' and '.join(criterion.when)}, the system shall {response}"


def _with_article(who: str) -> str:
    needs_none = " " in who or who.endswith(("s", "one", "body", "eople", "taff"))
    return who.lower() if needs_none else f"the {who.lower()}"


def _steps(text: str) -> Iterator[tuple[str, str]]:
    parts = _STEP.split(text)
    if parts[0].strip():
        return
    keyword = ""
    for word, step in zip(parts[1::2], parts[2::2], strict=True):
        keyword = keyword if word.lower() in ("and", "but") else word.lower()
        if keyword and (step := step.strip(" ,;")):
            yield keyword, step
