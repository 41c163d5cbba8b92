"""What the back ends that speak HTTP share when a call goes wrong."""

import httpx2

from ...validators.text import one_line, shorten
from .base import BackendError

LONGEST_RETRY_WAIT = 30.0
CUT_OFF = "the reply was cut off at the length limit; give the whole of it, more briefly"
ENDED_EARLY = "the stream ended before the reply was complete"


def failure(reason: str, *secrets: str | None) -> BackendError:
    for secret in filter(None, secrets):
        reason = reason.replace(secret, "[key removed]")
    return BackendError(shorten(one_line(reason), 400))


def retry_note(response: httpx2.Response) -> str:
    wait = response.headers.get("retry-after")
    return f"; retry after {wait} s" if wait else ""


async def refuse_long_waits(response: httpx2.Response) -> None:
    """An SDK would sleep through a long retry-after in silence. A pause tells the user why."""
    wait = response.headers.get("retry-after")
    if wait and not (wait.replace(".", "", 1).isdigit() and float(wait) <= LONGEST_RETRY_WAIT):
        response.headers["x-should-retry"] = "false"
