"""The probabilistic model. Tensors only: nothing here imports spaCy, Hydra or wandb."""
