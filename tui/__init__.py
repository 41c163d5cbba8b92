"""The Textual workbench. It shows events and answers questions; the rules live in the core."""
