from collections import Counter

from profinder.benchmarks.baselines.clustering import Position, cluster_events, cluster_positions
from profinder.benchmarks.baselines.settings import BaselineSettings
from profinder.text.clause import Clause
from profinder.features.symbols import View
from profinder.features.settings import ClauseSettings


def test_event_words_cluster_with_those_in_nearby_sentences():
    """All four words share every document, but the pairs are four sentences apart."""
    sentences = [["burn", "rescue"], ["a"], ["b"], ["c"], ["vote"], ["elect"]]
    views = [
        View(
            [
                Clause(word if len(word) > 1 else f"{word}{n}", False, "VB", (i, i), (i, i), ())
                for i, own in enumerate(sentences)
                for word in own
            ],
            ClauseSettings(),
            {},
        )
        for n in range(5)
    ]
    found = cluster_events(views, BaselineSettings(min_count=5, cluster_size=2))
    assert found["burn"] == found["rescue"] != found["vote"] == found["elect"]


def test_a_verbs_subject_and_object_stay_apart():
    positions = [
        Position(*caseframe, "animate")
        for caseframe in (("sue", "nsubj"), ("sue", "dobj"), ("accuse", "dobj"))
    ]
    heads = dict(zip(positions, [Counter(firm=5, union=1), Counter(firm=5), Counter(firm=9)], strict=True))
    partners = {position: Counter(other=1) if i else Counter(own=1) for i, position in enumerate(positions)}
    assert sorted(cluster_positions(positions, heads, partners, 0.0), key=len) == [
        positions[:1],
        positions[1:],
    ]
