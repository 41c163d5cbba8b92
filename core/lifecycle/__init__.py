"""Decisions, readiness, approvals, rollback, release and memory."""
