"""The colour themes and the stylesheet."""
