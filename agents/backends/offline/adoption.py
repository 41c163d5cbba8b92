"""A spec from a project's README, docstrings, test names and module layout. No rule here understands code."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath

from ....validators.text import count, shorten
from ...contracts.adoption import (
    MOST_REQUIREMENTS,
    Behaviour,
    BehaviourTask,
    FoundComponent,
    FoundComponents,
    FoundComponentTask,
    FoundInterface,
    FoundInterfaces,
    FoundInterfaceTask,
)
from ...contracts.common import Doubts, Revision
from ...contracts.design import Capability, ComponentDigest, OperationItem, Reuse
from ...contracts.interview import Excerpt
from ...contracts.requirements import Citation, Criterion, DraftingTask, Functional
from . import requirements
from .outlines import Claim, features_in, module_name, modules, opening_of, public_names, purpose_in, tests_in
from .phrasing import corrections, sentence

_MOST_TESTS_CITED = 3
_MOST_OPERATIONS = 12
_USE_OF = "Use of "
_LANGUAGES = {".py": "Python", ".js": "JavaScript", ".ts": "TypeScript", ".go": "Go", ".rs": "Rust"}
_NAME = re.compile(r"""(?m)^\s*"?name"?\s*[=:]\s*["']?([\w@][\w./-]*)["']?,?$""")


def behaviour(task: BehaviourTask) -> Behaviour:
    readme = next((one for one in task.files if one.path.lower().startswith("readme")), None)
    code = modules(task.files)
    manifests = (one for one in task.files if one is not readme and "/" not in one.path and one not in code)
    purpose = purpose_in(readme) if readme else ""
    suffixes = (PurePosixPath(one.path).suffix for one in code)
    return Behaviour(
        product=shorten(_project_name(manifests) or task.context.product or "The project", 100),
        purpose=sentence(purpose) if purpose else "",
        users="",
        stack=", ".join(dict.fromkeys(_LANGUAGES[one] for one in suffixes if one in _LANGUAGES)),
        functional=_corrected(task) if task.revise else _discovered(task, readme),
        constraints=[],
        withdrawn=[],
    )


def components(task: FoundComponentTask) -> FoundComponents:
    """One for each module that a requirement was drawn from."""
    code = {one.path: one for one in modules(task.files) if opening_of(one)}
    served = defaultdict[str, list[str]](list)
    for requirement in task.requirements:
        if requirement.id in task.assigned and requirement.id.startswith("FR-"):
            served[_module_for(requirement.topic, code)].append(requirement.id)
    items = [_component("", code[path], ids, [code[one] for one in served]) for path, ids in served.items()]
    for revision, words in corrections(task.revise):
        old = next(one for one in task.components if one.id == revision.id)
        titled = {module_name(path): file for path, file in code.items()}
        others = [titled[one.title] for one in task.components if one.title in titled]
        item = _component(old.id, titled.get(old.title) or next(iter(code.values())), old.serves, others)
        items.append(item.model_copy(update={"responsibility": sentence(words), "title": old.title}))
    return FoundComponents(items=items, extends=[], withdrawn=[])


def interfaces(task: FoundInterfaceTask) -> FoundInterfaces:
    """One for each module that another imports."""
    corrected = {revision.id: words for revision, words in corrections(task.revise)}
    files = {module_name(one.path): one for one in task.files}
    items, reuses = list[FoundInterface](), list[Reuse]()
    for provider in task.components:
        wanted = [one.id for one in task.capabilities if one.capability == _USE_OF + provider.title]
        known = next((one.id for one in task.interfaces if one.provider == provider.id), "")
        if known and known not in corrected:
            reuses += (Reuse(capability=one, interface=known) for one in wanted)
        elif wanted or known:
            items.append(_interface(known, provider, files[provider.title], wanted, corrected.get(known)))
    return FoundInterfaces(items=items, reuses=reuses, withdrawn=[])


def _project_name(manifests: Iterable[Excerpt]) -> str:
    matches = (_NAME.search(manifest.text) for manifest in manifests)
    return next((match[1] for match in matches if match and match[1] != "name"), "")


def _module_for(source: str, code: dict[str, Excerpt]) -> str:
    """The file itself, the module that it is named as a test of, or else the largest."""
    if source in code:
        return source
    tested = PurePosixPath(source).stem.removeprefix("test_")
    namesakes = (path for path in code if PurePosixPath(path).stem == tested)
    return next(namesakes, max(code, key=lambda path: len(code[path].text)))


def _interface(
    item_id: str, provider: ComponentDigest, file: Excerpt, satisfies: list[str], correction: str | None
) -> FoundInterface:
    claims = public_names(file)[:_MOST_OPERATIONS]
    described = {claim.name: sentence(claim.summary or "It has no docstring") for claim in claims}
    return FoundInterface(
        id=item_id,
        title=shorten(f"Public names of {provider.title}", 100),
        description=sentence(correction or f"What other modules import from `{file.path}`"),
        provider=provider.id,
        satisfies=satisfies,
        serves=provider.serves,
        operations=[
            OperationItem(name=name, summary=summary, interaction="synchronous")
            for name, summary in (described or {"import": "Loads the module."}).items()
        ],
        interaction="Synchronous is assumed.",
        error_modes=["Its errors were not analysed."],
        rationale="Another module imports this one.",
        sources=_sources_of(file),
        doubts=_drawn_from("the module's imports"),
    )


def _discovered(task: BehaviourTask, readme: Excerpt | None) -> list[Functional]:
    failing = {re.sub(r"\[.*", "", one).rpartition("::")[2] for one in task.failing_tests}
    tests = [test for file in task.files for test in tests_in(file) if test.name not in failing]
    names = {one.name: one for file in reversed(modules(task.files)) for one in public_names(file)}
    tested = defaultdict[str, list[Claim]](list)
    for test in tests:
        # Of `camelize` and `camelize_all`, the longer is the one that `test_camelize_all` is about.
        about = (name for name in names if f" {_words(name)} " in f" {_words(test.summary)} ")
        tested[max(about, key=len, default=test.citation.statement)].append(test)
    ordered = (one for file in modules(task.files) for one in public_names(file) if names[one.name] == one)
    candidates = [_of_name(one, tested[one.name]) for one in ordered if one.summary or tested[one.name]]
    candidates += (_of_tests(path, theirs) for path, theirs in tested.items() if path not in names)
    candidates += (_of_feature(one) for one in (features_in(readme) if readme else ()))
    # The names that are tested are the surest, so they are the last to go.
    kept = sorted(candidates, key=lambda one: len(one.sources) == 1)[:MOST_REQUIREMENTS]
    return [one for one in candidates if one in kept] or list(_of_layout(task.files))[:MOST_REQUIREMENTS]


def _of_name(claim: Claim, tests: Sequence[Claim]) -> Functional:
    name = f"`{claim.name}`"
    if not claim.summary:
        return _requirement(
            claim.name, f"provide {name}, as its tests describe it", "test names", claim, tests
        )
    origin = "a docstring and test names" if tests else "a docstring"
    return _requirement(claim.name, f"provide {name}: “{claim.summary}”", origin, claim, tests)


def _of_tests(path: str, tests: Sequence[Claim]) -> Functional:
    cases = _abridged([test.summary for test in tests], _MOST_TESTS_CITED, "; ")
    verb = "describes" if len(tests) == 1 else "describe"
    duty = f"behave as {count(len(tests), 'test')} in `{path}` {verb}: “{cases}”"
    return _requirement(f"What {PurePosixPath(path).name} tests", duty, "test names", None, tests)


def _of_feature(claim: Claim) -> Functional:
    return _requirement(claim.summary, f"offer this feature: “{claim.summary}”", "the README", claim, [])


def _of_layout(files: Sequence[Excerpt]) -> Iterator[Functional]:
    for file in modules(files):
        for citation in _sources_of(file)[:1]:
            names = ", ".join(f"`{one.name}`" for one in public_names(file)[:_MOST_OPERATIONS])
            duty = f"provide the module `{file.path}`" + (f", with {names}" if names else "")
            claim = Claim(file.path, "", citation)
            yield _requirement(module_name(file.path), duty, "the module layout", claim, [])


def _requirement(
    title: str, duty: str, origin: str, claim: Claim | None, tests: Sequence[Claim]
) -> Functional:
    cited = tests[:_MOST_TESTS_CITED]
    criteria = [
        Criterion(
            name=one.summary,
            given=[],
            when=[f"`{one.name}` in {one.citation.statement} runs"],
            then=["it passes"],
        )
        for one in cited
    ]
    stated = Criterion(name="As stated", given=[], when=[], then=[f"the system does {duty}"])
    return Functional(
        id="",
        title=shorten(title, 70),
        description=f"The system shall {duty}.",
        rationale=f"Drawn from {origin} by rule; no model read the code.",
        fit_criterion=_fit_criterion(cited),
        sources=[one.citation for one in (claim, *cited) if one],
        tier="solution",
        priority="must" if cited else "should",
        verification_method="test",
        acceptance_criteria=criteria or [stated],
        doubts=_drawn_from(origin, is_sure=bool(claim and claim.summary and cited)),
    )


def _fit_criterion(tests: Sequence[Claim]) -> str:
    if not tests:
        return "A test shows it. None was matched to it by name."
    names = ", ".join(f"`{test.name}`" for test in tests)
    return f"{names} passes." if len(tests) == 1 else f"{names} pass."


def _corrected(task: BehaviourTask) -> list[Functional]:
    """The owner's words replace the item's own, and it still cites its files."""
    drafting = DraftingTask(
        context=task.context,
        terms=[],
        requirements=[],
        other_needs=[],
        statements=[],
        needs=[],
        revise=task.revise,
    )
    cited = {one.id: _cited_by(one, task.files) for one in task.revise}
    items = requirements.functional(drafting).items
    return [one.model_copy(update={"sources": [*cited[one.id], *one.sources]}) for one in items]


def _cited_by(revision: Revision, files: Sequence[Excerpt]) -> list[Citation]:
    listed = re.findall(r"(?m)^- (.+?): (.+)", revision.current.rpartition("Its sources:")[2])
    return [
        Citation(statement=path, quote=quote)
        for path, quote in listed
        if any(path == one.path for one in files)
    ]


def _component(item_id: str, file: Excerpt, serves: list[str], others: Sequence[Excerpt]) -> FoundComponent:
    imports = " ".join(re.findall(r"(?m)^\s*(?:from|import) .*|require\(.*", file.text))
    imported = {one.lower() for one in re.findall(r"\w+", imports)}
    used = (module_name(one.path) for one in others if one.path != file.path)
    names = [f"`{one.name}`" for one in public_names(file)]
    listed = _abridged(names, _MOST_OPERATIONS, ", ")
    return FoundComponent(
        id=item_id,
        title=module_name(file.path)[-100:],
        description=f"The module `{file.path}`.",
        responsibility=f"Provides {listed}." if names else f"Holds the code of `{file.path}`.",
        boundary="internal",
        serves=serves,
        rationale="Drawn from the module layout by rule; no model read the code.",
        needs=[
            Capability(capability=_USE_OF + one, rationale="It imports that module.")
            for one in used
            if one.rpartition(".")[2].lower() in imported and not module_name(file.path).startswith(f"{one}.")
        ],
        sources=_sources_of(file),
        doubts=_drawn_from("the module layout"),
    )


def _sources_of(file: Excerpt) -> list[Citation]:
    opening = opening_of(file)
    return [one.citation for one in public_names(file)[:1]] or ([opening] if opening else [])


def _drawn_from(origin: str, *, is_sure: bool = False) -> Doubts:
    doubt = "" if is_sure else f"It rests on {origin} alone."
    return Doubts(confidence="low" if doubt else "medium", doubt=doubt, question="", assumptions=[])


def _abridged(parts: list[str], most: int, separator: str) -> str:
    return separator.join([*parts[:most], "…"] if len(parts) > most else parts)


def _words(name: str) -> str:
    return " ".join(re.findall(r"[a-z\d]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
