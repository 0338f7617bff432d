"""A trained model: its description and names, its rules and edits, and its assignments to new text."""
