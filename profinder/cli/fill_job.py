"""`profinder fill`: a sheet's named columns, from their questions, their typed cells or a saved model.

The sheet and the codebook are checked before the large libraries are imported, which takes seconds.
"""

import logging
from pathlib import Path

from profinder.cli.job import Job
from profinder.filling.plan import Plan
from profinder.readers.codebook import read_codebook
from profinder.readers.column_spec import Codebook
from profinder.readers.files import SAMPLE_SHEET
from profinder.readers.sheet import Sheet
from profinder.settings.jobs import FillConfig

log = logging.getLogger(__name__)


def run(job: Job, config: FillConfig) -> None:
    codebook, trained, saved = read_codebook(config.codebook) if config.codebook else {}, None, {}
    if folder := config.model or _model_beside(config.codebook, codebook):
        from profinder.columns.storage import load_columns
        from profinder.trained.model import TrainedModel

        trained = TrainedModel.load(Path(folder).expanduser())
        saved = load_columns(trained.columns)
    if not config.data.path:
        log.info("No data.path was given, so this run fills the model-written sample sheet.")
    source = Path(config.data.path or SAMPLE_SHEET).expanduser()
    sheet = Sheet.read(source, config.data, list(config.names or codebook or saved))
    plan = Plan.of(
        sheet,
        config.names,
        codebook,
        saved,
        has_reader=bool(config.used_reader.name),
        corrections=config.corrections,
        audit_rows=config.audit.rows,
        seed=config.seed,
    ).limited(config.first_rows)

    from profinder.cli import fill_stages

    fill_stages.run(job, config, source, sheet, plan, trained)


def _model_beside(path: str | None, codebook: Codebook) -> Path | None:
    """A run's codebook rests on the kinds and the frames of that run's model."""
    folder = Path(path or "").expanduser().parent / "model"
    is_of_run = any(spec.induced for spec in codebook.values()) and (folder / "model.json").exists()
    return folder if is_of_run else None
