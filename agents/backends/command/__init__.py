"""The `command` back end: a coding CLI that the user already has, one process for each step."""
