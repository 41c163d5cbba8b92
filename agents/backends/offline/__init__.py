"""Built-in rules that sort the user's own words. No model is used."""
