"""A live export: a job writes the zip in pieces, and the request sends each on as it comes."""

import secrets
import time
from collections.abc import AsyncGenerator
from functools import partial
from itertools import count

import anyio
from sqlalchemy import select
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from midrib.formats.files.names import name_key
from midrib.formats.gt.folder import FolderContents
from midrib.server.core.errors import ConflictError, NotFoundError, UnavailableError
from midrib.server.features.exports.jobs import EXPORT, ExportOrder
from midrib.server.jobs.presence import queue_has_worker
from midrib.server.site import Site
from midrib.server.store.scratch import new_stream_name
from midrib.server.store.tables import Dataset, Item, Job

_POLL_SECONDS = 0.05
_POLLS_PER_CHECK = 10  # polls
_WORKER_WAIT_SECONDS = 10  # how long a job may wait before the lack of a worker is reported


def order_export(
    db: Session, dataset: Dataset, contents: FolderContents, item_name: str | None
) -> ExportOrder:
    contents.check_for(dataset.structure)
    order = ExportOrder(
        id=secrets.randbits(31),
        dataset_id=dataset.id,
        item_id=None if item_name is None else _decided_item(db, dataset, item_name),
        contents=contents,
        stream=new_stream_name(),
    )
    EXPORT.add(db, [order])
    return order


async def parts_of(site: Site, order: ExportOrder) -> AsyncGenerator[bytes, None]:
    start = time.monotonic()
    for number in count():
        polls = count(1)
        take = partial(run_in_threadpool, site.storage.scratch.take, order.stream, number)
        while (part := await take()) is None:
            if next(polls) % _POLLS_PER_CHECK == 0:
                failure = await run_in_threadpool(
                    _failure_message, site, order, time.monotonic() - start
                )
                if failure:
                    if (part := await take()) is None:  # else the job has only just finished
                        raise UnavailableError(failure)
                    break
            await anyio.sleep(_POLL_SECONDS)
        if not part:
            return
        yield part


def end_export(site: Site, order: ExportOrder) -> None:
    """Clear up after a download, whether it is complete or was dropped."""
    with site.write() as db:
        EXPORT.cancel(db, order.id)
    site.storage.scratch.discard(order.stream)


def _decided_item(db: Session, dataset: Dataset, name: str) -> int:
    item = db.scalar(select(Item).filter_by(dataset_id=dataset.id, name_key=name_key(name)))
    if item is None:
        raise NotFoundError(f"The dataset has no item {name!r}.")
    if item.state == "reviewing":
        raise ConflictError(f"The votes on {item.name} make no tree, so it waits for a review.")
    if item.state not in ("final", "deciding"):
        raise ConflictError(f"{item.name} has no decision yet.")
    return item.id


def _failure_message(site: Site, order: ExportOrder, waited: float) -> str | None:
    with site.read() as db:
        job = db.scalar(select(Job).where(EXPORT.is_about([order.id])))
        if job is None or job.state == "failed":
            return f"The export failed. {job.failure if job else 'Try again.'}"
        is_unclaimed = job.state == "queued" and waited > _WORKER_WAIT_SECONDS
        if is_unclaimed and not queue_has_worker(db, "export"):
            return "No worker is running to make the export. Start `midrib worker`."
    return None
