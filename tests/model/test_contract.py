"""What every back end must get right, on every device."""

from collections import defaultdict
from functools import cache

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from profinder.model.inference import best_events, decode, expect, log_likelihood, posterior

from toys import enumerate_joint, make_batch, random_batch, random_model, with_tables


def assert_same_counts(actual, wanted, tolerance=1e-4):
    assert_close(
        actual.tensors(),
        wanted.tensors(),
        rtol=tolerance,
        atol=tolerance,
        check_device=False,
        check_dtype=False,
    )


@pytest.mark.parametrize("length", [1, 2, 3])
@pytest.mark.parametrize(
    ("seed", "background", "stickiness"), [(0, True, 0.4), (1, True, 0.0), (2, True, 0.95), (3, False, 0.4)]
)
def test_equals_the_enumerated_joint(engine, seed, length, background, stickiness):
    model = random_model(seed, background=background, stickiness=stickiness)
    batch = random_batch([length], seed, arity=(0, 2 if length < 3 else 1))
    z, by_path = 0.0, defaultdict(float)
    counts = {name: np.zeros(table.shape) for name, table in model.tables.tensors().items()}
    for path, probability, uses in enumerate_joint(model, batch):
        z += probability
        by_path[path] += probability
        for table, index, share in uses:
            counts[table][index] += probability * share

    model, batch = model.to(engine.device), batch.to(engine.device)
    found = expect(model, batch, engine.backend)
    assert float(found.log_likelihood) == pytest.approx(np.log(z), abs=1e-4)
    for name, table in found.counts.tensors().items():
        np.testing.assert_allclose(table.cpu(), counts[name] / z, atol=2e-5, err_msg=name)

    best, decoding = max(by_path, key=by_path.get), decode(model, batch, engine.backend)
    assert decoding.background.tolist() == [flag for _, flag in best]
    assert decoding.event[~decoding.background].tolist() == [state for state, flag in best if not flag]


def test_slots_are_the_likeliest_of_their_event_and_carry_their_posterior(engine):
    model, batch = random_model(3), make_batch([[(1, [(0, 2, 3)])]])
    joint = defaultdict(float)
    for _, probability, uses in enumerate_joint(model, batch):
        joint[next(index[1:] for table, index, _ in uses if table == "slot")] += probability
    found = decode(model.to(engine.device), batch.to(engine.device), engine.backend)
    slot = max((key for key in joint if key[0] == int(found.event)), key=joint.get)[1]
    assert int(found.slot) == slot
    wanted = sum(p for key, p in joint.items() if key[1] == slot) / sum(joint.values())
    assert float(found.probability) == pytest.approx(wanted, abs=1e-5)


@pytest.mark.parametrize("events", [(3, 1, 4, 2), (9, 7, 2, 3), (16, 16, 1, 5)])
def test_equals_plain_torch_in_double_precision_on_wider_models(engine, events):
    model = random_model(1, events=events, slots=(20, 3, 14, 6))
    batch = random_batch([7, 1, 12, 0, 5], arity=(0, 4))
    exact = model.to("cpu", torch.float64)
    model, moved = model.to(engine.device), batch.to(engine.device)
    assert_same_counts(expect(model, moved, engine.backend).counts, expect(exact, batch, "autograd").counts)
    assert_close(
        tuple(decode(model, moved, engine.backend)),
        tuple(decode(exact, batch, "autograd")),
        rtol=1e-4, atol=1e-4, check_device=False, check_dtype=False,
    )  # fmt: skip


def test_batched_equals_one_at_a_time(engine):
    model, batch = random_model().to(engine.device), random_batch([1, 4, 0, 2, 4]).to(engine.device)
    alone = [batch.select(torch.tensor([i])) for i in range(batch.n_documents)]
    assert_close(
        log_likelihood(model, batch, engine.backend),
        torch.cat([log_likelihood(model, one, engine.backend) for one in alone]),
        rtol=1e-5, atol=1e-5,
    )  # fmt: skip
    first, *rest = (expect(model, one, engine.backend).counts for one in alone)
    assert_same_counts(expect(model, batch, engine.backend).counts, first.map(lambda *c: sum(c), *rest))
    parts = [decode(model, one, engine.backend) for one in alone]
    assert_close(
        list(decode(model, batch, engine.backend)), [torch.cat(field) for field in zip(*parts, strict=True)]
    )


def test_gradients_follow_each_documents_weight(engine):
    model, batch = random_model().to(engine.device), random_batch([4, 2]).to(engine.device)
    table = model.tables.event_tran.clone().requires_grad_()
    scores = log_likelihood(with_tables(model, event_tran=table), batch, engine.backend)
    (2 * scores[0] - scores[1]).backward()
    first, second = (expect(model, batch.select(torch.tensor([i])), engine.backend).counts for i in (0, 1))
    assert_close(table.grad, 2 * first.event_tran - second.event_tran, rtol=1e-4, atol=1e-5)


def test_zeros_in_the_transitions_are_safe(engine):
    """Frame 1 can never be entered, though it fits every clause far better."""
    model = random_model(events=(1, 1), slots=(1, 1), background=False)
    heads = torch.tensor([[0.001, 0.999], [0.999, 0.001], *[[1e-9, 1e-9]] * 3]).log()
    model = with_tables(
        model,
        frame_init=torch.tensor([1.0, 0.0]).log(),
        frame_tran=torch.eye(2).log(),
        emissions={**model.tables.emissions, "event_head": heads},
    ).to(engine.device)
    length = 25 if engine == ("triton", "cpu") else 200
    batch = make_batch([[(0, [])] * length]).to(engine.device)
    found = expect(model, batch, engine.backend)
    assert float(found.log_likelihood) == pytest.approx(length * np.log(0.001), rel=1e-5)
    assert all(table.isfinite().all() for table in found.counts.tensors().values())
    assert found.counts.emissions["event_head"][0].tolist() == pytest.approx([length, 0], abs=0.05)
    assert decode(model, batch, engine.backend).frame.tolist() == [0] * length


@cache
def in_double_precision(length, arity):
    """A document, with its events' posteriors, its log-likelihood and its best events."""
    model, batch = random_model().to("cpu", torch.float64), random_batch([length], arity=arity)
    likelihood = float(log_likelihood(model, batch, "autograd"))
    return batch, posterior(model, batch, "autograd").event, likelihood, best_events(model, batch, "autograd")


@pytest.mark.parametrize(("length", "arity"), [(10_000, (0, 2)), (20, (50, 50))])
def test_long_documents_and_wide_clauses_stay_right_in_float32(engine, length, arity):
    if engine == ("triton", "cpu"):
        length = min(length, 40)  # The interpreter is slow.
    elif engine.backend in ("autograd", "torch_struct"):
        length = min(length, 1000)  # So are these. Unscaled probabilities would underflow within 30 clauses.
    batch, posteriors, likelihood, events = in_double_precision(length, arity)
    model, batch = random_model().to(engine.device), batch.to(engine.device)
    # torch-struct's scan stays in log space, where float32 runs out of digits at this length.
    tolerance = 1e-2 if engine.backend == "torch_struct" else 1e-4
    assert_close(
        posterior(model, batch, engine.backend).event.cpu().double(), posteriors, rtol=0, atol=tolerance
    )
    assert float(log_likelihood(model, batch, engine.backend).detach()) == pytest.approx(likelihood, rel=1e-6)
    assert (best_events(model, batch, engine.backend).cpu() == events).float().mean() >= 0.999


def test_inputs_are_left_alone_and_gradients_may_be_off(engine):
    model, batch = random_model().to(engine.device), random_batch([3, 2]).to(engine.device)
    before = model.tables.map(torch.clone)
    with torch.no_grad():
        assert float(expect(model, batch, engine.backend).counts.switch.sum()) == pytest.approx(5)
        decode(model, batch, engine.backend)
    assert_close(model.tables.tensors(), before.tensors(), rtol=0, atol=0)
    assert not any(table.requires_grad for table in model.tables.tensors().values())
