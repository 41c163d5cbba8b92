"""Reads a code change as text: its signs of gaming, and mutants that probe its tests."""
