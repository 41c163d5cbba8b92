"""A run of the spec stages, or of a change: its screen and its four panes."""
