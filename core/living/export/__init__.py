"""The spec for readers who have no Gatework: a page, a Markdown file and a spreadsheet."""
