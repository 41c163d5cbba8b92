"""sdlc_approve, which only asks. The answer comes from the person, never from the tool's arguments."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from mcp.server.elicitation import AcceptedElicitation, ElicitationResult
from mcp.server.mcpserver import Context, Elicit, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, Field

from ...core import Approval, GateworkError
from ...core.lifecycle.approvals import ALIASES, GRANT, asks_for
from ...core.running.replies import Replies
from ...validators.text import clean, one_line, shorten
from .driver import Driver
from .questions import as_text

LONGEST_MESSAGE = 12_000


class Consent(BaseModel):
    approve: bool = Field(default=False, description="Yes, I approve this.")


def approve_tool(driver: Driver) -> Callable[..., Awaitable[str]]:
    async def standing_of(artifact: str) -> Approval | None:
        name = ALIASES.get(artifact, artifact)
        try:
            approvals = {approval.artifact: approval for approval in await driver.workbench.approvals()}
        except GateworkError as error:
            raise ToolError(str(error)) from None
        if name not in approvals and name.partition(":")[0] == GRANT:
            return Approval(artifact=one_line(name), state="unsigned")
        return approvals.get(name)

    async def ask(
        context: Context[Any, Any], standing: Annotated[Approval | None, Resolve(standing_of)]
    ) -> Elicit[Consent] | Consent:
        can_ask = context.client_capabilities and context.client_capabilities.elicitation
        if not (can_ask and standing) or standing.state == "approved":
            return Consent()
        return Elicit(await _message(driver, standing), Consent)

    async def sdlc_approve(
        artifact: str,
        standing: Annotated[Approval | None, Resolve(standing_of)],
        consent: Annotated[ElicitationResult[Consent], Resolve(ask)],
    ) -> str:
        """Asks the person to approve requirements.json, architecture.md, qa-report.json, plan.md,
        release-readiness.json, or destructive-action[:TASK]. It cannot approve anything itself.
        """
        if standing is None:
            raise GateworkError(
                f"there is no {one_line(artifact)} to approve yet; sdlc_status says what waits"
            )
        if isinstance(consent, AcceptedElicitation) and consent.data.approve:
            await driver.workbench.approve(standing.artifact, digest=standing.digest or None)
        elif standing.state != "approved":
            return (
                f"{standing.artifact} is NOT approved. The person can run `gatework approve {standing.artifact}` "
                "in their own terminal, or sign in the workbench. Tell them, and wait until they have."
            )
        await driver.advance()
        return f"The person has approved {standing.artifact}."

    return sdlc_approve


async def _message(driver: Driver, standing: Approval) -> str:
    shown = standing.why
    if standing.state == "waiting":
        replies = Replies(driver.project)
        steps = [slip.step for slip in replies.inbox.waiting() if asks_for(slip) == standing.artifact]
        shown = "".join(as_text(question) for step, question in replies.questions().items() if step in steps)
    elif standing.artifact.startswith(GRANT):
        shown = "This lets agents run destructive commands, such as a forced push or a recursive delete, in this run."
    return clean(f"Approve {standing.artifact}? {standing.digest[:12]}\n\n{shorten(shown, LONGEST_MESSAGE)}")
