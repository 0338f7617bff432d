"""Edits an .xlsx file in place. A part that needs no change is copied byte for byte."""
