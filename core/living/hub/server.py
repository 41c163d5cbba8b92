"""Serves the one page. No request names a file, so none can be asked for."""

import errno
import hashlib
import re
import sys
from collections.abc import Generator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from threading import Thread
from typing import Any, cast

from ...errors import GateworkError
from ..export.page import policy
from .live_page import LivePage

# RStack's hub has this port too.
USUAL_PORT = 3008
_LOOPBACK = "127.0.0.1"
# Any other name may be a site that has pointed itself at this machine. Any port will do, for a tunnel's sake.
_OUR_HOST = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::[0-9]{1,5})?", re.IGNORECASE)
_SAFEGUARDS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
}


@contextmanager
def serving(project: Path, port: int | None) -> Generator[str]:
    """Gives the address. With no port it takes the usual one, or any other if that is in use."""
    if not project.is_dir():
        raise GateworkError(f"the project {project} is not a folder")
    with _bound(LivePage(project), port) as server:
        Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield f"http://{_LOOPBACK}:{server.server_address[1]}/"
        finally:
            server.shutdown()


class _Server(ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True

    def __init__(self, page: LivePage, port: int) -> None:
        super().__init__((_LOOPBACK, port), _Handler)
        self.page = page

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A browser that hangs up is no news."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server_version, sys_version = "Gatework", ""
    timeout = 10

    def parse_request(self) -> bool:
        """Every request passes through here, whatever its method."""
        if not super().parse_request():
            return False
        hosts = self.headers.get_all("Host") or []
        if len(hosts) != 1 or not _OUR_HOST.fullmatch(hosts[0].strip()):
            self._refuse(HTTPStatus.FORBIDDEN, "The hub answers only to localhost and 127.0.0.1.")
        elif self.command not in ("GET", "HEAD"):
            self._refuse(HTTPStatus.METHOD_NOT_ALLOWED, "The hub is read-only.", Allow="GET, HEAD")
        elif self.path.partition("?")[0] != "/":
            self._refuse(HTTPStatus.NOT_FOUND, "The hub has one page, at /.")
        else:
            return True
        return False

    def do_GET(self) -> None:
        page = cast("_Server", self.server).page.now()
        tag = f'"{hashlib.sha256(page).hexdigest()[:32]}"'
        if self.headers.get("If-None-Match") == tag:
            self._send(HTTPStatus.NOT_MODIFIED, "text/html", b"", ETag=tag)
        else:
            self._send(HTTPStatus.OK, "text/html", page, ETag=tag)

    do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """An open page asks every two seconds, which would fill the terminal."""

    def _refuse(self, status: HTTPStatus, reason: str, **headers: str) -> None:
        self._send(status, "text/plain", f"{reason}\n".encode(), **headers)

    def _send(self, status: HTTPStatus, kind: str, body: bytes, **headers: str) -> None:
        self.send_response(status)
        headers |= _SAFEGUARDS
        headers["Content-Security-Policy"] = f"{policy(is_live=True)}; frame-ancestors 'none'"
        if body:
            headers |= {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)


def _bound(page: LivePage, port: int | None) -> _Server:
    if port is not None and not 0 <= port <= 65535:
        raise GateworkError("a port is a number from 0 to 65535; 0 takes any that is free")
    try:
        return _Server(page, USUAL_PORT if port is None else port)
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return _bound(page, 0)
        raise GateworkError(
            f"port {port or USUAL_PORT} cannot be used: {error.strerror}; give another"
        ) from None
