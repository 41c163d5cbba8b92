"""The keys that lead here from the set and from the board."""

from textual.binding import Binding

DOUBTS = Binding("w", "doubts", "doubts", tooltip="See what is in doubt, and sign it or have it revised")
TRACE = Binding("t", "trace", "trace", tooltip="Walk up and down the chain from this item")
CHANGE = Binding("C", "app.change", "change", tooltip="Ask for a change; only what it touches is revised")
QUICK = Binding("F", "app.quick", "quick job", tooltip="Fix a bug, or do a small job, as one card")
