"""Reads TAC 2010's guided summarization data, for those who hold its licence.

Written from descriptions of the formats: it has not met the real files.
"""

import html
import io
import json
import re
import tarfile
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from xml.etree import ElementTree

from experiments.benchmarks.datasets.annotated import Annotated, Annotation
from profinder.errors import ProFinderError, warn_about
from profinder.readers.document import Document
from profinder.store.datasets import Source

SOURCE = Source(name="tac2010", url="https://tac.nist.gov/2010/Summarization/", sha256=None)

_ASPECTS = Path(__file__).parent / "data" / "tac_aspects.json"
_SUMMARY_NAME = r"D\d{4}-[AB]\.M\.100\.[A-Z]\.[A-Z]"


class Tac(NamedTuple):
    sources: list[Document]
    summaries: list[Annotated]


def read_tac(folder: Path) -> Tac:
    """`folder` holds NIST's archives, packed or not, and the topics file. An `aspects.json` there
    replaces our table of aspects. The folds are the even and the odd topics."""
    custom = folder / "aspects.json"
    aspects = json.loads((custom if custom.exists() else _ASPECTS).read_bytes())
    sources, pyramids, models, categories = {}, {}, set(), dict[str, str]()
    for path, content in _files(folder):
        if "topics" in path.name and ".xml" in path.name:
            categories |= read_topics(content.decode("latin-1"))
        elif re.fullmatch(r"D\d{4}[A-Z]-[AB]", path.parent.name):
            sources[f"{path.parent.name}/{path.name}"] = read_source(content.decode("latin-1"))
        elif path.parent.name == "pyramids":
            pyramids[path.name] = content
        elif path.parent.name == "models" and re.fullmatch(_SUMMARY_NAME, path.name):
            models.add(path.name)
    for found, what in ((categories, "topics file"), (sources, "source documents"), (pyramids, "pyramids")):
        if not found:
            raise ProFinderError(f"{folder} has none of TAC 2010's {what}.")

    summaries, unlabelled = [], list[str]()
    for name, content in sorted(pyramids.items()):
        if name[:5] not in categories:
            raise ProFinderError(f"The topics file lacks {name[:5]}, which the pyramid {name} is for.")
        summaries += read_pyramid(name, content, categories[name[:5]], aspects, unlabelled)
    warn_about(unlabelled, "content units have no known aspect, and are not scored")
    annotated = {summary.document.id for summary in summaries}
    warn_about(sorted(models - annotated), "model summaries are in no pyramid, and are not scored")
    return Tac([Document(name, text) for name, text in sorted(sources.items())], summaries)


def read_topics(text: str) -> dict[str, str]:
    """Each topic's number, as in D1001, and its category."""
    tags = (dict(re.findall(r'(\w+)\s*=\s*"([^"]*)"', tag)) for tag in re.findall(r"<topic\s([^>]*)>", text))
    return {
        tag["id"].strip()[:5]: tag["category"].strip() for tag in tags if {"id", "category"} <= tag.keys()
    }


def read_source(sgml: str) -> str:
    """The story's paragraphs, in either of AQUAINT's dialects. Neither is well-formed XML."""
    body = " ".join(re.findall(r"<TEXT>(.*?)</TEXT>", sgml, flags=re.DOTALL | re.IGNORECASE))
    parts = re.split(r"</?P>|\n\t", body, flags=re.IGNORECASE)
    plain = (re.sub(r"&\w+;", " ", html.unescape(re.sub(r"<[^>]*>", " ", part))) for part in parts)
    return "\n\n".join(" ".join(part.split()) for part in plain if part.strip())


def read_pyramid(
    name: str, content: bytes, category: str, aspects: Mapping[str, str], unlabelled: list[str]
) -> list[Annotated]:
    """The pyramid's summaries. Units without a known aspect are appended to `unlabelled`."""
    try:
        root = ElementTree.fromstring(content)
        text = "\n".join(line.text or "" for line in root.iterfind("text/line"))
        pattern = (root.findtext("startDocumentRegEx") or "").strip() or rf"[-\s]*{_SUMMARY_NAME}[-\s]*"
        headers = list(re.finditer(pattern, text))
    except (ElementTree.ParseError, re.error) as error:
        raise ProFinderError(f"The pyramid {name} can't be read ({error}).") from error
    if not headers:
        raise ProFinderError(f"The pyramid {name} has no summary headers.")

    spans = []
    for unit in root.iterfind("scu"):
        ending = re.search(r"(?:[(\[][^()\[\]]*[)\]][\s,]*)+$", unit.get("label", ""))
        codes = [code for code in re.findall(r"\d\.\d+", ending[0] if ending else "") if code in aspects]
        if not codes:
            unlabelled.append(f"{name}#{unit.get('uid')}")
        spans += [
            (aspects[code], *_locate(part, text))
            for code in codes
            for part in unit.iterfind("contributor/part")
        ]

    summaries = []
    for header, end in zip(headers, [*(h.start() for h in headers[1:]), len(text)], strict=True):
        start = header.end()
        annotations = tuple(
            Annotation(category, role, max(first, start) - start, min(last, end) - start)
            for role, first, last in spans
            if first < end and last > start
        )
        document = Document(header[0].strip("- \t\n"), text[start:end])
        summaries.append(Annotated(document, frozenset([category]), annotations, int(name[1:5]) % 2))
    return summaries


def _locate(part: ElementTree.Element, text: str) -> tuple[int, int]:
    """Offsets sometimes miss their words. Take the nearest place where those stand, ignoring spaces."""
    start, end = int(part.get("start", 0)), int(part.get("end", 0))
    letters = "".join(part.get("label", "").replace("&quot;", '"').split())
    places = (
        [match.span() for match in re.finditer(r"\s*".join(map(re.escape, letters)), text)] if letters else []
    )
    return min(places, key=lambda place: abs(place[0] - start), default=(start, end))


def _files(folder: Path) -> Iterator[tuple[PurePosixPath, bytes]]:
    for file in sorted(folder.rglob("*")):
        if file.is_file():
            yield from _unpacked(PurePosixPath(file.as_posix()), file.read_bytes())


def _unpacked(path: PurePosixPath, content: bytes) -> Iterator[tuple[PurePosixPath, bytes]]:
    """The file itself, or all that it holds. NIST ships an archive within an archive."""
    if path.name.startswith("."):
        return
    if not path.name.endswith((".tgz", ".tar.gz", ".tar")):
        yield path, content
        return
    try:
        with tarfile.open(fileobj=io.BytesIO(content)) as archive:
            for member in archive:
                if member.isfile() and (inner := archive.extractfile(member)):
                    yield from _unpacked(PurePosixPath(member.name), inner.read())
    except (tarfile.TarError, EOFError) as error:
        raise ProFinderError(f"{path} is not a whole tar archive.") from error
