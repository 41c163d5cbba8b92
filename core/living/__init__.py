"""The spec after its first day: what has gone stale, changing it, and the ways in and out."""
