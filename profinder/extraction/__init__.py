"""A trained model's findings: assignments, descriptions, names and the rows that users read."""
