"""Whether the Gherkin in a fence parses. A fence may hold a feature, scenarios, or bare steps."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gherkin.dialect import Dialect

GHERKIN_FENCE = re.compile(r"```gherkin[ \t]*\n(.*?)```", re.DOTALL)

_PLAIN_STEPS = re.compile(r"(?:[ \t]*(?:Given|When|Then|And|But) \S[^\n]*\n+)+[ \t]*")
_LANGUAGE = re.compile(r"^\s*#\s*language\s*:\s*([\w-]+)", re.MULTILINE)


def gherkin_fault(source: str) -> tuple[int, str] | None:
    """The line, counted from 0, and what is wrong there."""
    # Nearly every fence is plain steps, which always parse.
    if _PLAIN_STEPS.fullmatch(source):
        return None
    from gherkin.dialect import Dialect
    from gherkin.errors import CompositeParserException
    from gherkin.parser import Parser
    from gherkin.token_matcher import TokenMatcher

    language = next(iter(_LANGUAGE.findall(source)), "en")
    if (dialect := Dialect.for_name(language)) is None:
        return 0, f"Gherkin has no language '{language}'"
    lines = [line.strip() for line in source.split("\n")]
    opening = next((line.partition(":")[0] for line in lines if line and line[0] not in "#@"), None)
    if opening is None:
        return 0, "the fence has no steps"
    wrapping = _wrapping(dialect, opening)
    try:
        document = Parser().parse("\n".join([*wrapping, source]), TokenMatcher(language))
    except CompositeParserException as errors:
        line = min(errors.errors[0].location["line"] - len(wrapping), len(lines)) - 1
        complaint = str(errors.errors[0]).partition(": ")[2]
        if complaint.startswith("expected:"):
            return line, "this line is no Gherkin step"
        return line, complaint.partition(", expected")[0]
    for child in document.get("feature", {}).get("children", ()):
        if (scenario := child.get("scenario")) and not scenario["steps"]:
            return scenario["location"]["line"] - len(wrapping) - 1, "this scenario has no steps"
    return None


def _wrapping(dialect: "Dialect", opening: str) -> list[str]:
    """The lines to put before a fence that opens with this keyword, to make a whole feature of it."""
    if opening in dialect.feature_keywords:
        return []
    feature = f"{dialect.feature_keywords[0]}:"
    scenarios = (*dialect.scenario_keywords, *dialect.scenario_outline_keywords)
    if opening in (*scenarios, *dialect.background_keywords, *dialect.rule_keywords):
        return [feature]
    # After a first step, the parser no longer takes stray lines for a description.
    return [feature, f"{scenarios[0]}:", "* a step"]
