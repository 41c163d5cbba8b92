"""A spec after its first day: what is in doubt, changes, the trace, and other ways in."""
