"""A way in for existing code: its tests are run, and its requirements and design are drafted from its files."""
