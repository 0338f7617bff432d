"""The jobs behind the commands. Only this folder and the entry points know Hydra."""
