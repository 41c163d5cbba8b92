"""Repairs a merge of two branches that each gave out the same ID."""
