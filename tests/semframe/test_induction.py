import gzip
import json
from itertools import combinations

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage

from profinder import ProFinderError, VerbClasses
from profinder.semframe import grouping, pairs
from profinder.semframe.clustering import average_link
from profinder.semframe.dictionary import Sense, read_dictionary
from profinder.semframe.induction import SemFrame
from profinder.semframe.mapping import map_synsets
from profinder.semframe.wordnet import read_wordnet
from profinder.settings.companions import InductionSettings

from lexicons import DICTIONARY, write_dictionary, write_wordnet


@pytest.fixture(scope="module")
def lexicon(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lexicon")
    return read_dictionary(write_dictionary(folder / "verbs.jsonl")), read_wordnet(
        write_wordnet(folder / "wordnet")
    )


def test_a_synset_maps_to_the_sense_that_shares_its_words(lexicon):
    senses, wordnet = lexicon
    mapped = {
        key: sorted(senses[at].id for at in positions)
        for key, positions in map_synsets(senses, wordnet, 0.1).items()
    }
    assert mapped["rescue%2:30:01::"] == ["free.1", "rescue.1", "save.1"]
    assert mapped["store%2:30:01::"] == ["hoard.1", "save.2", "store.1"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("definition_cluster", "save.1-rescue.1 save.2-store.1 free.1-ransom.1"),
        # Two synsets share "trial", and two others "save".
        ("gloss_cluster", "convict.1-acquit.1 save.1-save.2 save.1-store.1 save.1-hoard.1 save.2-rescue.1 rescue.1-store.1 rescue.1-hoard.1 save.2-free.1 free.1-store.1 free.1-hoard.1"),
        ("stem", "save.1-save.2 store.1-restore.1"),
        ("cross_reference", "save.1-rescue.1 save.2-hoard.1"),
        ("subject_field", "convict.1-acquit.1"),
        ("wordnet_direct", "save.1-help.1 rescue.1-help.1 free.1-help.1 save.1-ransom.1 rescue.1-ransom.1 free.1-ransom.1 ransom.1-pay.1 save.1-endanger.1 rescue.1-endanger.1 free.1-endanger.1 convict.1-acquit.1"),
        ("wordnet_extended", "help.1-ransom.1"),
        ("same_synset", "save.1-rescue.1 save.1-free.1 rescue.1-free.1 save.2-store.1 save.2-hoard.1 store.1-hoard.1"),
    ],
)  # fmt: skip
def test_each_source_of_pairs(lexicon, source, expected):
    senses, wordnet = lexicon
    found = pairs.all_pairs(
        senses, wordnet, map_synsets(senses, wordnet, 0.1), InductionSettings(definition_similarity=0.5)
    )
    assert {f"{senses[a].id}-{senses[b].id}" for a, b in found[source]} == set(expected.split())


def test_a_defining_verb_pairs_senses_unless_it_defines_too_many():
    definitions = [
        "To make a mark",
        "to cut or carve; to mark",
        "To carve in stone",
        "Mark with dots",
        "To make, or to cut",
        "?",
    ]
    senses = [
        Sense("", verb, definition)
        for verb, definition in zip(["make", "cut", "carve", "mark", "a", "b"], definitions, strict=True)
    ]
    assert set(pairs.same_defining_verb(senses, 40)) == {(0, 4), (1, 4), (1, 2), (1, 3)}
    assert not set(pairs.same_defining_verb(senses * 21, 40))


def test_a_pair_needs_enough_sources_or_enough_strength():
    found = {"stem": {(0, 1), (2, 3)}, "subject_field": {(0, 1)}, "same_synset": {(4, 5)}}
    kept = grouping.supported(found, InductionSettings(min_sources=2, min_strength=1.0))
    assert kept == {(0, 1): ["stem", "subject_field"], (4, 5): ["same_synset"]}


@pytest.mark.parametrize(
    ("overlap", "expected"),
    [(3, [[0, 1, 2], [1, 2, 3], [3, 4, 5]]), (2, [[0, 1, 2, 3], [3, 4, 5]]), (0.5, [[0, 1, 2, 3, 4, 5]])],
)
def test_cliques_merge_by_the_senses_that_they_share(overlap, expected):
    edges = {pair for clique in ([0, 1, 2], [1, 2, 3], [3, 4, 5], [6, 7]) for pair in combinations(clique, 2)}
    senses = [Sense("", verb, "") for verb in "abcdefgh"]
    assert grouping.framesets(edges, senses, overlap=overlap, min_verbs=3) == expected


@settings(max_examples=20, derandomize=True, deadline=None)
@given(seed=st.integers(0, 999), threshold=st.floats(0.2, 2))
def test_average_link_agrees_with_scipy(seed, threshold):
    vectors = np.random.default_rng(seed).random((15, 6)) ** 3
    labels = fcluster(
        linkage(10 - (vectors @ vectors.T)[np.triu_indices(15, 1)], "average"), 10 - threshold, "distance"
    )
    expected = sorted(np.flatnonzero(labels == label).tolist() for label in set(labels))
    assert average_link(scipy.sparse.csr_array(vectors), threshold) == expected


def test_classes_have_names_senses_and_evidence_whichever_copy_of_wordnet(lexicon, tmp_path):
    senses, wordnet = lexicon
    for name, copy in (
        ("a.json", wordnet),
        ("b.json", read_wordnet(write_wordnet(tmp_path / "other", shift=77))),
    ):
        SemFrame(senses, copy, InductionSettings(min_strength=1.0)).classes(2).save(tmp_path / name)
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()
    classes = VerbClasses.load(tmp_path / "a.json")
    rescuing, storing = classes.of(" Save")
    assert (rescuing.name, rescuing.noun, rescuing.verbs) == (
        "deliverance",
        "deliverance%1:03:01::",
        ["free", "rescue", "save"],
    )
    assert (storing.name, [sense.id for sense in storing.senses]) == (
        "storage",
        ["save.2", "store.1", "hoard.1"],
    )
    assert (rescuing.evidence[0].senses, rescuing.evidence[0].sources) == (
        ["save.1", "rescue.1"],
        ["definition_cluster", "cross_reference", "same_synset"],
    )
    assert classes.of("pay") == []


GCIDE = """\
Dunk \\Dunk\\ (d[u^][ng]k), v. t. [imp. & p. p. {Dunked}; p. pr. &
   vb. n. {Dunking}.] [Cf. {Dank}.]
   1. To dip in a liquid; to soak; as, to dunk bread. "Dunk it
      well." --Cook.
      [1913 Webster]

            A line of verse, to be left out.      --Poet.
      [1913 Webster]

   2. To sprinkle. [Obs.]
      [1913 Webster]

   3. (Naut. & Mil.) To lower quickly. See {Douse}.

   {To dunk out}, to leave.

   Syn: To dip; souse.

Dunk \\Dunk\\, n.
   A dip, in the sense of v. t.

Dunk \\Dunk\\, v. i.
   To bathe.

Dusken \\Dusk"en\\, v. t. [Obs.]
   To darken.
"""


@pytest.mark.parametrize("name", ["gcide.dict", "gcide.dict.dz"])
def test_gcide(tmp_path, name):
    (tmp_path / name).write_bytes(gzip.compress(GCIDE.encode()) if name.endswith("dz") else GCIDE.encode())
    assert read_dictionary(tmp_path / name) == [
        Sense(
            "dunk.1",
            "dunk",
            "To dip in a liquid; to soak",
            ("to dunk bread", "Dunk it well"),
            (),
            ("dip", "souse"),
        ),
        Sense("dunk.2", "dunk", "To lower quickly. See Douse", (), ("naut", "mil"), ("douse",)),
        Sense("dunk.3", "dunk", "To bathe"),
    ]


def test_a_dictionary_as_users_save_it(lexicon, tmp_path):
    typed = [
        {key.title(): value[0] if isinstance(value, list) else value for key, value in sense.items()}
        | {"Verb": sense["verb"].upper(), "page": 3, "id": None}
        for sense in DICTIONARY
    ]
    (tmp_path / "lines.txt").write_text("\r\n\r\n".join(map(json.dumps, typed)), encoding="utf-8-sig")
    (tmp_path / "array.json").write_text(json.dumps(typed, indent=2), encoding="utf-16")
    assert read_dictionary(tmp_path / "lines.txt") == read_dictionary(tmp_path / "array.json") == lexicon[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no verb senses"),
        ("verb,definition\nrun,to hurry", "line 1: not valid JSON"),
        ('{"verb": "run", "definition": "x"}\n{"verb": "walk"}', 'sense 2 needs a "verb" and a "definition"'),
        ('{"verb": "run", "definition": "x", "fields": [1]}', "must be a list of strings"),
        ('{"id": 7, "verb": "run", "definition": "x"}\n' * 2, "two senses have the id 7"),
    ],
)
def test_a_bad_dictionary_is_explained(tmp_path, content, message):
    (tmp_path / "verbs.jsonl").write_text(content)
    with pytest.raises(ProFinderError, match=message):
        read_dictionary(tmp_path / "verbs.jsonl")


@pytest.mark.parametrize(
    ("content", "message"),
    [("[", "damaged"), ('{"frames": []}', "not the classes.json"), ('{"format_version": 2}', "Upgrade")],
)
def test_a_bad_file_of_classes_is_explained(tmp_path, content, message):
    with pytest.raises(ProFinderError, match="profinder semframe"):
        VerbClasses.load(tmp_path)
    (tmp_path / "classes.json").write_text(content)
    with pytest.raises(ProFinderError, match=message):
        VerbClasses.load(tmp_path)
