"""Finds the reports of one incident, and makes one row of them."""
