import torch

from profinder.learning.scripts import Precedence


def test_a_script_follows_clear_majorities_where_they_go_in_a_circle():
    before = torch.tensor([[0, 9, 40], [1, 0, 9], [45, 1, 0.0]])
    assert Precedence(before, *torch.zeros(3, 3)).script([2, 1, 0]) == [0, 1, 2]
