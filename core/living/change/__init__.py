"""A change to a signed spec: only what it touches goes through the specialists, and one diff is signed."""
