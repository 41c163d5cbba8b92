"""Gatework as an MCP server, through which a host agent drives a run."""
