from itertools import permutations

import pytest
import torch

from profinder.learning.ranks import add_up


@pytest.mark.parametrize("sign", [1, -1])
def test_a_sum_halfway_between_two_floats_is_the_same_in_any_order(sign):
    counts = [5.0, 1 + 2**-22, 3e-16, 3e-16]
    sums = {
        add_up([[torch.tensor([sign * count])] for count in order], list)[0].item()
        for order in permutations(counts)
    }
    assert sums == {sign * 6.0}


def test_a_sum_keeps_its_parts_types_and_infinities():
    part = [torch.tensor([0.1, -torch.inf]), torch.tensor(0.1, dtype=torch.float64), torch.tensor([3])]
    totals = add_up(([tensor.clone() for tensor in part] for _ in range(2)), list)
    torch.testing.assert_close(totals, [2 * tensor for tensor in part], rtol=0, atol=0)
