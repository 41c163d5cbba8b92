"""The user's repository."""
