"""The demo: a packaged recording, played in a new project."""
