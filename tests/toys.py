"""Tiny models, a sampler, and the paper's joint distribution written out by brute force."""

import itertools
from dataclasses import replace

import torch

from profinder.model.batch import FIRST_SLOT, ClauseBatch
from profinder.model.emissions import ARGUMENT_HEAD, CASEFRAME, EVENT_HEAD, Categorical
from profinder.model.frame_model import FrameModel, zero_counts
from profinder.model.layout import Layout

CPU = torch.device("cpu")


def categoricals(size=5, smoothing=0.1):
    return (
        Categorical(EVENT_HEAD, "event", size, smoothing),
        Categorical(ARGUMENT_HEAD, "slot", size, smoothing),
        Categorical(CASEFRAME, "slot", size, smoothing),
    )


def random_model(
    seed=0, *, events=(2, 1, 2), slots=(2, 1, 2), background=True, stickiness=0.4, emissions=None
):
    """`events` and `slots` give each frame's numbers; with a background, the last is its."""
    layout = Layout(
        len(events) - background,
        tuple((frame, i) for frame, count in enumerate(events) for i in range(count)),
        tuple((frame, i) for frame, count in enumerate(slots) for i in range(count)),
        CPU,
    )
    emissions = emissions or categoricals()
    generator = torch.Generator().manual_seed(seed)
    counts = zero_counts(layout, emissions).map(lambda c: 5 * torch.rand(c.shape, generator=generator) ** 3)
    return FrameModel(layout, emissions, counts, stickiness, 0.2).maximise(counts)


def make_batch(documents):
    """A document is a list of (event head, [(argument type, head, caseframe), ...])."""
    clauses = [clause for document in documents for clause in document]
    arguments = [(i, *argument) for i, (_, found) in enumerate(clauses) for argument in found]
    clause, kind, head, caseframe = torch.tensor(arguments, dtype=torch.long).view(-1, 4).T.contiguous()
    return ClauseBatch(
        torch.tensor([len(document) for document in documents]),
        clause,
        kind,
        {EVENT_HEAD: torch.tensor([word for word, _ in clauses], dtype=torch.long)},
        {ARGUMENT_HEAD: head, CASEFRAME: caseframe, FIRST_SLOT: kind},
    )


def random_batch(lengths, seed=0, *, size=5, arity=(0, 2)):
    generator = torch.Generator().manual_seed(seed)

    def draw(low, high):
        return int(torch.randint(low, high, (), generator=generator))

    def clause():
        count = draw(arity[0], arity[1] + 1)
        return draw(0, size), [(draw(0, 3), draw(0, size), draw(0, size)) for _ in range(count)]

    return make_batch([[clause() for _ in range(length)] for length in lengths])


def sample(model, n_documents, length, seed=0):
    """The generative story of section 3.3. Returns the batch, and each clause's frame."""
    generator = torch.Generator().manual_seed(seed)
    p, layout = model.tables.map(torch.exp), model.layout

    def draw(weights):
        return int(torch.multinomial(weights, 1, generator=generator))

    def first_event(frame):
        return draw(p.event_init * (layout.event_frame == frame))

    documents, frames = [], []
    for _ in range(n_documents):
        frame = draw(p.frame_init)
        state, clauses = first_event(frame), []
        for time in range(length):
            if draw(p.switch):
                event = first_event(layout.n_frames)
            else:
                if time:
                    sticks = torch.rand((), generator=generator) < model.stickiness
                    previous, frame = frame, frame if sticks else draw(p.frame_tran[frame])
                    state = draw(p.event_tran[state]) if frame == previous else first_event(frame)
                event = state
            slots = [(kind, draw(p.slot[kind, event])) for kind in (0, 1)]
            arguments = [
                (kind, draw(p.emissions[ARGUMENT_HEAD][:, slot]), draw(p.emissions[CASEFRAME][:, slot]))
                for kind, slot in slots
            ]
            clauses.append((draw(p.emissions[EVENT_HEAD][:, event]), arguments))
            frames.append(int(layout.event_frame[event]))
        documents.append(clauses)
    return make_batch(documents), torch.tensor(frames)


def planted_model(n_frames, *, size=60):
    """Every frame can emit every word. Each prefers its own few, and shares some with the next."""
    model = random_model(
        events=(1,) * (n_frames + 1),
        slots=(2,) * (n_frames + 1),
        stickiness=0.9,
        emissions=categoricals(size),
    )
    counts = zero_counts(model.layout, model.emissions)
    counts.switch.copy_(torch.tensor([75.0, 25.0]))
    step = (size - 5) // (n_frames + 1)
    for frame in range(n_frames + 1):
        words = torch.arange(1 + frame * step, 4 + (frame + 1) * step)
        counts.emissions[EVENT_HEAD][words, frame] = 10
        for kind in (0, 1):
            counts.slot[kind, frame, 2 * frame + kind] = 50
            for name in (ARGUMENT_HEAD, CASEFRAME):
                counts.emissions[name][words[kind::2], 2 * frame + kind] = 10
    return model.maximise(counts)


def enumerate_joint(model, batch):
    """Every assignment of one document, straight from the paper's product and equations 1 and 2.

    An assignment gives each clause a nominal event, a background event or None, and slots. Yields
    (states and flags, probability, uses), where `uses` lists (table, index, share of one count).
    """
    p = {name: t.double().exp().cpu().numpy() for name, t in model.tables.tensors().items()}
    layout, beta = model.layout, model.stickiness
    frame_of = [lineage[0] for lineage in layout.events]
    content = range(layout.n_content_events)

    def emit(clause, event):
        arguments = (batch.argument_clause == clause).nonzero()[:, 0].tolist()
        of_frame = [slot for slot, lineage in enumerate(layout.slots) if lineage[0] == frame_of[event]]
        for slots in itertools.product(of_frame, repeat=len(arguments)):
            uses = [(f"emission.{EVENT_HEAD}", (int(batch.clause_features[EVENT_HEAD][clause]), event))]
            for argument, slot in zip(arguments, slots, strict=True):
                uses.append(("slot", (int(batch.argument_type[argument]), event, slot)))
                for name in (ARGUMENT_HEAD, CASEFRAME):
                    uses.append((f"emission.{name}", (int(batch.argument_features[name][argument]), slot)))
            yield uses

    def extend(clause, path, probability, used):
        if clause == batch.n_clauses:
            yield path, probability, used
            return
        for state, generic in itertools.product(content, [None, *range(len(content), layout.n_events)]):
            frame, weight, shared = frame_of[state], probability, []
            uses = [("switch", (int(generic is not None),))]
            if clause == 0:
                uses += [("frame_init", (frame,)), ("event_init", (state,))]
            elif generic is None:
                before = path[-1][0]
                same = frame_of[before] == frame
                learned = (1 - beta) * p["frame_tran"][frame_of[before], frame]
                weight *= beta * same + learned
                shared = [("frame_tran", (frame_of[before], frame), learned / (beta * same + learned))]
                uses.append(("event_tran", (before, state)) if same else ("event_init", (state,)))
            elif state != path[-1][0]:
                continue
            if generic is not None:
                uses.append(("event_init", (generic,)))
            for emitted in emit(clause, state if generic is None else generic):
                total = weight
                for table, index in uses + emitted:
                    total *= p[table][index]
                counted = used + shared + [(*use, 1.0) for use in uses + emitted]
                yield from extend(clause + 1, (*path, (state, generic is not None)), total, counted)

    return extend(0, (), 1.0, [])


def with_tables(model, **tables):
    return replace(model, tables=replace(model.tables, **tables))
