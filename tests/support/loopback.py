"""A web server on the loopback address, which answers each POST with a function of the test's."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Loopback:
    """A subclass gives `answer(handler, body)`, and may choose a `protocol` that keeps connections open."""

    protocol = "HTTP/1.0"

    def __init__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.owner, self._server.handle_error = self, lambda *_: None
        self.address = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    @property
    def protocol_version(self):
        return self.server.owner.protocol

    def log_message(self, *_):
        pass

    def do_POST(self):
        self.server.owner.answer(self, json.loads(self.rfile.read(int(self.headers["content-length"]))))

    def send(self, status, text="", headers=None):
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(text.encode())
