"""What a teacher, and the induced roles, add to `fill` on the coded sheets. Prints a table.

python -m experiments.teacher                        # a simulated teacher, on all seven sheets
python -m experiments.teacher URL MODEL ROWS SHEET...  # a server's model, on each sheet's last ROWS rows
"""

import json
import random
import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace

from experiments.incidents import assigned_texts
from experiments.trials import SHEETS, coded_sheet
from profinder import pipeline
from profinder.evaluation.coded_sheet import CodedSheet
from profinder.evaluation.filling import filled
from profinder.filling.filler import Filler
from profinder.language_model.prompt import Request
from profinder.language_model.teacher import Teacher
from profinder.report.markdown import markdown_table
from profinder.settings.model import ReaderSettings

_WRONG, _SHARE = 0.1, 4  # A teacher reads one text in so many.


class Simulated:
    """It replies with the coded values. A tenth of its cells are another row's, which differs."""

    def __init__(self, coded: CodedSheet) -> None:
        self.name, self.identity, self._coded = "the simulation", (random.random(),), coded
        self._rows = {_plain(document.text): at for at, document in enumerate(coded.sheet.documents)}

    def ask(self, requests: Sequence[Request], keep: Callable[[int, str], None]) -> None:
        """It quotes the text's opening for every cell. It doesn't know a text that was cut to an excerpt."""
        for number, request in enumerate(requests):
            at = self._rows.get(text := _plain(request.text))
            cells = {} if at is None else {title: self._cell(title, at) for title in request.columns}
            keep(
                number,
                json.dumps({title: {"quote": text[:60], "answer": cell} for title, cell in cells.items()}),
            )

    def _cell(self, title: str, at: int) -> list[str]:
        cells, draw = self._coded.cells[title], random.Random(f"{title} {at}")
        cell = draw.choice([c for c in cells if c != cells[at]]) if draw.random() < _WRONG else cells[at]
        return [part.strip() for part in cell.split(";")] if self._coded.specs[title].many else [cell]


def _plain(text: str) -> str:
    return " ".join(text.lower().split())


def simulated(name: str) -> list[object]:
    coded = coded_sheet(name)
    trained, parsed, assigned = assigned_texts(coded.sheet.documents)
    plain = Filler(trained, ReaderSettings())
    taught = Filler(pipeline.with_roles(trained, parsed, assigned), ReaderSettings())
    vars(taught)["teacher"] = Teacher(Simulated(coded), len(coded.sheet.rows) // _SHARE)  # type: ignore[arg-type]
    return [
        name,
        *(f"{filled(coded, coded.specs, 0, filler, assigned)['mean']:.1f}" for filler in (plain, taught)),
    ]


def served(url: str, model: str, n_rows: int, name: str) -> list[object]:
    """The model reads a quarter of the rows first, since all that it has read counts in a later run."""
    whole, cells = coded_sheet(name), list[str]()
    sheet = replace(
        whole.sheet, **{key: getattr(whole.sheet, key)[-n_rows:] for key in ("rows", "documents", "places")}
    )
    coded = _AllScored(
        sheet, {title: column[-n_rows:] for title, column in whole.cells.items()}, whole.specs, range(n_rows)
    )
    trained, parsed, assigned = assigned_texts(sheet.documents)
    trained = pipeline.with_roles(trained, parsed, assigned)
    for reader in (
        ReaderSettings(),
        *(ReaderSettings(model, url=url, max_texts=n) for n in (n_rows // _SHARE, n_rows)),
    ):
        f1 = filled(coded, coded.specs, 0, filler := Filler(trained, reader), assigned)["mean"]
        cells.append(f"{f1:.1f}" + (f" ({filler.teacher.requests} new requests)" if filler.teacher else ""))
    return [name, *cells]


class _AllScored(CodedSheet):
    @property
    def scored(self) -> Sequence[int]:
        return self.coded


def main(arguments: Sequence[str]) -> None:
    warnings.simplefilter("ignore")
    if arguments:
        url, model, n_rows, *names = arguments
        rows = [served(url, model, int(n_rows), name) for name in names]
        print(markdown_table(["F1", "no teacher", "it reads a quarter", "it reads every row"], rows))
    else:
        print(markdown_table(["F1", "no roles", "the simulated teacher"], list(map(simulated, SHEETS))))


if __name__ == "__main__":
    main(sys.argv[1:])
