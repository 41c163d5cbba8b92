"""RStack's domains: the words that show each, its stages, and the roles that work in it."""

from typing import NamedTuple

from .terms import Terms

CARD_WORK = ("planner", "test-author", "builder", "qa", "reviewer", "delegated-specialist")


class Domain(NamedTuple):
    words: str
    stages: tuple[str, ...] = ("implementation",)
    roles: tuple[str, ...] = CARD_WORK

    def signs_in(self, terms: Terms) -> list[str]:
        return terms.mentions(self.words.split(", "))


_BUILDING = ("architecture", "implementation", "testing")
_DESIGN_AND_CARDS = ("component-specialist", "interface-specialist", *CARD_WORK)

DOMAINS = {
    "product": Domain(
        "product, roadmap, persona, stakeholder, user story",
        ("clarification", "requirements", "planning"),
        ("requirements-analyst", "fr-specialist", "card-splitter", "researcher"),
    ),
    "sdlc": Domain(
        "sdlc, backlog, sprint, milestone",
        ("requirements", "planning", "release"),
        ("requirements-orchestrator", "card-splitter", "planner"),
    ),
    "frontend": Domain(
        "frontend, front end, ui, css, html, browser, react, vue, svelte, jsx, tsx, accessibility",
        _BUILDING,
        _DESIGN_AND_CARDS,
    ),
    "backend": Domain(
        "backend, back end, api, endpoint, http, server, graphql, grpc, webhook", _BUILDING, _DESIGN_AND_CARDS
    ),
    "data": Domain(
        "data model, database, sql, sqlite, postgres, postgresql, mysql, etl, orm",
        ("architecture", "implementation"),
        _DESIGN_AND_CARDS,
    ),
    "devops": Domain(
        "devops, deploy, deployment, docker, dockerfile, kubernetes, terraform, helm, ci",
        ("architecture", "release"),
        _DESIGN_AND_CARDS,
    ),
    "qa": Domain(
        "qa, tester, test coverage, flaky, regression, e2e",
        ("testing", "validation"),
        ("behavioural-test-specialist", "quality-attribute-test-specialist", "test-author", "qa"),
    ),
    "security": Domain(
        "security, auth, authentication, authorization, authorisation, password, vulnerability, threat, "
        "owasp, trust boundary, high-risk card",
        ("security", "validation"),
        ("nfr-specialist", "design-critic", "security-reviewer", *CARD_WORK),
    ),
    "docs": Domain(
        "docs, documentation, readme, changelog, release notes",
        ("documentation", "release"),
        ("documenter", "planner", "builder", "reviewer"),
    ),
    "crypto": Domain("crypto, cryptography, encrypt, encryption, cipher, blockchain"),
}


def domain(name: str) -> Domain:
    """A domain of the project's own is shown by its name."""
    return DOMAINS.get(name) or Domain(name)


def domains_in(text: str) -> list[str]:
    terms = Terms(text)
    return [name for name, one in DOMAINS.items() if one.signs_in(terms)]
