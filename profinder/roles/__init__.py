"""The roles that a frame's participants have, which become the table's columns."""
