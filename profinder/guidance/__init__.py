"""Guidance from the user: named frames and slots with seed words, and labelled examples."""
