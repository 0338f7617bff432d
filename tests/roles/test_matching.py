import itertools

import numpy as np
import pytest

from profinder.roles.matching import posterior


def enumerated(scores):
    """The marginals of one incident, from every way to give each role an item of its own or none."""
    n_items, n_roles = scores.shape
    marginals, total = np.zeros_like(scores), 0.0
    for choice in itertools.product([None, *range(n_items)], repeat=n_roles):
        pairs = [(item, role) for role, item in enumerate(choice) if item is not None]
        if len({item for item, _ in pairs}) == len(pairs):
            total += (weight := np.prod([np.exp(scores[pair]) / n_items for pair in pairs]))
            for pair in pairs:
                marginals[pair] += weight
    return marginals / total


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("shape", "error"), [((4, 1), 1e-9), ((1, 4), 1e-9), ((5, 3), 0.1)])
def test_marginals_are_those_of_all_matchings(seed, shape, error):
    draw = np.random.default_rng(seed)
    first, second = draw.normal(0, 2, (2, *shape))
    found = posterior(np.vstack([first, second]), np.repeat([0, 1], shape[0]))
    np.testing.assert_allclose(found, np.vstack([enumerated(first), enumerated(second)]), atol=error)


def test_an_entity_that_suits_two_roles_leaves_one_to_the_next_best():
    found = posterior(np.array([[12.0, 10.0], [0.0, 7.0]]), np.zeros(2, int))
    assert found[0, 0] > 0.95 and found[1, 1] > 0.95
