"""Headless Chromium, driven over its DevTools pipe. It can resolve no name, so it reaches only loopback."""

import json
import shutil
import subprocess
from contextlib import contextmanager

CHROMIUM = shutil.which("chromium")
_FLAGS = (
    *("--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
    *("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--remote-debugging-pipe"),
)


@contextmanager
def browser(profile):
    # It reads commands from descriptor 3, and answers on 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "-", CHROMIUM, *_FLAGS]
    pipe = subprocess.PIPE
    with subprocess.Popen([*command, f"--user-data-dir={profile}"], stdin=pipe, stdout=pipe) as process:
        try:
            yield Tab(process)
        finally:
            process.terminate()


class Tab:
    def __init__(self, process):
        self._process, self._unread, self._sent, self._session, self._events = process, b"", 0, {}, []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Network", "Log", "Runtime"):
            self.call(f"{domain}.enable")

    @property
    def requests(self):
        return {one["request"]["url"] for one in self._of("Network.requestWillBeSent")}

    @property
    def complaints(self):
        """Errors in scripts, and all that the page's policy refused."""
        logged = (one["entry"] for one in self._of("Log.entryAdded"))
        return [*self._of("Runtime.exceptionThrown"), *(one for one in logged if one["source"] == "security")]

    def open(self, address, width=1400, height=1000):
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )
        loads = len(self._of("Page.loadEventFired"))
        self.call("Page.navigate", url=address)
        while len(self._of("Page.loadEventFired")) == loads:
            self._events.append(self._received())

    def value(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def shown(self, selector, said="one.id"):
        return self.value(
            f"[...document.querySelectorAll({selector!r})].filter(one => one.checkVisibility()).map(one => {said})"
        )

    def until(self, condition):
        self.value(f"new Promise(done => setInterval(() => ({condition}) && done(), 50))")

    def search(self, words):
        self.value("document.getElementById('search').select()")
        self.call("Input.insertText", text=words)

    def call(self, method, **params):
        self._sent += 1
        message = {"id": self._sent, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while (reply := self._received()).get("id") != self._sent:
            self._events.append(reply)
        assert "error" not in reply, reply
        return reply["result"]

    def _of(self, method):
        return [event["params"] for event in self._events if event.get("method") == method]

    def _received(self):
        while b"\0" not in self._unread:
            more = self._process.stdout.read1()
            assert more, "Chromium has gone"
            self._unread += more
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)
