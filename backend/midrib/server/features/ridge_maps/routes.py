"""The routes by which an editor gets the ridge map of its task's photograph."""

from fastapi import APIRouter, Response

from midrib.server.core.errors import NotFoundError
from midrib.server.features.ridge_maps import actions
from midrib.server.features.ridge_maps.schemas import RidgeMapRequest, RidgeMapStatus
from midrib.server.web.caller import Caller
from midrib.server.web.parameters import PathId

router = APIRouter(tags=["outlines"])


class PlanesResponse(Response):
    """Bytes that were stored compressed. A canvas could alter a picture's values, but not these."""

    media_type = "application/octet-stream"

    @classmethod
    def of(cls, compressed: bytes) -> Response:
        return cls(compressed, headers={"Content-Encoding": "gzip", "Cache-Control": "private"})


@router.post("/tasks/{task_id}/ridges")
def ask_for_ridge_map(
    task_id: PathId, caller: Caller, body: RidgeMapRequest | None = None
) -> RidgeMapStatus:
    """Has a worker make the ridge map of the task's photograph. Repeat it until that is ready."""
    body = body or RidgeMapRequest()
    with caller.reading() as (db, user):
        if status := actions.known_status(db, user, task_id, body):
            return status
    with caller.writing() as (db, user):
        return actions.order(db, user, task_id, body)


@router.get("/tasks/{task_id}/ridges/{map_id}/proposal", response_class=PlanesResponse)
def read_ridge_proposal(task_id: PathId, map_id: PathId, caller: Caller) -> Response:
    """Returns a byte for each pixel: the lowest sensitivity that proposes it, or 0 for none."""
    with caller.reading() as (db, user):
        file, contents = actions.stored_map(db, user, task_id, map_id)
    return PlanesResponse.of(caller.site.storage.read_range(file, *contents.proposal_span))


@router.get("/tasks/{task_id}/ridges/{map_id}/tiles/{column}/{row}", response_class=PlanesResponse)
def read_ridge_tile(
    task_id: PathId, map_id: PathId, column: int, row: int, caller: Caller
) -> Response:
    """Returns a byte of strength for each of the tile's pixels, and then one of radius for each.

    The radius in pixels is the square of its byte over 32. A byte of 0 means that none was found.
    """
    with caller.reading() as (db, user):
        file, contents = actions.stored_map(db, user, task_id, map_id)
    if not (span := contents.tile_span(column, row)):
        raise NotFoundError("That tile lies outside the picture.")
    return PlanesResponse.of(caller.site.storage.read_range(file, *span))
