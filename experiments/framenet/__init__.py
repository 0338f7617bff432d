"""The gold-span experiment of Fleischman and Hovy (2003). `job.py` is what the command calls."""
