"""Proposes a codebook for a corpus."""
