"""Reads the YAML files that users write: guidance, edits and codebooks."""

from pathlib import Path
from typing import Any

import yaml

from profinder.errors import ProFinderError
from profinder.readers.decoding import read_text


def load_yaml(path: Path) -> Any:
    try:
        # Everything stays a string: a seed "no" is not false, and a document 007 is not 7.
        return yaml.load(read_text(path.expanduser()), Loader=yaml.BaseLoader)
    except OSError as error:
        raise ProFinderError(f"{path}: {error.strerror}.") from error
    except yaml.YAMLError as error:
        raise ProFinderError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
