"""The report: one file that works offline. It holds the modules in `page/`, and their packed data."""

import base64
import gzip
import json
import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from profinder.linking.links import Links
from profinder.report.digest import Digest, Digester
from profinder.report.packing import packed
from profinder.report.review import Review, merged_incidents, packed_review, packed_totals
from profinder.report.table import WRITTEN, headings_of, own_headings
from profinder.settings.jobs import OutputSettings
from profinder.store.corpus import Corpus
from profinder.store.files import write_bytes
from profinder.store.tables import Partition
from profinder.table.table import Row, Table
from profinder.trained.description import Event, Frame, Slot

PAGE = Path(__file__).with_name("page")
_BYTES_A_COUNT = 60  # So that the counts of what is left out take about a tenth of the page.


class Report:
    """Builds the page from the partitions, which are added in order. `digest` is what it keeps of them."""

    def __init__(self, table: Table, corpus: Corpus, output: OutputSettings, review: Review) -> None:
        filled, self._audit = review.filled, review.audit(corpus)
        quality = {one.column: one._asdict() for one in filled.estimates} if filled else {}
        self._table, self._trained, self._review = table, table.trained, review
        self._wanted, size = review.wanted(self._audit), int(output.report_mb * 1e6)
        self._digester = Digester(corpus, size, filled.own_titles if filled else (), self._wanted)
        self._filled = headings_of(table, quality)
        self._headings = [*self._filled, *own_headings([*self._digester.own, WRITTEN], self._filled)]
        self.digest: Digest | None = None

    def add(self, partition: Partition, rows: Sequence[Row]) -> None:
        self._extend([self._digester.of(partition, rows, self._filled)])

    def write(self, path: Path, title: str, links: Links, later: Iterable[Digest | None] = ()) -> None:
        """Write the page. `later` are the digests of the rest of the corpus, which other processes made."""
        self._extend(later)
        digest, size = self.digest, self._digester.size
        assert digest
        totals, merged = (
            packed_totals(self._review.filled, self._digester.own),
            merged_incidents(self._table, links),
        )

        def content(digest: Digest) -> dict[str, Any]:
            ids = [links.ids.get(key) for key in digest.lines["document", "incident"].iter_rows()]
            incidents = {"ids": ids, "merged": {id: merged[id] for id in ids if id in merged}}
            return {"title": title, "totals": totals, "incidents": incidents, **self._content(digest)}

        while len(page := self._page(content(digest))) > size and len(digest.lines):
            digest = digest.thinned(0.95 * size / len(page), self._wanted)
        write_bytes(path, page)

    def _extend(self, parts: Iterable[Digest | None]) -> None:
        for part in filter(None, parts):
            self.digest = self.digest.followed_by(part) if self.digest else part

    def _content(self, digest: Digest) -> dict[str, Any]:
        trained, digester = self._trained, self._digester
        return {
            "megabytes": digester.size / 1e6,
            "tooLong": {
                "characters": digester.longest,
                "count": len(digester.too_long),
                "ids": digester.too_long[:20],
            },
            "frames": [self._frame(frame) for frame in trained.frames],
            "kinds": [{"id": kind.id, "name": kind.name, "words": kind.words} for kind in trained.kinds],
            "history": [
                [step.phase, round(step.log_likelihood, 3), step.n_events, step.n_slots]
                for step in trained.history
            ],
            "review": packed_review(self._review, self._audit, digest.lines, self._filled),
            **packed(digest, self._headings, trained.frames, digester.size // _BYTES_A_COUNT),
        }

    def _page(self, content: Mapping[str, Any]) -> bytes:
        encoded = json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
        environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader(PAGE), autoescape=True, undefined=jinja2.StrictUndefined
        )
        page = environment.get_template("report.html").render(
            title=content["title"],
            frames=self._trained.content_frames,
            styles=[file.name for file in sorted(PAGE.glob("*.css"))],
            licences=[file.read_text(encoding="utf-8") for file in sorted(PAGE.glob("vendor/*.LICENSE"))],
            modules=_modules(),
            data=base64.b64encode(gzip.compress(encoded, 5, mtime=0)).decode(),
        )
        return page.encode(errors="replace")

    def _frame(self, frame: Frame) -> dict[str, Any]:
        def member(part: Event | Slot) -> dict[str, Any]:
            is_voted = part.vote and part.vote.name == part.name
            return {
                "id": part.id,
                "name": part.name,
                "isNamed": part.id in self._trained.chosen_names,
                "vote": [part.vote.source, part.vote.share] if part.vote and is_voted else None,
                "lineage": part.lineage,
            }

        return {
            "id": frame.id,
            "name": frame.name,
            "kinds": sorted(self._trained.kinds_of(frame.id)),
            "columns": list(self._table.shown(frame.id).columns),
            "script": frame.script,
            "outline": frame.outline,
            "events": list(map(member, frame.events)),
            "slots": [member(slot) | {"seeds": list(slot.caseframes)} for slot in frame.slots],
        }


def _modules() -> dict[str, str]:
    """An import map. A page from `file://` can fetch no module, so each address holds its own code."""
    found = {}
    for file in sorted(PAGE.rglob("*.js")):
        name = file.relative_to(PAGE).as_posix()
        code = re.sub(
            r'(?<=from ")\.[\w./-]+(?=";)',
            lambda path: posixpath.normpath(posixpath.join(posixpath.dirname(name), path[0])),  # noqa: B023
            file.read_text(encoding="utf-8"),
        )
        found[name] = "data:text/javascript;charset=utf-8;base64," + base64.b64encode(code.encode()).decode()
    return found | {"preact": found["vendor/preact.js"]}
