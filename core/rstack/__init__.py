"""The run folders under .rstack."""
