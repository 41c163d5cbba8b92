"""Says whether a shell command, or a write to a path, is destructive. Nothing here runs or reads anything."""
