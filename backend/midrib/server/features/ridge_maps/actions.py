"""Orders the ridge map of a task's photograph, and finds it again for the task's holder."""

from datetime import timedelta

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from midrib.formats.stored.ridge_map import RidgeMapContents
from midrib.ridges.options import Polarity
from midrib.server.core.access.identity import Identity
from midrib.server.core.errors import ConflictError, NotFoundError
from midrib.server.core.ridge_maps import delete_maps, find_map, order_map
from midrib.server.core.tasks.lookup import callers_task
from midrib.server.features.ridge_maps.schemas import RidgeMapRequest, RidgeMapStatus, RidgeMapView
from midrib.server.jobs.presence import queue_has_worker
from midrib.server.store.database import now
from midrib.server.store.tables import CachedRidgeMap, Dataset, Item

_USE_NOTED_EVERY = timedelta(hours=1)


def known_status(
    db: Session, user: Identity, task_id: int, request: RidgeMapRequest
) -> RidgeMapStatus | None:
    """None if the request has something to write. A browser that only polls takes no lock."""
    item = db.get_one(Item, callers_task(db, user, task_id)[1].item_id)
    dataset = db.get_one(Dataset, item.dataset_id)
    if dataset.structure == "shape":
        raise ConflictError("Only networks and trees have ridge maps.")
    if not dataset.shows_photographs:
        return RidgeMapStatus(state="no_photograph", failure=None, map=None)
    cached = find_map(db, item, _polarity(request))
    if (
        not cached
        or cached.used_at < now() - _USE_NOTED_EVERY
        or (cached.failure and request.retry)
    ):
        return None
    return _status(db, cached)


def order(db: Session, user: Identity, task_id: int, request: RidgeMapRequest) -> RidgeMapStatus:
    item = db.get_one(Item, callers_task(db, user, task_id, locks=True)[1].item_id)
    if cached := find_map(db, item, _polarity(request)):
        if cached.failure and request.retry:
            delete_maps(db, CachedRidgeMap.id == cached.id)
        elif db.scalar(
            update(CachedRidgeMap)
            .filter_by(id=cached.id)
            .values(used_at=now())
            .returning(CachedRidgeMap.id)
        ):
            return _status(db, cached)
    return _status(db, order_map(db, item, _polarity(request)))


def stored_map(
    db: Session, user: Identity, task_id: int, map_id: int
) -> tuple[str, RidgeMapContents]:
    """Returns the digest of the map's file, and what that holds."""
    item_id = callers_task(db, user, task_id)[1].item_id
    cached = db.scalar(select(CachedRidgeMap).filter_by(id=map_id, item_id=item_id))
    if not (cached and cached.file):
        raise NotFoundError("The task has no such ridge map. Ask for its map again.")
    return cached.file, RidgeMapContents.model_validate(cached.contents)


def _polarity(request: RidgeMapRequest) -> Polarity | None:
    return None if request.polarity == "auto" else request.polarity


def _status(db: Session, cached: CachedRidgeMap) -> RidgeMapStatus:
    if cached.contents:
        view = RidgeMapView(id=cached.id, **cached.contents)
        return RidgeMapStatus(state="ready", failure=None, map=view)
    return RidgeMapStatus(
        state="failed"
        if cached.failure
        else "waiting"
        if queue_has_worker(db, "cpu")
        else "no_worker",
        failure=cached.failure,
        map=None,
    )
