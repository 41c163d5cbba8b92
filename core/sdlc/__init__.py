"""Reads and renders the files under .sdlc."""
