"""The tables that users read, made from a model's assignments: extractions, templates and incidents."""
