"""Asks about each area on which the brief is silent, and never recommends an answer of its own."""

import re
from itertools import islice
from typing import NamedTuple

from ....validators.kinds import ANY_ID
from ....validators.text import comparable, shorten
from ...contracts.common import Area, Context, Statement, Summary
from ...contracts.interview import MOST_NEW_QUESTIONS, Gap, InterviewPlan, InterviewTask, Option
from .classifying import FIGURE, STORY, introduction, sort_statement
from .headings import part_of
from .phrasing import parts_of, plain, title_of
from .sorting import LONGEST_SUMMARY, SORTED_AREAS, is_nothing, is_structured, listed_under

NOTHING = "None"
UNCHECKED_DRIVERS = "Does the design meet the qualities and constraints"
_NAME_OF_A_LINE = re.compile(r"^[\w ]{1,24}: ")
_CHANGE_OF_MIND = re.compile(
    r"\b(?:actually|after all|instead|rather|wrong|not|changed?|use|make it)\b", re.I
)


class Probe(NamedTuple):
    """What shows that an area is covered, and what to ask when it is not."""

    signs: str
    question: str = ""
    why: str = ""
    options: tuple[str, ...] = ()


_PROBES = {
    "problem_domain": Probe(""),
    "stakeholders_and_users": Probe(
        r"\bas an? |\b(?:user|persona|audience|customer|member|developer)s?\b",
        "Who will use it?",
        "The users become the actors in the design.",
        ("Only me", "My team", "The public"),
    ),
    "core_functionality": Probe(
        "", "What must it do? Give one sentence for each thing.", "Each sentence becomes a requirement."
    ),
    "success_criteria": Probe(
        r"success|acceptance|metric|\bgoals?\b",
        "How will you know that it works?",
        "A result that can be observed becomes a requirement that can be tested.",
        (NOTHING + " beyond the features",),
    ),
    "non_functional_concerns": Probe(
        "",
        "How fast, large, safe or available must it be? Give figures if you have them.",
        "Qualities shape a design more than features do.",
        (NOTHING + " of these matters yet",),
    ),
    "constraints": Probe(
        "",
        "Is anything already fixed, such as a language, platform, law or deadline?",
        "A constraint found late undoes design work.",
        (NOTHING,),
    ),
    "out_of_scope": Probe(
        "",
        "What will it not do?",
        "Written exclusions stop agents from adding features.",
        (NOTHING + " yet",),
    ),
    "runtime_and_stack": Probe(
        r"\b(?:python|typescript|javascript|node\.js|rust|golang|java|kotlin|swift|ruby|php)\b|\bc(?:#|\+\+)"
        r"|(?-i:\b(?:in Go\b|Go(?=[,.]| and | \d)))",
        "Which language will it be written in?",
        "It is the technology of the container in the C4 views.",
        ("Python", "TypeScript", "Go"),
    ),
    "persistence": Probe(
        r"\b(?:sqlite|postgres(?:ql)?|mysql|database|in-memory|local storage)\b",
        "Where does the data live?",
        "Storage is the hardest choice to reverse.",
        ("In local files", "In SQLite", "In a database server", "In memory only"),
    ),
    "deployment_target": Probe(
        r"\b(?:cli|command.line|terminal|browser|desktop|docker|kubernetes|ios|android|serverless)\b"
        r"|\b(?:runs?|hosted|deployed) (?:on|in) (?:an?|one|the|our|my|macos|linux|windows)\b"
        r"(?:(?:,|,? and|,? or) (?:macos|linux|windows)| (?!(?:and|but|so|with|in|on|at|for|that)\b)[\w-]+){0,3}"
        r"|\bon my phone\b|\bon (?:an?|the|our|my) (?:\w+ ){0,2}(?:laptop|computer|pc|server|vps|raspberry pi)\b",
        "Where does it run?",
        "It decides what is deployed, and what can be tested end to end.",
        ("On the user's computer", "In a browser", "On a server"),
    ),
    "integration_points": Probe(
        "",
        "Which outside systems does it call? Separate their names with commas.",
        "Each becomes an external component with an interface.",
        (NOTHING,),
    ),
    "operational_constraints": Probe(r"\b(?:offline|backups?|monitoring|uptime)\b"),
    "team_constraints": Probe(r"\b(?:team of|deadline)\b"),
    "test_tooling": Probe(
        r"\b(?:pytest|unittest|jest|vitest|junit(?! xml| reports?)|playwright|rspec|go test|cargo test)\b",
        "Which test runner will you use?",
        "It is recorded in the QA strategy.",
        ("pytest", "node --test", "go test"),
    ),
    "ci_enforcement": Probe(
        "",
        "What can CI enforce?",
        "A strategy is marked as enforced by CI only if CI can run it.",
        ("CI runs every automated test", NOTHING + ": there is no CI"),
    ),
    "coverage_targets": Probe(
        r"\btest coverage\b|\bcoverage (?:of|target)",
        "What must the tests cover before a release?",
        "It is recorded in the QA strategy.",
        ("Every must requirement", "Every requirement"),
    ),
    "declined_coverage": Probe(r"\b(?:not be tested|untested)\b"),
}
# A language, a store or a runner is named in code only if it is used. "Terminal" or "offline" may be there by chance.
_SHOWN_BY_CODE = ("runtime_and_stack", "persistence", "test_tooling")


def plan(task: InterviewTask) -> InterviewPlan:
    evidence = {area: _evidence(area, task) for area in task.areas}
    inherited = [_inherited(question, task) for question in task.inherited_questions]
    still_open = {comparable(question.text) for question in (*task.inherited_questions, *task.signed)}
    silent = {area: _PROBES[area] for area in task.areas if not evidence[area]}
    gaps = [
        _gap(area, probe.question, probe.why, probe.options)
        for area, probe in silent.items()
        if probe.question and comparable(probe.question) not in still_open
    ]
    return InterviewPlan(
        product=shorten(task.title, 80),
        areas=[Area(area=area, known=_summary(area, texts)) for area, texts in evidence.items()],
        questions=inherited + (_own_questions(task) + gaps + _missing_figures(task))[:MOST_NEW_QUESTIONS],
    )


def said_on(area: str, context: Context) -> str:
    """The user's last word on an area, or else what was found in the brief."""
    found = [one.known for one in context.areas if one.area == area]
    return answer_on(area, context) or shorten("".join(found[-1:]), 80)


def answer_on(area: str, context: Context) -> str:
    """The last answer to this area's own question, unless a correction has taken it back."""
    signs, last = _PROBES[area].signs, ""
    for answer in context.answers:
        if answer.section.startswith(f"{area} › ") and "Q-" not in answer.section:
            last = "" if is_nothing(answer.text) else answer.text
        elif signs and answer.is_correction and (not last or _CHANGE_OF_MIND.search(answer.text)):
            about_it = (part.text for part in parts_of(answer) if re.search(signs, part.text, re.IGNORECASE))
            last = _NAME_OF_A_LINE.sub("", next(about_it, last))
    return last


def area_of(question: str) -> str | None:
    return next((area for area, probe in _PROBES.items() if probe.question == question), None)


def is_own_words(question: str, answer: str) -> bool:
    """Whether one of the usual questions was answered with none of its options."""
    return (area := area_of(question)) is not None and answer not in _PROBES[area].options


def _evidence(area: str, task: InterviewTask) -> list[str]:
    parts = (part for whole in task.statements if whole.form != "code" for part in parts_of(whole))
    statements = [one for one in parts if not (one.form == "answer" and is_nothing(one.text))]
    if area in SORTED_AREAS:
        return [one.text for one in listed_under(area, statements)]
    if area == "problem_domain":
        # With what is kept as background, so that nobody takes it for lost.
        opening, structured = introduction(statements), is_structured(statements)
        return [
            one.text
            for at, one in enumerate(statements)
            if not at
            or one.id in opening
            or (not structured and sort_statement(one, structured=False) == "background")
        ]
    if not (signs := _PROBES[area].signs):
        return []
    pattern = re.compile(signs, re.IGNORECASE)
    evidence = [one.text for one in statements if pattern.search(f"{_nearest_heading(one)} {one.text}")]
    if area in _SHOWN_BY_CODE and not evidence:
        found = (f"{sign[0]} (in {file.path})" for file in task.code if (sign := pattern.search(file.text)))
        return list(islice(found, 1))
    return evidence


def _nearest_heading(statement: Statement) -> str:
    return "" if statement.form == "answer" else statement.section.rpartition(" › ")[2]


def _summary(area: str, evidence: list[str]) -> str:
    if not evidence:
        return ""
    if area == "stakeholders_and_users":
        stories = filter(None, (STORY.search(plain(text)) for text in evidence))
        if roles := dict.fromkeys(story["who"].split(" ", 1)[1] for story in stories):
            return ", ".join(roles)
    if area == "deployment_target":
        # It is nearly always said in passing, in a sentence about something else.
        places = re.findall(_PROBES[area].signs, " | ".join(map(plain, evidence)), re.IGNORECASE)
        evidence = [", ".join(dict.fromkeys(places))] if places else evidence
    first, *others = map(plain, evidence)
    whole = " ".join([first, *others])
    if area in SORTED_AREAS and others and len(whole) > LONGEST_SUMMARY:
        return f"{shorten(first, 200)} (and {len(others)} more)"
    return shorten(whole, LONGEST_SUMMARY)


def _inherited(question: Summary, task: InterviewTask) -> Gap:
    gap = _gap(task.areas[0], question.text, "An earlier stage left it open.", (), settles=question.id)
    if question.text.startswith(UNCHECKED_DRIVERS):
        # Nobody remembers requirements by their IDs.
        ids = {found[0] for found in ANY_ID.finditer(question.text)}
        named = (f"{one.id}: {shorten(one.text, 100)}" for one in task.signed if one.id in ids)
        gap.options.append(Option(label="Yes, I have checked", consequence=" ".join(named)))
    return gap


def _own_questions(task: InterviewTask) -> list[Gap]:
    asked = [one for one in task.statements if task.stage == "requirements" and part_of(one) == "question"]
    return [_gap("core_functionality", plain(one.text), "The brief leaves it open.", ()) for one in asked]


def _missing_figures(task: InterviewTask) -> list[Gap]:
    if task.stage != "requirements":
        return []
    unmeasured = [
        text for text in _evidence("non_functional_concerns", task) if not FIGURE.search(plain(text))
    ]
    why = "A quality with no measure can be neither passed nor failed."
    return [
        _gap("non_functional_concerns", f"How will “{title_of(text)}” be measured?", why, ())
        for text in unmeasured[:3]
    ]


def _gap(area: str, question: str, why: str, options: tuple[str, ...], settles: str = "") -> Gap:
    choices = [Option(label=label, consequence="") for label in options]
    return Gap(area=area, settles=settles, question=question, why=why, options=choices, recommended=0)
