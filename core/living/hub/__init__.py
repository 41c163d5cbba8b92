"""The exported page, live and read-only, on loopback."""
