"""The import job: an upload's files become items."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from dataclasses import asdict
from itertools import islice

from sqlalchemy import select

from midrib.formats.files.names import name_key
from midrib.formats.importing.paths.naming import ContentDigests
from midrib.formats.importing.pipeline import DecodedItem
from midrib.server.core.access.permissions import lock_dataset
from midrib.server.core.items import lifecycle
from midrib.server.core.items.labels import relabel_targets
from midrib.server.features.imports.upload_reader import UploadReader, open_upload, other_items
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.site import Site
from midrib.server.store.tables import Item, Upload

_BATCH = 100  # items to a transaction, so that axis jobs start while the import goes on


def import_upload(job: JobRun[Subject]) -> None:
    with open_upload(job.site, job.payload.id, "running") as own:
        if own is None:
            return
        intake, importing = own.pipeline, _Import(job.site, own)
        items = importing.items(intake.read(lambda: job.report(intake.done, intake.total)))
        while batch := dict(islice(items, _BATCH)):
            importing.add(batch)
        importing.revise_items()
        importing.finish()


class _Import:
    def __init__(self, site: Site, own: UploadReader) -> None:
        self._reader = own
        self._site, self._dataset, self._upload_id = site, own.dataset, own.upload.id
        self._intake, self._imported, self._unchanged = own.pipeline, 0, 0

    def items(self, founds: Iterator[DecodedItem]) -> Iterator[tuple[str, Item]]:
        """The new ones, each with its path."""
        options = self._intake.options
        for found in founds:
            draft, _, place = found
            if place is None:
                self._unchanged += 1
                continue
            item = Item(
                dataset_id=self._dataset.id,
                upload_id=self._upload_id,
                name=place.name,
                name_key=name_key(place.name),
                root=place.root,
                split=place.split,
                imported_split=place.split,
                label=place.label,
                clues=asdict(place.clues),
                files={role: self._site.storage.put(data) for role, data in draft.files.items()},
                holes=self._dataset.holes or draft.default_holes,
                foreground=options.foreground,
                masks=options.masks,
                kept_values=options.values,
            )
            if (scale := draft.sample.scale) and scale != self._reader.dataset_scale:
                item.pixel_size, item.unit = scale
            self._reader.note_differences(found)
            yield draft.path, item

    def add(self, drafts: dict[str, Item]) -> None:
        with self._site.write() as db:
            # Two uploads take turns here, so that they cannot both add one name.
            if lock_dataset(db, self._dataset.id).is_purged:
                raise CancelledError
            own = select(Item).filter_by(dataset_id=self._dataset.id)
            keys = [draft.name_key for draft in drafts.values()]
            existing = {
                item.name_key: item for item in db.scalars(own.where(Item.name_key.in_(keys)))
            }
            new = [
                d for path, d in drafts.items() if self._is_new(path, d, existing.get(d.name_key))
            ]
            lifecycle.items_added(db, self._dataset.id, new)
            self._count(db.get_one(Upload, self._upload_id))

    def revise_items(self) -> None:
        """The other items are read again, since another import may have run beside this one."""
        with self._site.read() as db:
            others = other_items(db, db.get_one(Upload, self._upload_id))
        revisions = self._intake.namer.changed_items(others)
        while batch := {name_key(found.named.name): found for found in islice(revisions, _BATCH)}:
            named = (Item.dataset_id == self._dataset.id) & Item.name_key.in_(batch)
            with self._site.write() as db:
                lifecycle.lock_items(db, ids := db.scalars(select(Item.id).where(named)).all())
                for item in db.scalars(select(Item).where(Item.id.in_(ids))).all():
                    _, split, item.label = batch[item.name_key]
                    if item.split == item.imported_split != split:  # or else a manager chose it
                        lifecycle.curated(db, {item.id: {"split": split}})
                    item.imported_split = split
                relabel_targets(db, ids)

    def finish(self) -> None:
        report = self._intake.report
        with self._site.write() as db:
            self._count(upload := db.get_one(Upload, self._upload_id))
            upload.state = "done"
            upload.rejected = [refusal._asdict() for refusal in sorted(report.refusals)]
            upload.notes = [note._asdict() for note in sorted(report.notes)]

    def _count(self, upload: Upload) -> None:
        upload.total, upload.imported = self._intake.total, self._imported
        upload.unchanged = self._unchanged

    def _is_new(self, path: str, draft: Item, existing: Item | None) -> bool:
        if existing and ContentDigests.of_digests(existing.files) != ContentDigests.of_digests(
            draft.files
        ):
            reason = f"Another upload has just added other files under the name {existing.name}."
            self._intake.report.refuse(path, reason)
        elif existing and existing.upload_id != self._upload_id:
            self._unchanged += 1
        else:  # new, or added by an earlier attempt of this job
            self._imported += 1
        return existing is None
