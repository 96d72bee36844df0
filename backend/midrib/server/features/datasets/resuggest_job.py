"""The resuggest job prepares items again after `strands_cross` has changed."""

from functools import partial

from midrib.server.core.item_access import change_in_chunks
from midrib.server.core.items import lifecycle
from midrib.server.core.items.suggestions import IS_UNWORKED
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import Item


def prepare_unworked_items(job: JobRun[Subject]) -> None:
    """An item that is still being prepared sees the change by itself."""
    shaped = (Item.dataset_id == job.payload.id) & (Item.stage == "shaped") & Item.failure.is_(None)
    change_in_chunks(
        job.site, shaped & IS_UNWORKED, partial(lifecycle.sources_changed, is_urgent=False)
    )
