"""Governing a run: past runs, decisions, approvals, the timeline and the release."""
