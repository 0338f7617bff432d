from itertools import islice

import torch
from torch.testing import assert_close

from profinder.learning.em import batch_em
from profinder.learning.split_merge import cheapest, merge, merge_losses, split
from profinder.learning.training_set import TrainingSet
from profinder.model.inference import expect, log_likelihood

from toys import planted_model, random_batch, random_model, sample, with_tables


def halved(model, noise):
    return split(model, noise=noise, generator=torch.Generator().manual_seed(0))


def test_a_split_without_noise_keeps_the_likelihood_and_costs_nothing_to_undo(device):
    model, batch = random_model().to(device), random_batch([7, 1, 5]).to(device)
    grown = halved(model, 0.0)
    assert (grown.layout.n_events, grown.layout.n_slots) == (10, 10)
    assert_close(log_likelihood(grown, batch), log_likelihood(model, batch), rtol=1e-5, atol=1e-5)
    counts = expect(grown, batch).counts
    losses = merge_losses(grown, TrainingSet([batch]), counts, "auto")
    assert float(torch.cat(losses).abs().max()) < 1e-4
    every = torch.ones(5, dtype=torch.bool, device=device)
    rejoined = merge(grown, counts, events=every, slots=every)
    wanted = model.maximise(expect(model, batch).counts)
    assert_close(rejoined.tables.tensors(), wanted.tables.tensors(), rtol=1e-4, atol=1e-4)


def test_the_split_that_the_data_needs_is_the_one_kept(device):
    """Frame 0 starts with one slot where the data has two. Every other slot is right as it is."""
    truth = planted_model(2)
    batch = sample(truth, 150, 10)[0].to(device)
    too_few = random_model(events=(1, 1, 1), slots=(1, 2, 2), emissions=truth.emissions).to(device)
    counts = expect(truth.to(device), batch).counts
    pool = torch.eye(5, device=device)[[0, 0, 1, 2, 3, 4]]
    counts = counts.map(lambda table: table @ pool if table.shape[-1] == 6 else table)
    model = next(
        islice(batch_em(halved(too_few.maximise(counts), 0.3), TrainingSet([batch]), "auto"), 25, None)
    ).model
    counts = expect(model, batch).counts
    losses = merge_losses(model, TrainingSet([batch]), counts, "auto")
    assert losses.slots[0] > 5 * losses.slots[1:].max()

    merged = merge(model, counts, events=cheapest(losses.events, 3), slots=cheapest(losses.slots, 4))
    assert merged.layout.slots == ((0, 0, 1), (0, 0, 2), (1, 0, 0), (1, 1, 0), (2, 0, 0), (2, 1, 0))


def test_dead_events_and_slots_survive_em_split_and_merge(device):
    model = random_model()
    dead = {
        name: table.index_fill(1, torch.tensor([1]), -200.0) for name, table in model.tables.emissions.items()
    }
    model, batch = with_tables(model, emissions=dead).to(device), random_batch([6, 3]).to(device)
    assert float(expect(model, batch).counts.slot[:, :, 1].sum()) < 1e-20
    grown = halved(model, 0.2)
    counts = expect(grown, batch).counts
    losses = merge_losses(grown, TrainingSet([batch]), counts, "auto")
    merged = merge(grown, counts, events=cheapest(losses.events, 2), slots=cheapest(losses.slots, 2))
    final = next(islice(batch_em(merged, TrainingSet([batch]), "auto"), 2, None))
    assert torch.cat(losses).isfinite().all()
    assert final.log_likelihood.isfinite()
    assert not any(table.isnan().any() for table in final.model.tables.tensors().values())
