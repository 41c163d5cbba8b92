"""The keys that lead here from the set and from the board."""

from textual.binding import Binding

WAYS_IN = [
    Binding("G", "app.govern", "govern", tooltip="Past runs, decisions, approvals, the timeline, readiness"),
    Binding(
        "D", "app.govern('Decisions')", "decisions", show=False, tooltip="Add, resolve or waive decisions"
    ),
    Binding(
        "P", "app.govern('Approvals')", "approvals", show=False, tooltip="See and give approvals and grants"
    ),
    Binding(
        "T", "app.govern('Timeline')", "timeline and rollback", show=False, tooltip="See the run's history"
    ),
    Binding("Y", "app.govern('Readiness')", "readiness", show=False, tooltip="See how ready the release is"),
]
