"""Other systems, which see ProFinder's clauses and go through its scorers."""
