"""Takes a job to its end through all the trouble that a seed deals."""

import asyncio
import random
import re
import signal
from collections import Counter

from gatework.core import (
    Accept,
    Choice,
    Correct,
    Event,
    GateworkError,
    Question,
    Say,
    Sign,
    SignOff,
    Workbench,
)
from gatework.core.access import PENDING_WRITE
from gatework.core.engine.events import Asked, RunStarted
from tests.soak.life import Fate, Life
from tests.soak.witness import Witness
from tests.support.api import Reply

MOST_LIVES = 60
FATED_LIVES = 3
_AT_ONCE = {"retry-after-ms": 1}
_FAULTS = (
    Reply(status=429, error="rate_limit_error", headers=_AT_ONCE),
    Reply(status=429, error="rate_limit_error", headers={"retry-after": 3600}),
    Reply(status=529, error="overloaded_error", headers=_AT_ONCE),
    Reply(status=500, headers={"x-should-retry": "false"}),
    Reply(cut="drop", text="{}"),
    Reply(cut="end", text="{}"),
    Reply(cut="error", text="{}"),
    Reply(stop_reason="refusal", text="No."),
    Reply(stop_reason="max_tokens", text='{"cut'),
    Reply(text="Certainly! Here it is."),
)


class Ordeal:
    def __init__(self, project, api, seed):
        self.project, self.witness, self.seed = project, Witness(project), seed
        self.dice = random.Random(seed)
        self.play = lambda role, task, body: Reply()
        self.trouble, self.billed = Counter(), Counter()
        self._requests, self._faults, self._life = Counter(), Counter(), None
        api.play = self._serve

    def endure(self, job, *, edits=True):
        """`job` starts the run. Whoever has seen it start resumes it instead."""
        for number in range(MOST_LIVES):
            ending, has_started = self._live(job, self._fate() if number < FATED_LIVES else None, edits)
            job = Workbench.resume if has_started else job
            self.witness.check_nothing_is_unsigned()
            if isinstance(ending, GateworkError):
                self._move_aside(str(ending))
            elif ending and ending.status == "done":
                return ending
            elif ending:
                assert ending.status in ("waiting", "paused"), (ending.reason, ending.findings)
                for step, question in asyncio.run(Workbench(self.project).questions()).items():
                    self._answer_from_afar(step, question)
            if edits and self._chance(0.3):
                self._edit_by_hand()
        raise AssertionError(f"the run never ends: {ending}")

    def _fate(self):
        stop = signal.SIGKILL if self._chance(0.8) else signal.SIGINT
        return Fate(self.dice.randint(1, self.dice.choice((100, 250, 400))), stop)

    def _live(self, job, fate, edits):
        ending, has_started, step = None, False, ""
        with Life(self.project, job, fate, is_attended=self._chance(0.85)) as self._life:
            for message in self._life:
                if isinstance(message, Event):
                    self.witness.hear(message)
                    has_started |= isinstance(message, RunStarted)
                    step = message.step if isinstance(message, Asked) else step
                elif isinstance(message, Question):
                    self._attend(step, message, edits)
                else:
                    ending = message
        if ending is None:
            self.trouble["kills"] += 1
        self.witness.note_death()
        return ending, has_started

    def _attend(self, step, question, edits):
        self.witness.check_nothing_is_unsigned()
        if edits and self._chance(0.15):
            self._edit_by_hand()
        if self._chance(0.3):
            self._answer_from_afar(step, question)
            return self._life.kill() if self._chance(0.2) else self._life.reply(None)
        return self._life.reply(self._decide(question))

    def _answer_from_afar(self, step, question):
        answer = self._decide(question)
        asyncio.run(Workbench(self.project).answer(step, answer))
        self.witness.note_filed(step, answer)
        self.trouble["answers from afar"] += 1

    def _decide(self, question):
        answer = question.recommended
        if isinstance(question, SignOff):
            answer = Sign(digest=question.digest)
            if self._chance(0.25):
                item = self.dice.choice(question.items)
                decision = Accept(item=item.id)
                if item.id.startswith("FR-") and "correct" in item.actions:
                    decision = Correct(item=item.id, text="The system shall triple a number.")
                answer = answer if question.objection(decision) else decision
        elif (
            isinstance(question, Choice) and question.progress and question.takes_words and self._chance(0.3)
        ):
            answer = Say(text=f"Clerks at desk {self.dice.randrange(10**6)}")
        self.witness.note_answer(question, answer)
        return answer

    def _edit_by_hand(self):
        files = self.witness.files()
        if paths := sorted(path for path in files if re.search(r"/(FR|CMP|TS)-[^/]*\.md$", path)):
            path, words = self.dice.choice(paths), f"Margin note {self.dice.randrange(10**9)}."
            (self.project / path).write_text(text := f"{files[path]}\n## Notes\n\n{words}\n")
            self.witness.note_edit(path, text, words)
            self.trouble["hand edits"] += 1

    def _move_aside(self, refusal):
        """The one refusal that this trouble may earn: an edit to a file of a write that a kill had cut short."""
        path, advice, _ = refusal.partition(" changed in the middle of a write")
        assert advice and (self.project / PENDING_WRITE).exists(), refusal
        self.witness.note_moved_aside(path)
        (self.project / path).unlink()
        self.trouble["edits in mid-write"] += 1

    def _serve(self, role, task, body):
        # Calls in parallel come in any order, so each has dice of its own.
        self._requests[role] += 1
        dice = random.Random(f"{self.seed} {role} {self._requests[role]}")
        # After three unfit replies the engine rightly pays for the step again.
        is_faulty = dice.random() < 0.12 and self._faults[role] < 2
        reply = dice.choice(_FAULTS) if is_faulty else self.play(role, task, body)
        self._faults[role] += is_faulty
        self.trouble["faults"] += is_faulty
        self.billed[role] += reply.status == 200
        if dice.random() < 0.03:
            self._life.kill()
        return reply

    def _chance(self, odds):
        return self.dice.random() < odds
