"""The Textual workbench. It shows events and answers questions; the rules live in the core."""

import os

# Textual reads this on import. At its usual 60, a key often waits out a frame that the agents' streams have begun.
os.environ.setdefault("TEXTUAL_FPS", "120")
