"""Writes the tables as CSV, JSON Lines, Parquet and workbooks."""
