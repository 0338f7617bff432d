"""Small files that would unpack to far more than a corpus are refused, by a process with little memory."""

import gzip
import subprocess
import sys

import pytest

from saving import STORIES, open_document, pdf, rezipped, word, workbook, zipped

READ = """
import resource, sys
from pathlib import Path
from profinder import ProFinderError
from profinder.readers.files import read_corpus

resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
for path in sys.argv[1:]:
    try:
        print(path, sum(1 for _ in read_corpus(Path(path))), flush=True)
    except ProFinderError as error:
        print(error, flush=True)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="It caps memory in Linux's way")
def test_each_is_refused_with_its_limit(tmp_path):
    def far(book):
        book["Log"]["XFD1048576"] = "end"

    spaces, table = b" " * 2**26 + b"end", [["text"], STORIES[:1]]
    files = {
        "a.txt.gz": gzip.compress(spaces[: 2**20]) * 80,
        "a.zip": zipped({"a.txt": spaces}),
        "a.docx": word([" " * 55 * 2**20]),
        "a.xlsx": rezipped(workbook(Log=table), lambda part: part.replace(b"forklift", spaces)),
        "rows.xlsx": workbook(far, Log=table),
        "a.pdf": pdf([spaces]),
        "pages.pdf": pdf([b"q Q " * 2**20] * 15),
        "a.ods": open_document(
            table, 'table:number-rows-repeated="500000"', 'table:number-columns-repeated="16000"'
        ),
        "long.txt": b"word " * 2_000_001,
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    paths = [tmp_path / name for name in files]
    result = subprocess.run([sys.executable, "-c", READ, *paths], capture_output=True, text=True)
    refused = [line for line in result.stdout.splitlines() if "the limit is" in line]
    assert len(refused) == len(files), result.stdout + result.stderr
