from dataclasses import replace
from itertools import islice, pairwise

import pytest
import torch
from torch.testing import assert_close

from profinder.learning import em
from profinder.learning.training_set import TrainingSet
from profinder.model.emissions import ARGUMENT_HEAD, EVENT_HEAD, Categorical, WordDirection
from profinder.model.inference import log_likelihood
from profinder.model.priors import Prior, pseudo_counts

from toys import categoricals, random_batch, random_model, sample


def objective(model, batch):
    """The log-likelihood plus the Dirichlet priors' log-density, up to a constant."""
    tables, total = model.tables.emissions, log_likelihood(model, batch, "autograd").sum()
    for table in model.tables.structure().values():
        total += model.structure_smoothing * table.nan_to_num(neginf=0.0).double().sum()
    for emission in model.emissions:
        if isinstance(emission, Categorical):
            total += emission.smoothing * tables[emission.name].double().sum()
    for name, (entries, counts) in pseudo_counts(model.priors, model.emissions, model.layout).items():
        total += tables[name][entries].double() @ counts
    return float(total)


@pytest.mark.parametrize("seed", range(3))
def test_batch_ems_penalised_objective_never_falls(device, seed):
    weighted = Categorical(EVENT_HEAD, "event", 5, 0.3, weight=1.5)
    emissions = (weighted, *categoricals()[1:], WordDirection("word", "slot", 3, 2.0, ARGUMENT_HEAD))
    model = replace(random_model(seed, emissions=emissions), priors=(Prior(ARGUMENT_HEAD, 2, 0, 1, 6.0),))
    vectors = torch.nn.functional.normalize(torch.randn(5, 3, generator=torch.Generator().manual_seed(seed)))
    batch = replace(random_batch([8, 1, 15, 4], seed), lexicon={"word": vectors}).to(device)
    model = model.to(device, torch.float64)
    values = [
        objective(step.model, batch)
        for step in islice(em.batch_em(model, TrainingSet([batch]), "autograd"), 40)
    ]
    assert all(after >= before - 1e-9 for before, after in pairwise(values))
    assert values[-1] > values[0] + 0.5


def test_incremental_em_on_one_batch_is_batch_em(device):
    model, batch = random_model().to(device), random_batch([8, 5, 15]).to(device)
    incremental, whole = (
        next(islice(run(model, TrainingSet([batch]), "auto"), 3, None)).model
        for run in (em.incremental_em, em.batch_em)
    )
    assert_close(incremental.tables.tensors(), whole.tables.tensors(), rtol=1e-4, atol=1e-4)


def test_online_em_climbs_faster_than_batch_em(device, monkeypatch):
    monkeypatch.setattr(em, "_STEP_DECAY", 0.5)  # The longest steps. Shorter ones gain nothing here.
    batch = sample(random_model(5), 120, 12)[0].to(device)
    model, parts = random_model(6).to(device), TrainingSet(batch.split(160))
    runs = {
        "batch": em.batch_em(model, parts, "auto"),
        "incremental": em.incremental_em(model, parts, "auto"),
        "stepwise": em.stepwise_em(model, parts, "auto", torch.Generator().manual_seed(0)),
    }
    reached = {name: objective(next(islice(run, 7, None)).model, batch) for name, run in runs.items()}
    assert min(reached["incremental"], reached["stepwise"]) > reached["batch"]
