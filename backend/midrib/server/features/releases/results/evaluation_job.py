"""The evaluation job scores uploaded predictions against a release."""

from functools import partial

from sqlalchemy import update

from midrib.evaluation.detection.scoring import ScoringProtocol, score_images, summarize
from midrib.formats.files.file_listing import FileListing
from midrib.formats.predictions.pairing import pair_maps
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import Evaluation, Release


def score_predictions(job: JobRun[Subject]) -> None:
    site, evaluation_id = job.site, job.payload.id
    with site.read() as db:
        evaluation = db.get(Evaluation, evaluation_id)
        if evaluation is None or evaluation.state != "running":
            return
        release = db.get_one(Release, evaluation.release_id)
    assert release.sha256
    protocol = ScoringProtocol()
    with FileListing() as predicted, FileListing() as true:
        true.add_file("release.zip", partial(site.storage.open, release.sha256))
        for name, digest in evaluation.files:
            predicted.add_file(name, partial(site.storage.open, digest))
        pairing = pair_maps(predicted.require_entries(), true.require_entries(), evaluation.split)
        scored = []
        for image in score_images(pairing.pairs, ["f1", "aep"], protocol, threads=1):
            scored.append(image)
            job.report(len(scored), len(pairing.pairs))
        scores = summarize(scored, protocol, pairing)
    with site.write() as db:
        query = update(Evaluation).filter_by(id=evaluation_id)
        db.execute(query.values(state="done", scores=scores.model_dump()))
