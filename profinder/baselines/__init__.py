"""Systems to compare ProFinder with."""
