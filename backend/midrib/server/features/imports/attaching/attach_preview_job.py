"""The job that works out what an upload of proposals or replacements would do."""

import time
from collections import Counter

from sqlalchemy import delete, select

from midrib.formats.files.pictures import open_picture
from midrib.formats.importing.overlays import as_data_url, draw_change, draw_shapes
from midrib.formats.importing.preview_builder import MAX_SHOWN, findings_of
from midrib.formats.predictions.attaching import ItemSources
from midrib.formats.stored.outlines import Proposal
from midrib.formats.stored.preview import FoundTarget, Preview, ShapeChange, ShownItem
from midrib.server.core.items import lifecycle
from midrib.server.features.imports.actions import lock_if_as_read
from midrib.server.features.imports.attaching.attacher import Attacher, Outcome
from midrib.server.features.imports.attaching.reader import AttachedFiles, open_attached
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import Attachment, Item, UploadState

_UPDATE_SECONDS = 2
_MAX_LABELS = 200


def preview_attaching(job: JobRun[Subject]) -> None:
    with open_attached(job.site, job.payload.id, "previewing") as files:
        if files is None:
            return
        attacher, summary = Attacher(job, files, is_preview=True), _Summary(files)
        stored_at = time.monotonic()
        for done, sources in enumerate(files.paired):
            job.report(done, len(files.paired))
            summary.add(sources, attacher.attach(sources))
            if time.monotonic() - stored_at > _UPDATE_SECONDS:
                summary.store("previewing")
                stored_at = time.monotonic()
        summary.store("previewed")


class _Summary:
    def __init__(self, files: AttachedFiles) -> None:
        self._files, self._site, self._labels = files, files.site, Counter[str]()
        self._is_mask = not files.dataset.shows_photographs
        cost = ShapeChange() if files.options.use == "replacements" else None
        self._preview = Preview(total=len(files.paired), cost=cost)
        self._unstored: list[Attachment] = []

    def add(self, sources: ItemSources, outcome: Outcome | None) -> None:
        preview = self._preview
        preview.read += 1
        if outcome is None:
            return
        preview.unchanged += outcome.is_unchanged
        preview.items += not outcome.is_unchanged
        if preview.cost is None:
            if outcome.proposals is not None:
                self._add_proposals(sources, outcome.item, outcome.proposals)
            return
        item, upload_id = outcome.item, self._files.upload.id
        row = Attachment(upload_id=upload_id, item_id=item.id, file=sources.file)
        row.state, row.revision = "foreseen", item.revision
        if (shapes := outcome.shapes) and outcome.change:
            preview.cost = ShapeChange.total([preview.cost, outcome.change])
            preview.targets += len(shapes.after)
            picture = open_picture(self._site.storage.read(item.shown_picture))
            drawn = draw_change(picture, shapes.before, shapes.after, is_mask=self._is_mask)
            row.change, row.picture = outcome.change.model_dump(), self._site.storage.put(drawn)
        self._unstored.append(row)

    def _add_proposals(self, sources: ItemSources, item: Item, proposals: list[Proposal]) -> None:
        preview, lowest = self._preview, self._files.dataset.accept_score
        preview.targets += len(proposals)
        self._labels.update(proposal.label for proposal in proposals)
        if lowest is not None and item.revision <= lifecycle.FIRST_OUTLINING:
            preview.accepted += any(proposal.score >= lowest for proposal in proposals)
        if len(preview.sheet) < MAX_SHOWN * preview.read / preview.total:
            picture = open_picture(self._site.storage.read(item.shown_picture))
            shapes = (proposal.shape.decode() for proposal in proposals)
            shown = ShownItem(
                name=item.name,
                split=item.split,
                width=picture.width,
                height=picture.height,
                targets=[FoundTarget(label=p.label, area=p.shape.area) for p in proposals],
                annotation=sources.file,
                picture=as_data_url(draw_shapes(picture, shapes, is_mask=self._is_mask)),
            )
            preview.sheet.append(shown)

    def store(self, state: UploadState) -> None:
        files, labels = self._files, dict(self._labels.most_common(_MAX_LABELS))
        counts = {"labels": labels, "label_count": len(self._labels)}
        preview = self._preview.model_copy(update=findings_of(files.report) | counts)
        rows, self._unstored = {row.item_id: row for row in self._unstored}, []
        with self._site.write() as db:
            if not (upload := lock_if_as_read(db, files.upload, files.file_count)):
                return
            upload.preview, upload.state = preview.model_dump(), state
            lifecycle.lock_items(db, rows)
            # An earlier attempt of this job may have stored some, and an item may be gone.
            of_upload = delete(Attachment).filter_by(upload_id=upload.id)
            db.execute(of_upload.where(Attachment.item_id.in_(rows)))
            db.add_all(
                rows[key] for key in db.scalars(select(Item.id).where(Item.id.in_(rows))).all()
            )
