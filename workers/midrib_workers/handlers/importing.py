"""The import job: an upload's files become items."""

from collections.abc import Sequence
from functools import partial

from sqlalchemy import select

from midrib.choices import Holes
from midrib.formats.names import name_key
from midrib.formats.path_hints import PathHints
from midrib.formats.reading.discovery import CocoFilter, find_samples
from midrib.formats.reading.samples import Files, Note, Report, Sample
from midrib.formats.reading.targets import read_targets
from midrib.formats.sources import Listing, Names, Refusal
from midrib.server.features.intake.schemas import UploadOptions
from midrib.server.jobs.kinds import Subject
from midrib.server.site import Site
from midrib.server.store.tables import Dataset, Item, Upload, UploadBatch
from midrib.server.work import life
from midrib_workers.running import Handler, Run

_BATCH = 100  # items to a transaction, so that axis jobs start while the import goes on


def import_upload(job: Run[Subject]) -> None:
    site, upload_id = job.site, job.payload.id
    with site.read() as db:
        upload = db.get_one(Upload, upload_id)
        dataset = db.get_one(Dataset, upload.dataset_id)
        batches = select(UploadBatch.files).filter_by(upload_id=upload_id).order_by(UploadBatch.id)
        # A batch that was sent twice, because its reply was lost, counts once.
        files = dict.fromkeys(
            (name, digest) for batch in db.scalars(batches) for name, digest in batch
        )
    if upload.state != "running":
        return
    options = UploadOptions(**upload.options)
    categories = [name.strip() for name in options.categories.split(",") if name.strip()]
    with Listing(options.zip_encoding) as listing:
        for name, digest in files:
            listing.add_file(name, partial(site.storage.open, digest))
        report = Report(listing.refusals)
        coco_filter = CocoFilter(categories, options.min_area)
        samples = find_samples(listing.entries, dataset.source, coco_filter, report)
        run = _Import(site, dataset, upload, samples, report)
        for start in range(0, len(samples), _BATCH):
            run.add_items(samples[start : start + _BATCH])
            job.report(start, len(samples))
    with site.write() as db:
        upload = db.get_one(Upload, upload_id)
        upload.state, upload.total = "done", len(samples)
        upload.rejected = [refusal._asdict() for refusal in sorted(report.refusals)]
        upload.notes = [note._asdict() for note in sorted(report.notes)]


class _Import:
    def __init__(
        self, site: Site, dataset: Dataset, upload: Upload, samples: list[Sample], report: Report
    ) -> None:
        self._site, self._dataset, self._upload, self._report = site, dataset, upload, report
        self._names, self._hints = Names(), PathHints(sample.path for sample in samples)
        self._total, self._imported, self._unchanged = len(samples), 0, 0

    def add_items(self, samples: Sequence[Sample]) -> None:
        drafts = {}
        for sample in samples:
            with self._report.refusing(sample.path):
                drafts[sample.path] = self._draft(sample)
        with self._site.write() as db:
            # Two uploads take turns here, so that they cannot both add one name.
            db.get_one(Dataset, self._dataset.id, with_for_update={"key_share": True})
            own = select(Item).filter_by(dataset_id=self._dataset.id)
            keys = [draft.name_key for draft in drafts.values()]
            existing = {
                item.name_key: item for item in db.scalars(own.where(Item.name_key.in_(keys)))
            }
            new = [
                d for path, d in drafts.items() if self._is_new(path, d, existing.get(d.name_key))
            ]
            life.items_added(db, self._dataset.id, new)
            upload = db.get_one(Upload, self._upload.id)
            upload.total, upload.imported = self._total, self._imported
            upload.unchanged = self._unchanged

    def _draft(self, sample: Sample) -> Item:
        """Reads the sample in full, so that a bad file is refused now and by name."""
        dataset, files, masks = self._dataset, sample.load(), self._upload.options["masks"]
        notes = read_targets(files, dataset.source, dataset.foreground, masks).notes
        name = self._names.claim(sample.path)
        self._report.notes += [Note(sample.path, note) for note in notes]
        return Item(
            dataset_id=dataset.id,
            upload_id=self._upload.id,
            name=name,
            name_key=name_key(name),
            split=self._hints.split(sample.path) or sample.split,
            label=self._hints.label(sample.path),
            files={role: self._site.storage.put(data) for role, data in files.items()},
            holes=dataset.holes or self._usual_holes(files),
            foreground=dataset.foreground,
            masks=masks,
        )

    def _usual_holes(self, files: Files) -> Holes:
        """What someone drew as an outline, or has made a skeleton for, is exact as it is."""
        return "keep" if files.keys() & {"outlines", "skeleton"} else "small"

    def _is_new(self, path: str, draft: Item, existing: Item | None) -> bool:
        if existing and existing.files != draft.files:
            what = (
                "picture" if existing.files["picture"] != draft.files["picture"] else "annotation"
            )
            reason = f"The dataset has another {what} under the name {existing.name}."
            self._report.refusals.append(Refusal(path, reason))
        elif existing and existing.upload_id != self._upload.id:
            self._unchanged += 1
        else:  # new, or added by an earlier attempt of this job
            self._imported += 1
        return existing is None


HANDLER = Handler(import_upload)
