from typing import Annotated

from fastapi import APIRouter, Query

from midrib.formats.archives import stream_zip
from midrib.formats.folder import MAX_DILATION, Contents, folder_files
from midrib.server.caller import Caller
from midrib.server.datasets.access import watched_dataset
from midrib.server.downloads import ZipResponse, saved_as
from midrib.server.exports import actions
from midrib.server.fields import OneLine, PathId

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
        settings = actions.stated_settings(db, dataset)
        only = None if item is None else actions.decided_item_id(db, dataset, item)
    contents = Contents.parse(include, dilate)
    items = actions.decided_items(caller.site, dataset, contents, only)
    chunks = stream_zip(folder_files(items, "voted", settings, contents))
    return ZipResponse(chunks, headers=saved_as(f"{dataset.name} {item or 'gt'}"))
