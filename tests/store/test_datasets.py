import hashlib
import io
import tarfile
import threading
import zipfile
from collections import Counter
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from experiments.benchmarks.datasets import casie, muc4
from profinder import ProFinderError
from profinder.store.datasets import Source, locate


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A data set on a loopback server, with no local copy."""
    monkeypatch.delenv("PROFINDER_DATA", raising=False)
    monkeypatch.setenv("PROFINDER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with tarfile.open(tmp_path / "toy.tar.gz", "w:gz") as archive:
        member = tarfile.TarInfo("toy/story")
        member.size = 4
        archive.addfile(member, io.BytesIO(b"rain"))
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        checksum = hashlib.sha256((tmp_path / "toy.tar.gz").read_bytes()).hexdigest()
        yield Source("toy", f"http://127.0.0.1:{server.server_port}/toy.tar.gz", checksum)
        server.shutdown()


def test_a_download_is_checked_unpacked_and_kept(served, tmp_path):
    assert (locate(served) / "story").read_text() == "rain"
    (tmp_path / "toy.tar.gz").unlink()
    assert (locate(served) / "story").read_text() == "rain"


def test_a_failed_download_says_which_file_to_put_where(served):
    with pytest.raises(ProFinderError, match=r"checksum is wrong.*toy\.tar\.gz, and set PROFINDER_DATA"):
        locate(Source("toy", served.url, "0" * 64))
    with pytest.raises(ProFinderError, match="Could not download"):
        locate(Source("toy", served.url + ".gone", served.sha256))


def test_a_local_archive_is_preferred(served, tmp_path, monkeypatch):
    monkeypatch.setenv("PROFINDER_DATA", str(tmp_path))
    assert (locate(Source("toy", served.url + ".gone", None)) / "story").read_text() == "rain"
    assert not (tmp_path / "toy").exists()


def test_a_zip_and_a_plain_file_download_too(served, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "toy-2.zip", "w") as archive:
        archive.writestr("toy/story", "snow")
    (tmp_path / "words.txt").write_text("hail")

    def source(name, file):
        return Source(
            name,
            served.url.replace("toy.tar.gz", file),
            hashlib.sha256((tmp_path / file).read_bytes()).hexdigest(),
        )

    assert (locate(source("toy", "toy-2.zip")) / "story").read_text() == "snow"
    assert locate(source("lists/words.txt", "words.txt")).read_text() == "hail"
    monkeypatch.setenv("PROFINDER_DATA", str(tmp_path))
    (tmp_path / "toy.tar.gz").unlink()
    assert (locate(Source("toy", "", None, alias="toy-2")) / "story").read_text() == "snow"


@pytest.mark.parametrize(
    ("split", "documents", "relevant", "entities"),
    [
        ("train", 1300, 694, [(794, 136), (1003, 125), (562, 54), (266, 31)]),
        ("dev", 200, 116, [(189, 33), (164, 35), (93, 8), (45, 5)]),
        ("test", 200, 125, [(167, 47), (159, 35), (101, 35), (55, 4)]),
    ],
)
def test_muc4s_gold_counts(real_data, split, documents, relevant, entities):
    folder = locate(muc4.SOURCE)
    texts, keys = muc4.read_documents(folder, split), muc4.read_keys(folder, split)
    counts = Counter((entity.role, entity.optional) for entity in keys)
    assert (len(texts), len({entity.doc_id for entity in keys})) == (documents, relevant)
    assert [(counts[role, False], counts[role, True]) for role in muc4.ROLES] == entities
    assert all(document.text.isupper() for document in texts)


def test_casies_gold_counts(real_data):
    articles = casie.read_casie(locate(casie.SOURCE))
    annotations = [annotation for article in articles for annotation in article.annotations]
    assert (len(articles), len(annotations), len({annotation[:2] for annotation in annotations})) == (
        1000,
        22_701,
        48,
    )
