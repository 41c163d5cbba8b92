"""Gatework inside another agent: setting a project up for it, and answering its hooks."""
