"""The import job turns an upload's files into items."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from dataclasses import asdict
from itertools import islice

from sqlalchemy import select

from midrib.formats.files.names import name_key
from midrib.formats.importing.item_scale import dpi_notes, item_scale
from midrib.formats.importing.paths.naming import ContentDigests
from midrib.formats.importing.pipeline import DecodedItem
from midrib.server.core.access.permissions import lock_dataset
from midrib.server.core.items import lifecycle
from midrib.server.core.items.labels import relabel_targets
from midrib.server.features.imports.older_items import OlderItems
from midrib.server.features.imports.upload_reader import UploadReader, open_upload, other_items
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.site import Site
from midrib.server.store.tables import Item, Upload

_BATCH_SIZE = 100  # items per transaction, so that axis jobs start while the import goes on
_COMPLETED = "The dataset had it already, and now has its ignore regions and any COCO ids too."

_CALIBRATED = "The dataset had it already, and now has the pixel size that its file states too."


def import_upload(job: JobRun[Subject]) -> None:
    with open_upload(job.site, job.payload.id, "running") as reader:
        if reader is None:
            return
        pipeline, importer = reader.pipeline, _Importer(job.site, reader)
        items = importer.items(pipeline.read(lambda: job.report(pipeline.done, pipeline.total)))
        while batch := dict(islice(items, _BATCH_SIZE)):
            importer.add(batch)
        importer.update_other_items()
        importer.finish()


class _Importer:
    def __init__(self, site: Site, reader: UploadReader) -> None:
        self._reader = reader
        self._site, self._dataset, self._upload_id = site, reader.dataset, reader.upload.id
        self._pipeline, self._imported, self._unchanged = reader.pipeline, 0, 0

    def items(self, decoded_items: Iterator[DecodedItem]) -> Iterator[tuple[str, Item]]:
        """Yield a row for each new item, with the path of its file."""
        options, older = self._pipeline.options, OlderItems(self._site, self._dataset.id)
        for decoded in decoded_items:
            loaded, _, named = decoded
            if named is None:
                self._unchanged += 1
                if older.complete(loaded):
                    self._pipeline.report.note(loaded.path, _COMPLETED)
                if older.calibrate(loaded):
                    self._pipeline.report.note(loaded.path, _CALIBRATED)
                continue
            item = Item(
                dataset_id=self._dataset.id,
                upload_id=self._upload_id,
                name=named.name,
                name_key=name_key(named.name),
                root=named.root,
                split=named.split,
                imported_split=named.split,
                label=named.label,
                clues=asdict(named.clues),
                files={role: self._site.storage.put(data) for role, data in loaded.files.items()},
                holes=self._dataset.holes or loaded.default_holes,
                foreground=options.foreground,
                masks=options.masks,
                kept_values=options.values,
                min_area=options.min_area,
            )
            if options.source != "image":  # which reads no outlines
                item.is_outlined_by_model = loaded.sample.is_outlined_by_model
            self._set_scale(item, decoded)
            self._reader.note_differences(decoded)
            yield loaded.path, item

    def _set_scale(self, item: Item, found: DecodedItem) -> None:
        loaded, given = found.loaded, self._pipeline.options.scale
        stated, chosen, notes = item_scale(loaded.files, found.decoded.scale, given)
        if stated and stated.set_for_item:
            item.pixel_size, item.unit = stated.pixel_size, stated.unit
            item.pixel_height = stated.pixel_height
        elif stated:
            item.stated_scale = stated.model_dump()
        if self._dataset.structure != "shape":
            notes += dpi_notes(loaded.offered_scale, chosen)
        self._pipeline.report.note(loaded.path, *notes)

    def add(self, items: dict[str, Item]) -> None:
        with self._site.write() as db:
            # Two uploads take turns here, so that they cannot both add one name.
            if (dataset := lock_dataset(db, self._dataset.id)).is_purged:
                raise CancelledError
            for item in items.values():  # the setting may have changed since the upload began
                item.strands_cross = dataset.strands_cross
            query = select(Item).filter_by(dataset_id=self._dataset.id)
            keys = [item.name_key for item in items.values()]
            existing = {
                item.name_key: item for item in db.scalars(query.where(Item.name_key.in_(keys)))
            }
            new = [
                item
                for path, item in items.items()
                if self._is_new(path, item, existing.get(item.name_key))
            ]
            lifecycle.items_added(db, self._dataset.id, new)
            self._store_counts(db.get_one(Upload, self._upload_id))

    def update_other_items(self) -> None:
        """New files can show that folders mean splits or labels, which changes earlier items.

        Those items are read again here, since another import may have run beside this one.
        """
        with self._site.read() as db:
            others = other_items(db, db.get_one(Upload, self._upload_id))
        changes = self._pipeline.namer.changed_items(others)
        while batch := {
            name_key(change.named.name): change for change in islice(changes, _BATCH_SIZE)
        }:
            is_in_batch = (Item.dataset_id == self._dataset.id) & Item.name_key.in_(batch)
            with self._site.write() as db:
                lifecycle.lock_items(
                    db, ids := db.scalars(select(Item.id).where(is_in_batch)).all()
                )
                for item in db.scalars(select(Item).where(Item.id.in_(ids))).all():
                    _, split, item.label = batch[item.name_key]
                    if item.split == item.imported_split != split:  # or else a manager chose it
                        lifecycle.curated(db, {item.id: {"split": split}})
                    item.imported_split = split
                relabel_targets(db, ids)

    def finish(self) -> None:
        report = self._pipeline.report
        with self._site.write() as db:
            self._store_counts(upload := db.get_one(Upload, self._upload_id))
            upload.finish(report.refusals, report.notes)

    def _store_counts(self, upload: Upload) -> None:
        upload.total, upload.imported = self._pipeline.total, self._imported
        upload.unchanged = self._unchanged

    def _is_new(self, path: str, item: Item, existing: Item | None) -> bool:
        if existing and ContentDigests.of_digests(existing.files) != ContentDigests.of_digests(
            item.files
        ):
            reason = f"Another upload has just added other files under the name {existing.name}."
            self._pipeline.report.refuse(path, reason)
        elif existing and existing.upload_id != self._upload_id:
            self._unchanged += 1
        else:  # new, or added by an earlier attempt of this job
            self._imported += 1
        return existing is None
