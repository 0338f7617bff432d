"""Vocabularies and vectors: tables in, tensors out."""
