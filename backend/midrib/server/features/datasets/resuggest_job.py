"""The resuggest job prepares items again after `strands_cross` has changed."""

from collections.abc import Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from midrib.server.core.item_access import change_in_chunks
from midrib.server.core.items import lifecycle
from midrib.server.core.items.suggestions import IS_UNWORKED
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.database import execute_core
from midrib.server.store.tables import Dataset, Item


def prepare_unworked_items(job: JobRun[Subject]) -> None:
    wanted = select(Dataset.strands_cross).filter_by(id=job.payload.id).scalar_subquery()

    def change(db: Session, item_ids: Sequence[int]) -> None:
        is_listed = Item.id.in_(item_ids)
        execute_core(db, update(Item).where(is_listed).values(strands_cross=wanted))
        shaped = select(Item.id).where(is_listed, Item.stage != "outlining", Item.failure.is_(None))
        lifecycle.sources_changed(db, db.scalars(shaped.order_by(Item.id)).all(), is_urgent=False)

    differs = (Item.dataset_id == job.payload.id) & (Item.strands_cross != wanted)
    change_in_chunks(job.site, differs & IS_UNWORKED, change)
