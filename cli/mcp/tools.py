"""The tools. Each docstring is all that a host's model knows of its tool."""

import json
from typing import Any, Literal

from ...core import GateworkError, Outcome, Pick
from ...core.lifecycle.approvals import ALIASES, asks_for
from ...core.lifecycle.decisions import Impact
from ...core.rstack.runs import SPEC_JOBS, RunFolder
from ...core.running.replies import Replies
from ...validators.kinds import ANY_ID, REQUIREMENT_ID
from ...validators.text import one_line
from ..commands.decisions import decision_line
from ..commands.lifecycle import approval_line, trace_line
from .driver import Driver
from .packets import Handout
from .questions import as_answer, as_text

AN_AGENT = "an agent, over MCP"
MOST_EVENTS = 150


class Tools:
    def __init__(self, driver: Driver) -> None:
        self._driver, self._workbench = driver, driver.workbench

    async def sdlc_orchestrate(self, goal: str = "") -> str:
        """Call this first. Gives the instructions for driving a run from goal to release. Changes nothing."""
        instructions = await self._workbench.asset_text("prompt.orchestrator")
        return f"{instructions}\n\nThe goal: {goal}" if goal else instructions

    async def sdlc_start(
        self, goal: str, mode: Literal["interactive", "express"] = "interactive", fresh: bool = False
    ) -> str:
        """Starts a run. goal is the person's whole brief, in their words. express takes the recommended answer to
        each interview question; sign-offs still need the person. fresh sets an unfinished run aside.
        """
        outcome = await self._workbench.spec(idea=goal, fresh=fresh)
        folder = RunFolder.chosen(self._driver.project, outcome.run_id)
        folder.manifest.mode = mode
        folder.save()
        await self._driver.advance()
        return f"Started run {outcome.run_id}."

    async def sdlc_clarify(self, answers: list[str] | None = None) -> str:
        """With no answers, shows the question that waits. Put it to the person. Then pass their answer first in
        answers: an option's number, their own words, or "later". Any others are kept as clarifications.
        """
        await self._driver.advance()
        given = list(answers or ())
        if given and (asked := await self._driver.to_relay()):
            step, question = asked
            await self._workbench.answer(step, as_answer(question, given.pop(0)))
        for words in given:
            added = await self._workbench.add_decision("What else did the owner say?")
            await self._workbench.decide(added.decision_id, words, by=AN_AGENT)
        if answers:
            await self._driver.advance()
        return await self._what_waits() or "No question waits."

    async def sdlc_decisions(
        self,
        question: str = "",
        impact: Impact = "scope",
        required_before_stage: str = "design",
        recommendation: str = "",
    ) -> str:
        """Lists the run's decisions and open questions. With question, first adds one that the person must make
        before a stage: design, build or release.
        """
        if question:
            await self._workbench.add_decision(
                question, impact=impact, before=required_before_stage, recommendation=recommendation
            )
        return "\n".join(map(decision_line, await self._workbench.decisions())) or "No decisions."

    async def sdlc_decide(
        self, decision_id: str, resolution: str, status: Literal["resolved", "waived"] = "resolved"
    ) -> str:
        """Records what the person has decided. It then reaches every later packet."""
        return decision_line(
            await self._workbench.decide(decision_id, resolution, waive=status == "waived", by=AN_AGENT)
        )

    async def sdlc_dor_check(self, target_stage: str = "build") -> str:
        """The definition of ready: PASS, WARN or FAIL, by the decisions pending before design, build or release."""
        ready = await self._workbench.definition_of_ready(target_stage)
        return f"{ready.status} ({ready.mode} mode): {ready.message}."

    async def sdlc_plan(self) -> str:
        """Splits the signed spec into cards, and shows the plan. If the spec is not finished, moves that on."""
        await self._driver.advance()
        if (run := self._driver.run()) is None or (run.job in SPEC_JOBS and run.state == "done"):
            await self._workbench.plan()
        return await self._shown("plan.md") or await self._what_waits()

    async def sdlc_spec(
        self, artifact: str, action: Literal["read", "update"] = "read", content: str = ""
    ) -> str:
        """Reads product-brief.md, requirements.json, architecture.md, qa-report.json, plan.md, security-review.md,
        release-readiness.json, or one artifact by its ID. While one waits for sign-off, shows the draft.
        update writes nothing: it starts a change, for the person to sign. content says what is to be different.
        """
        if action == "update":
            outcome = await self._start_change(artifact, content)
            return outcome.changed.summary if outcome.changed else await self._what_waits()
        name = ALIASES.get(artifact, artifact)
        items = (item.text for item in await self._workbench.items() if item.id == name)
        if text := await self._shown(name) or next(items, None):
            return text
        raise GateworkError(f"there is no {one_line(artifact)} yet")

    async def sdlc_agents(
        self, kind: Literal["agent", "skill", "prompt", "plugin"] | None = None, domain: str | None = None
    ) -> str:
        """Lists the agents, skills, prompts and plugins. Those that fit a task are put into its packet for you."""
        assets = await self._workbench.assets(kind, domain)
        return "\n".join(f"{asset.id}: {asset.description}" for asset in assets) or "None."

    async def sdlc_delegate(self, role: str, task: str) -> str:
        """Hands a side job to an isolated builder, validator, researcher or reviewer, in a copy of the repository.
        Gives a packet, which is worked like any other. Nothing that it does is merged.
        """
        outcome = await self._workbench.delegate(role, task)
        return outcome.delegated.markdown() if outcome.delegated else await self._hand_out("", inline=True)

    async def sdlc_build_next(self, task_id: str = "", inline: bool = True) -> str:
        """Moves the run on, through spec, cards and release, and gives the packets that wait, as files. A packet is
        one role's instructions, input and reply schema. The first, or task_id's, is also shown, unless inline is false.
        """
        await self._driver.go_on()
        return await self._hand_out(task_id, inline=inline)

    async def sdlc_validate(self, task_id: str = "", reply: dict[str, Any] | None = None) -> str:
        """Takes in a packet's reply, has the engine check it, and says what it found. Give reply, with task_id if
        several packets wait; or give neither, to take every reply file and builder.json that has been written.
        Only the gate's own test run passes a builder's work.
        """
        waiting = self._handouts(task_id)
        if reply is not None and len(waiting) != 1:
            steps = ", ".join(handout.packet.step for handout in self._handouts(""))
            raise GateworkError(f"say which with task_id: {steps or 'none waits'}")
        texts = {
            handout.packet.step: handout.reply() if reply is None else json.dumps(reply)
            for handout in waiting
        }
        by_hand = [step for step in await self._driver.work_by_hand() if step.startswith(task_id)]
        if not (by_hand or any(texts.values())):
            raise GateworkError("no reply has been given or written; sdlc_build_next shows what waits")
        for step in by_hand:
            await self._workbench.answer(step, Pick(option=1))
        for step, text in texts.items():
            if text:
                await self._workbench.submit(step, text)
        outcome = await self._driver.advance()
        return outcome.delegated.markdown() if outcome and outcome.delegated else await self._what_waits()

    async def sdlc_status(self) -> str:
        """Where the run stands: its status, its tasks and its approvals."""
        await self._driver.advance()
        if (run := self._driver.run()) is None:
            return "There is no run."
        cards = (await self._workbench.cards()).cards if run.job in ("plan", "build", "release") else []
        tasks = (f"{card.id:<6}{card.status:<12}{card.stage:<8}{card.title}" for card in cards)
        approvals = map(approval_line, await self._workbench.approvals())
        return "\n".join([f"Run {run.run_id}: {run.phase}", *tasks, *approvals])

    async def sdlc_trace(self, task_id: str = "") -> str:
        """The history of the run, or of a task or an artifact by its ID."""
        events = await self._workbench.trace(task_id or None)
        return "\n".join(map(trace_line, events[-MOST_EVENTS:])) or "Nothing has happened yet."

    async def sdlc_rollback(self, stage_id: str, confirm: bool = False) -> str:
        """Shows what going back to a signed stage (requirements, design, qa) or a finished card would change in the
        spec, the source and the tasks. With confirm, and only if the person wants it, goes back. "undo" undoes that.
        """
        preview = await self._workbench.preview_rollback(stage_id)
        if confirm:
            await self._workbench.rollback(preview)
        result = f"Rolled back to {preview.target.name}." if confirm else "Nothing was changed."
        return "\n".join([*preview.lines(), result])

    async def sdlc_memory(
        self, action: Literal["append", "search", "summarize"], query: str = "", learning: str = ""
    ) -> str:
        """Keeps a learning for later runs, or finds those kept. Relevant ones reach later packets by themselves."""
        if action == "append":
            return f"Kept: {(await self._workbench.remember(learning)).learning}"
        matches = await self._workbench.learnings(query if action == "search" else "")
        return "\n".join(f"- {match.learning}" for match in matches) or "No learnings."

    async def _start_change(self, artifact: str, content: str) -> Outcome:
        if REQUIREMENT_ID.fullmatch(artifact):
            return await self._workbench.change(f"{artifact}: {content}" if content.strip() else content)
        return await self._workbench.change(content, revise=[artifact] if ANY_ID.fullmatch(artifact) else [])

    async def _what_waits(self) -> str:
        """So that the next step takes no call of its own."""
        if asked := await self._driver.to_relay():
            return as_text(asked[1])
        return await self._hand_out("", inline=False) if self._handouts("") else ""

    async def _shown(self, name: str) -> str | None:
        folder, replies = RunFolder.chosen(self._driver.project, None), Replies(self._driver.project)
        for slip in replies.inbox.waiting():
            if asks_for(slip) == name:
                return as_text(replies.questions()[slip.step])
        files = {path.name: path for path in (*folder.path.glob("specs/*"), *folder.path.glob("plan.md"))}
        return files[name].read_text(encoding="utf-8") if name in files else None

    def _handouts(self, task_id: str) -> list[Handout]:
        project = self._driver.project
        folder = RunFolder.pinned(project) or RunFolder.chosen(project, None)
        handouts = (Handout(folder, packet) for packet in Replies(project).packets())
        return [handout for handout in handouts if not task_id or handout.is_called(task_id)]

    async def _hand_out(self, task_id: str, *, inline: bool) -> str:
        if not (waiting := self._handouts(task_id)):
            by_hand = await self._driver.work_by_hand()
            return "\n\n".join(map(as_text, by_hand.values())) or "No packet waits."
        heading = "Packets, each with the path of its reply file at its end:"
        places = "\n".join([heading, *(handout.write() for handout in waiting)])
        return f"{places}\n\n{waiting[0].packet.markdown()}" if inline else places
