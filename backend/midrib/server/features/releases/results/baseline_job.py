"""The baseline job trains a detector on a release, and stores its scores as a result."""

import shutil
import tempfile
import time
from concurrent.futures import CancelledError
from functools import partial
from pathlib import Path
from typing import Any, Literal

from sqlalchemy import update

from midrib.choices import Split
from midrib.errors import InputError, ModelError
from midrib.evaluation.detection.results import Scores
from midrib.formats.files.file_listing import FileListing
from midrib.formats.files.zip_writer import stream_zip
from midrib.formats.gt.reader import read_gt
from midrib.formats.stored import model_card
from midrib.formats.stored.model_card import CARD, CHECKPOINT, WEIGHTS, RunProgress
from midrib.models.detectors.checkpoints import read_run
from midrib.models.detectors.dataset import labelled_pictures, subject_of
from midrib.models.detectors.runs import TrainingCallbacks, train_model
from midrib.models.devices import choose_device, explaining_out_of_memory
from midrib.server.features.releases.jobs import BaselineJob
from midrib.server.features.releases.results.schemas import Baseline
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import Evaluation, Release

_UPDATE_SECONDS = 1


class _BaselineReporter(TrainingCallbacks):
    """Keeps the result's row up to date, and saves the checkpoint where any worker can find it."""

    def __init__(self, job: JobRun[BaselineJob], baseline: Baseline) -> None:
        self._job, self._reported_at = job, 0.0
        self.baseline, self.scores = baseline, dict[Split | None, Scores]()

    def on_reading(self, done: int, total: int) -> None:
        self._report_stage("reading")

    def on_start(self, run: model_card.TrainingRun) -> None:
        self.baseline.progress = run.progress

    def on_step(self, progress: RunProgress) -> None:
        self._report_stage("training")

    def on_checkpoint(self, checkpoint: Path) -> None:
        self._job.site.storage.scratch.put(self._job.payload.stream, 0, checkpoint.read_bytes())

    def on_scoring(self, done: int, total: int) -> None:
        self._report_stage("scoring")

    def on_scored(self, split: Split, scores: Scores) -> None:
        self.scores[split] = scores

    def write(self, **values: Any) -> None:
        query = update(Evaluation).filter_by(id=self._job.payload.id, state="running")
        with self._job.site.write() as db:
            db.execute(query.values(baseline=self.baseline.model_dump(), **values))

    def _report_stage(self, stage: Literal["reading", "training", "scoring"]) -> None:
        self._job.report(round(100 * self.baseline.progress.share), 100)
        if stage != self.baseline.stage or time.monotonic() > self._reported_at + _UPDATE_SECONDS:
            self.baseline.stage, self._reported_at = stage, time.monotonic()
            self.write()


def train_baseline(job: JobRun[BaselineJob]) -> None:
    with job.site.read() as db:
        evaluation = db.get(Evaluation, job.payload.id)
        if evaluation is None or evaluation.state != "running":
            return
        release = db.get_one(Release, evaluation.release_id)
    assert release.sha256
    discard = partial(job.site.storage.scratch.discard, job.payload.stream)
    prefix = f"midrib-{job.payload.stream}-"
    for stale_folder in Path(tempfile.gettempdir()).glob(f"{prefix}*"):
        shutil.rmtree(stale_folder, ignore_errors=True)
    try:
        with tempfile.TemporaryDirectory(prefix=prefix) as folder:
            _train(job, evaluation, release.sha256, Path(folder))
    except (InputError, ModelError):
        discard()
        raise
    except CancelledError:
        with job.site.read() as db:  # if the row still exists, another worker needs the checkpoint
            if db.get(Evaluation, evaluation.id) is None:
                discard()
        raise
    discard()


def _train(job: JobRun[BaselineJob], evaluation: Evaluation, release: str, folder: Path) -> None:
    storage, device = job.site.storage, choose_device(job.site.settings.device).device
    reporter = _BaselineReporter(job, Baseline.model_validate(evaluation.baseline))
    settings = reporter.baseline.settings
    if checkpoint := storage.scratch.read(job.payload.stream, 0):
        (folder / CHECKPOINT).write_bytes(checkpoint)
        try:
            read_run(folder / CHECKPOINT)
        except InputError:  # no user could delete a damaged checkpoint, so start again
            (folder / CHECKPOINT).unlink()
    del checkpoint
    with FileListing() as listing, explaining_out_of_memory("Choose a smaller backbone."):
        entries = listing.add_file("release.zip", partial(storage.open, release)).require_entries()
        samples = labelled_pictures(gt := read_gt(entries), settings.model)
        train_model(samples, settings, folder, device, reporter, subject=subject_of(gt))
    with (folder / WEIGHTS).open("rb") as weights, tempfile.TemporaryFile() as zipped:
        zipped.writelines(stream_zip([(CARD, (folder / CARD).read_bytes()), (WEIGHTS, weights)]))
        reporter.baseline.size = zipped.tell()
        files = [("model.zip", storage.put_file(zipped))]
    reporter.write(state="done", scores=reporter.scores[evaluation.split].model_dump(), files=files)
