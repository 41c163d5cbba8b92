"""What a destructive action needs before it may happen. A hook pays for these imports on every tool call."""
