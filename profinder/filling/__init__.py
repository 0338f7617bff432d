"""Fills a sheet's columns from the rows that the user has typed."""
