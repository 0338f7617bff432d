"""The command that a report tells its reader to run, once they have checked cells."""

import re
import shlex
from collections.abc import Mapping
from operator import attrgetter
from pathlib import Path

from profinder.settings.jobs import FillConfig
from profinder.settings.section import Section

_NOT_KEPT = ("first_rows", "device", "n_jobs", "data.partition_size")


def next_fill(config: Section, folder: Path, changes: Mapping[str, object]) -> str:
    """`fill` with this run's settings and these changes, where None drops one, into a new folder.

    A server's settings are left out, as a report is passed on, and no text may be sent unasked.
    """
    ours, settings = config.declarations(), dict[str, object]()
    has_server = "reader.url" in ours and attrgetter("reader.url")(config)
    for key, field in FillConfig.declarations().items():
        is_kept = key in ours and key not in _NOT_KEPT and not (has_server and key.startswith("reader."))
        if is_kept and (value := attrgetter(key)(config)) != field.default:
            settings[key] = "null" if value is None else value
    stem, number = re.sub(r"-\d\d?$", "", folder.name), 2
    while (new := folder.with_name(f"{stem}-{number}")).exists() or new == folder:
        number += 1
    settings |= {**changes, "corrections": "corrections.csv", "hydra.run.dir": new}
    words = (f"{key}={_spelled(value)}" for key, value in settings.items() if value is not None)
    return " ".join(["profinder fill", *map(_quoted, words)])


def _spelled(value: object) -> str:
    if isinstance(value, Path):
        for start, spelling in ((Path.cwd(), ""), (Path.home(), "~/")):
            if value.absolute().is_relative_to(start):
                return spelling + value.absolute().relative_to(start).as_posix()
    if isinstance(value, list):
        return "[{}]".format(",".join(f"'{name}'" if "," in name else name for name in value))
    return str(value)


def _quoted(word: str) -> str:
    """Windows' shells read only double quotes, within which the others expand a few marks."""
    if re.fullmatch(r"[\w./=~:-]+", word):
        return word
    return shlex.quote(word) if re.search(r'["$`!]|\\\\|\\$', word) else f'"{word}"'
