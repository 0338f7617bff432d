from collections import Counter

import pytest

from profinder import ProFinderError
from profinder.framenet import release as framenet
from profinder.framenet.release import Element

from lexicons import annotated_sentences, write_framenet


@pytest.fixture
def release(tmp_path):
    return write_framenet(tmp_path / "framenet_v17")


def test_frames_list_their_roles_and_plain_units(release):
    assert framenet.read_frames(release)[1] == (
        3,
        "Storing",
        ("Agent", "Theme", "Location"),
        ("save.v", "store.v", "keep.v", "hoard.v"),
    )


def test_spans_are_half_open_and_null_instantiations_are_left_out(release):
    [sentence] = [s for s in framenet.read_sentences(release) if s.text == "Divers rescued a sailor ."]
    assert sentence[1:3] == ("document", "train")
    assert sentence.annotations == (
        (
            "rescue.v",
            "Rescuing",
            ((7, 14),),
            (Element(0, 6, "Agent", "NP", "Ext"), Element(15, 23, "Patient", "NP", "Obj")),
        ),
    )


def test_an_exemplar_that_repeats_a_held_out_document_is_dropped(release):
    sentences = framenet.read_sentences(release)
    copies = [s for s in sentences if s.text.lower() == "the jury convicted the driver of fraud ."]
    assert [(s.genre, s.part) for s in copies] == [("document", "test")]
    assert sum(s.genre == "exemplar" for s in sentences) == len(list(annotated_sentences())) - 1


def test_the_split_is_stable_and_ignores_case_and_spacing():
    parts = [framenet.part_of(f"Sentence number {n} .") for n in range(5000)]
    assert parts == [framenet.part_of(f"sentence  NUMBER {n}.") for n in range(5000)]
    assert Counter(parts) == {"dev": 486, "train": 3992, "test": 522}


def test_a_damaged_release_is_named(release):
    (release / "frame" / "Verdict.xml").write_text("<frame")
    with pytest.raises(ProFinderError, match=r"Verdict\.xml is damaged"):
        framenet.read_frames(release)
    with pytest.raises(ProFinderError, match="not a whole FrameNet release"):
        framenet.read_frames(release / "lu")
