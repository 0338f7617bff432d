"""Text in, clauses and their tensors out."""
