"""Parsers: each turns one tool's file into a `Reading`. They know nothing of the spec set."""
