"""Draws a C4 diagram with no browser, no Mermaid and no network."""
