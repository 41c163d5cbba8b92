"""From a brief to a written spec: python brief_to_spec.py BRIEF PROJECT"""

import asyncio
import sys

from gatework.core import Answer, Question, Workbench


def answer(question: Question) -> Answer:
    print(question.prompt)
    return question.recommended


outcome = asyncio.run(Workbench(sys.argv[2], backend="offline").spec(sys.argv[1], answer=answer))
print(outcome.status, [len(stage.artifacts) for stage in outcome.stages])
