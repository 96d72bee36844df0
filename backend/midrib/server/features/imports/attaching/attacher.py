"""Gives one item its proposals or its new shapes, or finds out what that would do."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from midrib.errors import InputError
from midrib.formats.predictions.attaching import ItemSources
from midrib.formats.predictions.proposing import proposals_from
from midrib.formats.stored.outlines import Proposal, Proposals
from midrib.formats.stored.preview import ShapeChange
from midrib.server.core.items.proposals import set_proposals, store_proposals
from midrib.server.features.imports.attaching.new_shapes import NewShapes, new_shapes
from midrib.server.features.imports.attaching.reader import DELETED, AttachedFiles
from midrib.server.features.imports.attaching.replacing import replace_shapes
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import Attachment, Dataset, Item

_ATTEMPTS = 3
_OUTLINED = "Its item has its outline already, and stays as it is. --as replacements replaces that."
_SINCE_PREVIEW = "so it is left as it is. Upload the file again to see what it would cost now."


class _ItemChangedError(Exception):
    pass


class _RollBackError(Exception):
    pass


@dataclass
class Outcome:
    """If it has neither proposals nor shapes, the item stays as it is."""

    item: Item
    proposals: list[Proposal] | None = None
    shapes: NewShapes | None = None
    change: ShapeChange | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def is_unchanged(self) -> bool:
        return self.proposals is None and self.shapes is None


@dataclass(frozen=True)
class Attacher:
    job: JobRun[Subject]
    files: AttachedFiles
    is_preview: bool

    def attach(self, sources: ItemSources) -> Outcome | None:
        """Reports its notes. Returns None after reporting a refusal."""
        step = self._propose if self.files.options.use == "proposals" else self._replace
        with self.files.report.refuse_on_error(sources.file):
            for _ in range(_ATTEMPTS):
                with suppress(_ItemChangedError):
                    outcome = step(sources)
                    self.files.report.note(sources.file, *dict.fromkeys(outcome.notes))
                    return outcome
            raise InputError("Its item keeps changing. Upload it again later.")
        return None

    def _propose(self, sources: ItemSources) -> Outcome:
        item, reading, found = self.files.read(sources)
        if not (item.stage == "outlining" or _is_new_photograph(item, self.files.dataset)):
            return Outcome(item, notes=[_OUTLINED])
        proposals = proposals_from(found, reading)
        stored = store_proposals(
            self.job.site.storage, Proposals(proposals=proposals, made_by="upload")
        )
        if stored.digest == item.proposals:
            return Outcome(item)
        if not self.is_preview:
            with self._locked(item) as (db, locked):
                set_proposals(db, locked, stored)
                db.add(record := self._new_record(sources, item))
                record.state, record.given = "proposed", stored.digest
        return Outcome(item, proposals=proposals, notes=found.notes)

    def _replace(self, sources: ItemSources) -> Outcome:
        item, reading, found = self.files.read(sources)
        shapes = new_shapes(self.job.site, self.files.dataset, item, found, reading)
        outcome = Outcome(item, shapes=shapes, notes=found.notes)
        if shapes is None:
            return outcome
        with suppress(_RollBackError), self._locked(item) as (db, locked):
            record = self._new_record(sources, item)
            outcome.change = replace_shapes(db, locked, shapes, record)
            if self.is_preview:
                raise _RollBackError
            self._check_against_preview(db, item, outcome.change)
            record.change = outcome.change.model_dump()
            db.execute(delete(Attachment).filter_by(upload_id=record.upload_id, item_id=item.id))
            db.add(record)
        return outcome

    def _check_against_preview(self, db: Session, item: Item, change: ShapeChange) -> None:
        """Votes that have come since are moved like the others, but none is lost unannounced."""
        of_item = select(Attachment).filter_by(upload_id=self.files.upload.id, item_id=item.id)
        if (foreseen := db.scalar(of_item)) is None:
            if self.files.upload.options.get("was_previewed"):
                raise InputError(f"The preview did not include its item, {_SINCE_PREVIEW}")
        elif foreseen.change is None or foreseen.revision not in (0, item.revision):
            raise InputError(f"Its item's shape has changed since the preview, {_SINCE_PREVIEW}")
        elif change.loses_more_than(ShapeChange(**foreseen.change)):
            raise InputError(f"Its item would lose work done since the preview, {_SINCE_PREVIEW}")

    def _new_record(self, sources: ItemSources, item: Item) -> Attachment:
        upload_id = self.files.upload.id
        return Attachment(
            upload_id=upload_id, item_id=item.id, file=sources.file, revision=item.revision
        )

    @contextmanager
    def _locked(self, as_read: Item) -> Iterator[tuple[Session, Item]]:
        with self.job.writing() as db:
            if (item := db.get(Item, as_read.id, with_for_update={"key_share": True})) is None:
                raise InputError(DELETED)
            if _inputs(item) != _inputs(as_read):
                raise _ItemChangedError
            yield db, item


def _is_new_photograph(item: Item, dataset: Dataset) -> bool:
    """It is still being prepared, and will then wait for its outline."""
    return dataset.source == "image" and not (item.revision or item.outlines)


def _inputs(item: Item) -> tuple[object, ...]:
    targets = item.outlines, item.repairs, item.target_labels, item.dropped_targets
    return item.stage, item.revision, item.files, item.holes, item.strands_cross, *targets
