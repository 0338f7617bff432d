"""Fills a user's sheet: learns its columns from the typed cells, and says how good they are."""
