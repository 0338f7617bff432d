"""The commands. Nothing else knows Hydra."""

from profinder.cli.commands import main

__all__ = ["main"]
