"""Starts, EM and split-merge. Tensors only: nothing here imports spaCy, Hydra or wandb."""
