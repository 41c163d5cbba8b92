"""Requirements from Spec Kit, OpenSpec, Kiro and spreadsheets, in their own words and with no model."""
