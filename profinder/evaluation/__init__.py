"""Measures for any annotated corpus. `docs/evaluation.md` defines them."""
