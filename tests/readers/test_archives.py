"""An archive is read as a folder, whole or not at all."""

import gzip
import random

import pytest

from profinder import ProFinderError

from samples import TEXTS
from saving import STORIES, read, tarred, word, zipped

MEMBERS = {f"{at}.txt": story.encode() for at, story in enumerate(STORIES[:3])}


@pytest.mark.parametrize(("name", "pack"), [("a.zip", zipped), ("a.tar", tarred)])
def test_an_archive_is_a_folder_and_writes_nothing_outside_itself(tmp_path, name, pack):
    members = {"../up.txt": TEXTS[0].encode(), "may/a.docx": word(TEXTS[1:2])}
    assert [(d.id, d.text) for d in read(tmp_path, name, pack(members))] == [
        ("may/a", TEXTS[1]),
        ("up", TEXTS[0]),
    ]


@pytest.mark.parametrize(("name", "pack"), [("a.zip", zipped), ("a.tar", tarred)])
def test_members_keep_names_that_a_file_system_refuses(tmp_path, name, pack):
    ids = ["a" * 300, "b/" * 2100 + "c", "d", "d.txt/e", "\u00e9" * 130 + "/f"]
    members = {f"{doc_id}.txt": story.encode() for doc_id, story in zip(ids, STORIES, strict=False)}
    members[f"__MACOSX/._{ids[0]}.txt"] = b"\0"
    assert [(d.id, d.text) for d in read(tmp_path, name, pack(members))] == list(
        zip(ids, STORIES, strict=False)
    )


@pytest.mark.parametrize("length", [100, 512, 540, 1024, 1100, 2048, 3072])
def test_a_tar_that_is_cut_off_is_refused(tmp_path, length):
    with pytest.raises(ProFinderError, match=r"a\.tar is damaged"):
        read(tmp_path, "a.tar", tarred(MEMBERS)[:length])


@pytest.mark.parametrize("at", [1024, 2048])
def test_a_tar_with_a_broken_header_is_refused(tmp_path, at):
    content = bytearray(tarred(MEMBERS))
    content[at] ^= 1
    with pytest.raises(ProFinderError, match=r"a\.tar is damaged"):
        read(tmp_path, "a.tar", content)


PACKED = {
    "a.tar.gz": gzip.compress(tarred(MEMBERS), mtime=0),
    "a.tgz": gzip.compress(tarred(MEMBERS), 0, mtime=0),
    "a.txt.gz": gzip.compress(" ".join(STORIES).encode(), mtime=0),
    "a.zip": zipped(MEMBERS),
}


@pytest.mark.parametrize("name", PACKED)
def test_damage_to_a_compressed_file_never_gives_another_text(tmp_path, name):
    content, rng, refusals = PACKED[name], random.Random(0), 0
    texts = [d.text for d in read(tmp_path, name, content)]
    for trial in range(60):
        at = rng.randrange(len(content))
        changed = content[:at] + (bytes([content[at] ^ 16]) + content[at + 1 :] if trial % 2 else b"")
        try:
            assert [d.text for d in read(tmp_path, name, changed)] == texts
        except ProFinderError as error:
            assert f"{name} is damaged" in str(error) or "the limit is" in str(error)
            refusals += 1
    assert refusals > 30


def test_a_zip_whose_index_points_before_its_start_is_damaged(tmp_path):
    content = zipped({"a.txt": "A forklift struck the clerk."})
    with pytest.raises(ProFinderError, match="is damaged"):
        read(tmp_path, "a.zip", content[:10] + content[20:])
