"""Who does the thinking. Each back end performs one turn."""
