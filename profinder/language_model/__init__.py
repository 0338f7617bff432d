"""The user's own language model, which reads some of the texts and teaches the columns."""
