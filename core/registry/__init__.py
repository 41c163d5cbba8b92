"""Agents, skills, prompts and plugins: ours and the project's, and which of them a role is given."""

from .registry import Registry as Registry
