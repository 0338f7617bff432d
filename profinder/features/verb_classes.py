"""SemFrame's classes, and their file. The main job reads that file, and needs none of the lexicons."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from profinder.errors import ProFinderError
from profinder.store.files import write_bytes

_FORMAT, _VERSION = "profinder-verb-classes", 1


@dataclass(frozen=True)
class Member:
    """A dictionary sense. `rank` is its place among its verb's, and `synsets` are WordNet sense keys."""

    id: str
    verb: str
    rank: int
    definition: str
    synsets: list[str]


@dataclass(frozen=True)
class Link:
    """Two of a class's senses, and the sources that pair them."""

    senses: list[str]
    sources: list[str]


@dataclass(frozen=True)
class VerbClass:
    """A class of verb senses. `noun` is the sense key of the WordNet noun that named it, if any did."""

    id: str
    name: str
    noun: str | None
    senses: list[Member]
    evidence: list[Link]

    @property
    def verbs(self) -> list[str]:
        return sorted({sense.verb for sense in self.senses})


class VerbClasses:
    """Overlapping classes of verb senses. Iterate over them, or look a verb up with `of`."""

    def __init__(self, classes: Iterable[VerbClass]) -> None:
        self._classes = list(classes)
        self._by_verb: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
        for at, verb_class in enumerate(self._classes):
            for verb in verb_class.verbs:
                rank = min(sense.rank for sense in verb_class.senses if sense.verb == verb)
                self._by_verb[verb].append((rank, -len(verb_class.senses), at))

    def __iter__(self) -> Iterator[VerbClass]:
        return iter(self._classes)

    def __len__(self) -> int:
        return len(self._classes)

    def of(self, verb: str, *, first_sense: bool = False) -> list[VerbClass]:
        """A verb's classes, by its base form. Those of its earlier senses come first, and then the larger.

        `first_sense` keeps only those of the first sense that has any.
        """
        found = sorted(self._by_verb.get(verb.strip().lower(), ()))
        return [self._classes[at] for rank, _, at in found if not first_sense or rank == found[0][0]]

    def save(self, path: str | os.PathLike[str]) -> None:
        lines = ",\n".join(json.dumps(asdict(verb_class)) for verb_class in self._classes)
        content = f'{{"format": "{_FORMAT}", "format_version": {_VERSION}, "classes": [\n{lines}\n]}}\n'
        write_bytes(Path(path), content.encode())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "VerbClasses":
        """Read `classes.json`, given that file or the folder of the run that wrote it."""
        file = Path(path).expanduser()
        file = file / "classes.json" if file.is_dir() else file
        if not file.is_file():
            raise ProFinderError(f"There are no verb classes in {path}. Build them with: profinder semframe")
        try:
            stored = json.loads(file.read_bytes())
            if stored["format_version"] > _VERSION:
                raise ProFinderError(f"{file} is from a later ProFinder. Upgrade ProFinder to open it.")
            return cls(
                VerbClass(
                    record["id"],
                    record["name"],
                    record["noun"],
                    [Member(**sense) for sense in record["senses"]],
                    [Link(**link) for link in record["evidence"]],
                )
                for record in stored["classes"]
            )
        except ProFinderError:
            raise
        except (ValueError, KeyError, TypeError) as error:
            raise ProFinderError(
                f"{file} is damaged, or is not the classes.json of a SemFrame run."
            ) from error
