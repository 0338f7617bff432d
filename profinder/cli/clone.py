"""Imports the papers' experiments, which are in the repository's `experiments/` and are not installed."""

import json
import sys
from importlib import import_module, metadata
from types import ModuleType
from urllib.parse import urlparse
from urllib.request import url2pathname

from profinder.errors import ProFinderError


def import_experiment(name: str) -> ModuleType:
    """The module `experiments.NAME`, from the clone that ProFinder was installed from (PEP 610)."""
    origin = metadata.distribution("profinder").read_text("direct_url.json")
    if origin and (folder := url2pathname(urlparse(json.loads(origin)["url"]).path)) not in sys.path:
        sys.path.append(folder)
    try:
        return import_module(f"experiments.{name}")
    except ModuleNotFoundError as error:
        if not str(error.name).startswith("experiments"):
            raise
        raise ProFinderError(
            "The papers' experiments need ProFinder's repository. In a clone of it, run: pip install ."
        ) from error
