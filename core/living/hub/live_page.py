"""The hub's page, made again only when something that it shows has changed."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from threading import Lock

from ....validators.kinds import ROOT
from ....validators.specset import SpecSet
from ...errors import GateworkError, disk_errors_explained
from ...sdlc.store import read_set
from ..export.page import page
from ..export.report import Report
from .activity import Activity

# A run that is killed changes no file, so the page is made again this often in any case.
_SECONDS_TRUSTED = 30
_RUN_FILES = ("session.json", "cards/*.json", "runs/*/*.json*", "runs/*/waiting/*", "runs/*/inbox/*")


class LivePage:
    def __init__(self, project: Path) -> None:
        self._project, self._lock = project, Lock()
        self._report = Report(project, SpecSet({}))
        self._page, self._made_at = b"", 0.0
        self._stamps: list[object] = []

    def now(self) -> bytes:
        with self._lock:
            stamps = list(self._file_stamps())
            is_old = time.monotonic() - self._made_at > _SECONDS_TRUSTED
            if not self._page or is_old or stamps != self._stamps:
                self._page, self._stamps, self._made_at = self._render().encode(), stamps, time.monotonic()
            return self._page

    def _render(self) -> str:
        """A set may be half saved or half merged. Then the last one that could be read is shown, and why."""
        try:
            with disk_errors_explained():
                report = Report(self._project, read_set(self._project).parsed())
                text, self._report = self._with_activity(report), report
                return text
        except GateworkError as error:
            return self._with_activity(self._report, f"The spec is not up to date here: {error}")

    def _with_activity(self, report: Report, *troubles: str) -> str:
        questions = report.open_questions
        try:
            with disk_errors_explained():
                activity = Activity.of(self._project, questions)
        except GateworkError as error:
            activity, troubles = Activity(), (*troubles, f"The runs are not shown: {error}")
        return page(report, activity=activity, troubles=troubles)

    def _file_stamps(self) -> Iterator[object]:
        """What would differ if any file that the page shows were written."""
        spec = (f"{folder}/{name}" for folder, _, names in os.walk(self._project / ROOT) for name in names)
        runs = (path for pattern in _RUN_FILES for path in (self._project / ".rstack").glob(pattern))
        nodes = self._report.chain.nodes.values()
        code = (self._project / node.path for node in nodes if (node.kind, node.status) == ("file", "built"))
        for path in chain(spec, runs, code):
            with suppress(OSError, ValueError):
                status = os.lstat(path)
                yield path, status.st_mtime_ns, status.st_ctime_ns, status.st_size
