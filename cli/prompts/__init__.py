"""A run's questions as plain prompts, on standard error. Each kind has a `show` and an `interpret`."""
