"""The gate. It needs git and the project's runner: no model, and no .sdlc."""
