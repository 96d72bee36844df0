"""The ridge map job runs the ridge filter on an item's photograph, as browsers show it."""

from sqlalchemy import select, update

from midrib.formats.files.pictures import photograph_pixels
from midrib.formats.stored.ridge_map import write_ridge_map
from midrib.ridges.ridge_map import find_ridges
from midrib.server.core.ridge_maps import RidgeMapOrder
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import CachedRidgeMap, Item


def make_ridge_map(job: JobRun[RidgeMapOrder]) -> None:
    site, order = job.site, job.payload
    with site.read() as db:
        item = db.scalars(
            select(Item).join(CachedRidgeMap).where(CachedRidgeMap.id == order.id)
        ).one()
    picture = photograph_pixels(site.storage.read(item.shown_picture))
    data, contents = write_ridge_map(find_ridges(picture, order.polarity))
    made = {"file": site.storage.put(data), "contents": contents.model_dump()}
    with site.write() as db:
        db.execute(update(CachedRidgeMap).filter_by(id=order.id).values(made))
