"""A planted corpus: one frame, with three groups of verbs and four of nouns."""

from dataclasses import replace

import pytest
import torch
from sklearn.metrics import adjusted_rand_score

from profinder.learning.trainer import Trainer
from profinder.learning.word_groups import cluster
from profinder.model.batch import FIRST_SLOT
from profinder.model.emissions import ARGUMENT_HEAD, EVENT_HEAD, LIGHTNESS, Categorical, WordDirection
from profinder.model.inference import decode
from profinder.settings.engine import LearningSettings, ModelSettings

from toys import categoricals, make_batch

SIZE, LIGHT = 13, 10
EMISSIONS = (
    *categoricals(SIZE),
    Categorical(LIGHTNESS, "event", 2, 0.01, 3.0),
    WordDirection("verb", "event", 4, 10.0, EVENT_HEAD),
    WordDirection("noun", "slot", 4, 10.0, ARGUMENT_HEAD),
)


def group(word):
    return (word - 1) // 3


@pytest.fixture(scope="module")
def corpus():
    """Every document tells the verbs' groups in the order 2, 0, 1, and then has a light verb."""
    generator = torch.Generator().manual_seed(0)

    def draw(count):
        return int(torch.randint(count, (), generator=generator))

    def clause(verb):
        return verb, [(1, 1 + draw(12), verb)]

    batch = make_batch(
        [[*(clause(1 + 3 * number + draw(3)) for number in (2, 0, 1)), clause(LIGHT)] for _ in range(80)]
    )
    vectors = torch.cat([torch.zeros(1, 4), torch.eye(4).repeat_interleave(3, 0)])
    return replace(
        batch,
        clause_features={
            **batch.clause_features,
            LIGHTNESS: (batch.clause_features[EVENT_HEAD] == LIGHT).long(),
        },
        argument_features={**batch.argument_features, FIRST_SLOT: 0 * batch.argument_type},
        lexicon={"verb": vectors, "noun": vectors},
    )


def learn(batch, learning=None, **model):
    model, learning = ModelSettings(1, **model), LearningSettings(**learning or {})
    return Trainer(EMISSIONS, model, learning, 0, batch.device).fit([batch])


def test_groups_of_words_become_events_and_slots_and_light_verbs_the_background(corpus, device):
    found = decode(learn(corpus.to(device)).model.to("cpu"), corpus)
    verbs, nouns = corpus.clause_features[EVENT_HEAD], corpus.argument_features[ARGUMENT_HEAD]
    assert found.background.tolist() == (verbs == LIGHT).tolist()
    assert adjusted_rand_score(group(verbs), found.event) == 1
    assert adjusted_rand_score(group(nouns)[~found.background], found.slot[~found.background]) == 1


def test_the_script_is_in_the_order_of_the_text(corpus):
    learned = learn(corpus)
    in_text_order = decode(learned.model, corpus).event[:3].tolist()
    events = learned.scripts.events
    assert events.script(sorted(in_text_order)) == in_text_order
    assert (events.opens[in_text_order].tolist(), events.closes[in_text_order].tolist()) == (
        [80, 0, 0],
        [0, 0, 80],
    )


def test_growth_stays_within_its_limits(corpus):
    free, bound = learn(corpus).model.layout, learn(corpus, max_events=3, max_slots=4).model.layout
    assert bound.n_events <= 3 < free.n_events
    assert bound.n_slots <= 4 < free.n_slots


def test_growth_leaves_room_for_splits(corpus):
    learned = learn(corpus, {"cycles": 1}, max_slots=6)
    grown = next(step.n_slots for step in learned.history if step.phase == "grow")
    assert grown < learned.model.layout.n_slots <= 6


def test_growth_makes_no_tensor_on_the_default_device(corpus):
    with torch.device("meta"):
        learned = learn(replace(corpus), backend="autograd")
    assert learned.model.layout == learn(corpus).model.layout


def test_a_frequent_word_does_not_keep_its_synonym_away():
    vectors = torch.nn.functional.normalize(torch.tensor([[1.0, 0.1], [0.0, 1.0], [1.0, 0.0]]), dim=1)
    groups = cluster(vectors, torch.tensor([1000.0, 5.0, 1000.0]), 0.5)
    assert groups.member[0] == groups.member[2] != groups.member[1]
    assert sorted(groups.weights.tolist()) == [5, 2000]
