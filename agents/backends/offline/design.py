"""A placeholder design: one component for each heading of the brief, all of it marked low."""

import re
from collections import defaultdict

from ....validators.document import parse
from ....validators.schemas import Boundary
from ....validators.sentences import first_sentence
from ....validators.text import first_few, shorten, slug
from ...contracts.common import Context, Doubts
from ...contracts.decisions import (
    Actor,
    C4Model,
    C4Task,
    Container,
    DecisionItem,
    Decisions,
    DecisionTask,
    Weighed,
)
from ...contracts.design import (
    Capability,
    ComponentItem,
    Components,
    ComponentTask,
    Coverage,
    DesignCritique,
    DesignReview,
    Driver,
    Drivers,
    DriverTask,
    Extension,
    InterfaceItem,
    Interfaces,
    InterfaceTask,
    OperationItem,
    Reuse,
)
from .headings import topic
from .interview import UNCHECKED_DRIVERS, answer_on, area_of, is_own_words, said_on
from .phrasing import corrections, doubts, sentence

_GROUPED = "Grouped by the brief's headings; nobody designed this boundary."
_USE_UNSTATED = "Serves the system from outside; the owner did not say with what."
_ACCESS = "Access to "
_SYSTEM_AND_USE = re.compile(
    r"(?:(?:and|also|just|only|maybe|probably|I think) )*(?P<name>.+?)(?: (?P<use>(?-i:(?:for|to) [a-z]).*))?",
    re.IGNORECASE | re.DOTALL,
)
_COMMA_BEFORE_A_USE = re.compile(r",(?: only| just)?(?= (?:for|to) )")
_HEADCOUNT = re.compile(r"(?:about|around|roughly|maybe|up to|at most) ", re.IGNORECASE)
_GENERIC_HEADING = re.compile(
    r"|(?:\w+ )?(?:user stories|features|requirements|goals|core_functionality)", re.I
)


def drivers(task: DriverTask) -> Drivers:
    asrs = [
        Driver(
            requirement=one.id,
            driver_type="quality_attribute" if one.id.startswith("NFR") else "constraint",
            significance="listed by default, as every quality and constraint is; not analysed",
        )
        for one in task.requirements
        if one.id.startswith(("NFR", "CON"))
    ]
    return Drivers(asrs=asrs, dependencies=list(_outside_systems(task.context)))


def components(task: ComponentTask) -> Components:
    existing = {component.title: component.id for component in task.components}
    uses = _outside_systems(task.context)
    outside = [name for name in uses if name not in existing and task.assigned]
    reply = Components(items=[], extends=[], withdrawn=[])
    for position, (name, served) in enumerate(_by_heading(task).items()):
        needs = [_named_need(_ACCESS + system) for system in outside] if position == 0 else []
        if name in existing:
            reply.extends.append(Extension(component=existing[name], serves=served, needs=needs))
        else:
            duty = f"Carries out the requirements grouped under “{name}”."
            reply.items.append(_component("", name, duty, "internal", served, needs))
    for name in outside:
        duty = sentence(f"It is used {uses[name]}") if uses[name] else _USE_UNSTATED
        reply.items.append(_component("", name, duty, "external", [], []))
    for revision, words in corrections(task.revise):
        old = next(component for component in task.components if component.id == revision.id)
        needs = re.findall(rf"^- ({_ACCESS}.+): [^:]+$", revision.current, re.MULTILINE)
        kept = [_named_need(need) for need in needs]
        corrected = _component(old.id, old.title, sentence(words), old.boundary, old.serves, kept)
        reply.items.append(corrected.model_copy(update={"description": corrected.responsibility}))
    return reply


def interfaces(task: InterfaceTask) -> Interfaces:
    corrected = {revision.id: words for revision, words in corrections(task.revise)}
    providers = {_ACCESS + component.title: component.id for component in task.components}
    offered = {
        interface.provider: interface.id for interface in task.interfaces if interface.id not in corrected
    }
    reply = Interfaces(items=[], reuses=[], withdrawn=[])
    for wanted in task.capabilities:
        provider = providers.get(wanted.capability, "")
        if provider in offered:
            reply.reuses.append(Reuse(capability=wanted.id, interface=offered[provider]))
            continue
        summary = sentence(corrected.get(wanted.met_by, wanted.capability))
        reply.items.append(
            InterfaceItem(
                id=wanted.met_by,
                title=wanted.capability,
                description=summary,
                provider=provider,
                satisfies=[wanted.id],
                serves=[],
                operations=[OperationItem(name="call", summary=summary, interaction="synchronous")],
                interaction="Not stated; synchronous is a placeholder.",
                error_modes=["The outside system cannot be reached. What happens then was not stated."],
                rationale=wanted.rationale,
                doubts=doubts("", "Its operations, errors and caller were not stated."),
            )
        )
    return reply


def critique(task: DesignReview) -> DesignCritique:
    """Rules cannot tell whether a structure meets a driver, so all are left to a person, as one question."""
    drivers = first_few([asr.requirement for asr in task.asrs], 8)
    coverage = [
        Coverage(
            requirement=asr.requirement,
            verdict="deferred_to_decision",
            addressed_by=[],
            note=f"{UNCHECKED_DRIVERS} ({drivers})? No model has checked.",
        )
        for asr in task.asrs
    ]
    return DesignCritique(findings=[], asr_coverage=coverage, tradeoffs=[], sensitivity_points=[])


def decisions(task: DecisionTask) -> Decisions:
    items: list[DecisionItem] = []
    for candidate in task.candidates:
        if candidate.answer and len(candidate.offered) > 1:
            area, offered = area_of(candidate.question), [option.label for option in candidate.offered]
            answer = (area and answer_on(area, task.context)) or candidate.answer
            items.append(_decision("", candidate.question, answer, offered))
    for revision, words in corrections(task.revise):
        fields = parse(revision.current).fields
        question, chosen = fields["description"], fields.get("chosen_option", "")
        reworded = chosen if is_own_words(question, chosen) else None
        offered = [option for option in fields["considered_options"] if option != reworded]
        items.append(_decision(revision.id, question, words, offered))
    return Decisions(items=items, withdrawn=[])


def c4_model(task: C4Task) -> C4Model:
    name = task.context.product
    internal = [component.id for component in task.components if component.boundary == "internal"]
    if task.current and task.current.containers:
        return _revised_model(task.current, internal, task.corrections)
    facts = {"Its data": "persistence", "Where it runs": "deployment_target"}
    said = (
        sentence(f"{name}: {words}") for name, area in facts.items() if (words := said_on(area, task.context))
    )
    whole = Container(
        key="application",
        name=name,
        technology=said_on("runtime_and_stack", task.context) or "Not stated",
        description=" ".join(["The whole system, taken as one unit.", *said]),
        components=internal,
    )
    entrypoint = whole.key if internal else ""
    actors = {slug(role, 40) or "user": role for role in _roles(task.users)}
    return C4Model(
        system_name=name,
        system_description=f"{name}, as its requirements describe it.",
        actors=[
            Actor(
                key=key, name=role, description="Uses the system.", relationship="uses", entrypoint=entrypoint
            )
            for key, role in actors.items()
        ],
        containers=[whole] if internal else [],
        confidence="low",
        reason="One container is a placeholder; nobody designed the deployment.",
    )


def _roles(users: str) -> list[str]:
    """“Members of the club (about 40) and the clerk” are Members and the clerk."""
    listed = re.split(r",? and |, ", re.sub(r" ?\(.*?\)", "", first_sentence(users)).rstrip("."))
    roles = [
        re.split(r" (?:of|in|at|on|from|who) ", role)[0] for role in listed if not _HEADCOUNT.match(role)
    ]
    return roles if roles and all(0 < len(role.split()) <= 3 for role in roles) else ["User"]


def _revised_model(current: C4Model, internal: list[str], corrections: list[str]) -> C4Model:
    """The first container takes the new components, and the words of any correction below the context view."""
    first, *others = current.containers
    elsewhere = {component for container in others for component in container.components}
    container: dict[str, object] = {"components": [one for one in internal if one not in elsewhere]}
    system: dict[str, object] = {}
    for correction in corrections:
        view, _, words = correction.partition(": ")
        if view == "context view":
            system["system_description"] = sentence(words)
        else:
            container["description" if view == "container view" else "name"] = words
    return current.model_copy(update={"containers": [first.model_copy(update=container), *others], **system})


def _by_heading(task: ComponentTask) -> dict[str, list[str]]:
    """Requirements under no heading that names a subject go under the product's name."""
    groups = defaultdict[str, list[str]](list)
    for requirement in task.requirements:
        if requirement.id in task.assigned:
            heading = topic(requirement.topic) if requirement.id.startswith("FR") else ""
            name = shorten(task.context.product, 60) if _GENERIC_HEADING.fullmatch(heading) else heading
            groups[name].append(requirement.id)
    return groups


def _named_need(capability: str) -> Capability:
    return Capability(capability=capability, rationale="The owner named it.")


def _outside_systems(context: Context) -> dict[str, str]:
    """Each by name, with what it is for, if that was said."""
    listed = _COMMA_BEFORE_A_USE.sub("", answer_on("integration_points", context))
    parts = (part.strip(" .") for part in listed.split(","))
    named = filter(None, map(_SYSTEM_AND_USE.fullmatch, parts))
    return {shorten(system["name"], 60): system["use"] or "" for system in named}


def _component(
    item_id: str, title: str, duty: str, boundary: Boundary, serves: list[str], needs: list[Capability]
) -> ComponentItem:
    internal = boundary == "internal"
    unknown_use = "What it is used for was not stated." if duty == _USE_UNSTATED else ""
    return ComponentItem(
        id=item_id,
        title=title,
        description=f"The part of the system concerned with “{title}”." if internal else "An outside system.",
        responsibility=duty,
        boundary=boundary,
        serves=serves,
        rationale=_GROUPED if internal else "The owner named it.",
        needs=needs,
        doubts=doubts("", _GROUPED if internal else unknown_use),
    )


def _decision(item_id: str, question: str, answer: str, offered: list[str]) -> DecisionItem:
    return DecisionItem(
        id=item_id,
        title=shorten(answer, 80),
        description=question,
        context=question,
        drivers=[],
        options=[Weighed(option=option, pros=[], cons=[]) for option in dict.fromkeys([*offered, answer])],
        chosen_option=answer,
        outcome="The owner chose it.",
        good=[],
        bad=[],
        affects=[],
        doubts=Doubts(
            confidence="low", doubt="Nobody recorded its costs and gains.", question="", assumptions=[]
        ),
    )
