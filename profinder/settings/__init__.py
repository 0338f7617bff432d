"""Every setting, with its type, default and description.

Hydra's defaults and `--help` are made from these classes. They import no large library, so that a bad
value fails at once.
"""
