"""Runs a pipeline so that it can stop anywhere and go on without repeating itself."""
