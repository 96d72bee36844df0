from typing import Annotated

from fastapi import APIRouter, Query

from midrib.formats.folder import MAX_DILATION, Contents
from midrib.server.caller import Caller
from midrib.server.datasets.access import watched_dataset
from midrib.server.downloads import ZipResponse, saved_as
from midrib.server.exports import actions
from midrib.server.exports.streaming import Order, stream_from_process, stream_here
from midrib.server.fields import OneLine, PathId

_SMALL = 50  # items, which take less time than starting a process does

router = APIRouter(tags=["exports"])


@router.get("/datasets/{dataset_id}/export", response_class=ZipResponse, status_code=200)
def export_dataset(
    dataset_id: PathId,
    caller: Caller,
    include: Annotated[str, Query(description="Further parts, such as `mat,thumb`.")] = "",
    dilate: Annotated[
        int, Query(ge=0, le=MAX_DILATION, description="Adds skeletons thickened by this radius.")
    ] = 0,
    item: Annotated[
        Annotated[str, OneLine] | None, Query(description="Only the item of this name.")
    ] = None,
) -> ZipResponse:
    """A GT folder of the items that have a decision."""
    with caller.reading() as (db, user):
        dataset = watched_dataset(db, user, dataset_id)
        order = Order(
            dataset_id=dataset.id,
            item_id=None if item is None else actions.decided_item_id(db, dataset, item),
            stated_settings=actions.stated_settings(db, dataset),
            contents=Contents.parse(include, dilate),
        )
        is_large = item is None and actions.count_decided(db, dataset) > _SMALL
    chunks = (stream_from_process if is_large else stream_here)(caller.site, order)
    return ZipResponse(chunks, headers=saved_as(f"{dataset.name} {item or 'gt'}"))
