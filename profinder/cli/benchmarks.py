"""Opens a benchmark by name, and scores a baseline on it."""

from profinder.cli.config import TrainConfig
from profinder.benchmarks.baselines.caseframes import CaseframeSlots
from profinder.benchmarks.baselines.clustering import ClusteredTemplates
from profinder.features.symbols import View
from profinder.features.featuriser import majority_types
from profinder.text.parsing import ParsedCorpus
from profinder.benchmarks.datasets import casie
from profinder.benchmarks.datasets import muc4
from profinder.benchmarks.datasets import tac
from profinder.store.datasets import locate
from profinder.benchmarks.benchmark import Benchmark, Evaluation
from profinder.benchmarks.gold_heads import maximal_noun_phrase_heads, syntactic_head
from profinder.benchmarks.muc4_benchmark import Muc4
from profinder.benchmarks.span_benchmark import SpanBenchmark
from profinder.teaching.guidance import Guidance


def open_benchmark(config: TrainConfig) -> Benchmark:
    if config.data.benchmark == "muc4":
        return Muc4(locate(muc4.SOURCE), config.evaluation, config.seed)
    if config.data.benchmark == "casie":
        articles = casie.read_casie(locate(casie.SOURCE))
        return SpanBenchmark(
            [article.document for article in articles], articles, syntactic_head, config.n_jobs
        )
    sources, summaries = tac.read_tac(locate(tac.SOURCE))
    return SpanBenchmark(sources, summaries, maximal_noun_phrase_heads, config.n_jobs)


def guidance_for(config: TrainConfig, benchmark: Benchmark | None) -> Guidance | None:
    """The config's own, with any labels that the benchmark allows."""
    guidance = Guidance.of(config.guidance)
    if benchmark and benchmark.labels:
        return Guidance.of((guidance.as_dict() if guidance else {}) | benchmark.labels)
    return guidance


def score_baseline(config: TrainConfig, benchmark: Benchmark) -> tuple[Evaluation, int]:
    """The scores and the number of slots. A baseline sees the same clauses and types as ProFinder."""
    settings, most = config.settings.clauses, config.settings.model.max_slots
    training, scored = (
        list(ParsedCorpus(documents, settings.pipeline, n_jobs=config.n_jobs))
        for documents in (benchmark.training, benchmark.scored)
    )
    types = majority_types(training)
    views = [View(clauses, settings, types) for chunk in training for clauses in chunk.clauses]
    system: ClusteredTemplates | CaseframeSlots
    system = (
        ClusteredTemplates(views, config.baseline, most)
        if config.baseline.name == "clustering"
        else CaseframeSlots(views, most)
    )
    findings = [
        finding
        for chunk in scored
        for document, clauses in zip(*chunk, strict=True)
        for finding in system.findings(document, View(clauses, settings, types))
    ]
    return benchmark.evaluate(findings), len(system.slots)
