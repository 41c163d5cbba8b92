"""The keys: what each does, a person's own choice of them, and why one is disabled."""
