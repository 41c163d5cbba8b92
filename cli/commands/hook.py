"""gatework hook, which is what a host runs at each of its events."""

import sys
from argparse import Namespace

from ...core.hosts.hooks import answer
from ..output import remark, write


def hook(arguments: Namespace) -> int:
    reply = answer(arguments.event, sys.stdin.buffer.read(), arguments.project)
    write(reply.output)
    if reply.complaint:
        remark(reply.complaint)
    return reply.status
