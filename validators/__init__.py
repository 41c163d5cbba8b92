"""Artifact schemas, their parser and every rule that needs no model: pure functions of text."""
