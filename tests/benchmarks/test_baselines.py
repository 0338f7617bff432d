from collections import Counter

import polars as pl

from experiments.benchmarks.baselines.clustering import Position, cluster_events, cluster_positions
from profinder.settings.jobs import BaselineSettings


def test_event_words_cluster_with_those_in_nearby_sentences():
    """All four words share every document, but the pairs are four sentences apart."""
    sentences = [["burn", "rescue"], ["a"], ["b"], ["c"], ["vote"], ["elect"]]
    clauses = pl.DataFrame(
        {"document": n, "whole_start": i, "lemma": word if len(word) > 1 else f"{word}{n}"}
        for n in range(5)
        for i, sentence in enumerate(sentences)
        for word in sentence
    )
    found = cluster_events(clauses, BaselineSettings(min_count=5, cluster_size=2))
    assert found["burn"] == found["rescue"] != found["vote"] == found["elect"]


def test_a_verbs_subject_and_object_stay_apart():
    positions = [
        Position(*caseframe, "animate")
        for caseframe in (("sue", "nsubj"), ("sue", "dobj"), ("accuse", "dobj"))
    ]
    heads = dict(zip(positions, [Counter(firm=5, union=1), Counter(firm=5), Counter(firm=9)], strict=True))
    partners = {position: Counter(other=1) if i else Counter(first=1) for i, position in enumerate(positions)}
    assert sorted(cluster_positions(positions, heads, partners, 0.0), key=len) == [
        positions[:1],
        positions[1:],
    ]
