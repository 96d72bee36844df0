"""The route that downloads a dataset's GT."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query
from starlette.concurrency import run_in_threadpool

from midrib.formats.gt.folder import MAX_DILATION, FolderContents
from midrib.server.core.access.permissions import viewable_dataset
from midrib.server.core.fields import OneLine
from midrib.server.features.exports import actions
from midrib.server.features.exports.jobs import ExportOrder
from midrib.server.web.caller import Caller
from midrib.server.web.downloads import LiveZipResponse, ZipResponse, attachment_headers
from midrib.server.web.parameters import PathId

router = APIRouter(tags=["exports"])


@router.get("/datasets/{dataset_id}/export", response_class=ZipResponse, status_code=200)
async def export_dataset(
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
    """Downloads a GT folder of the decided items, by the votes and settings of this moment."""

    def order() -> tuple[ExportOrder, str]:
        with caller.writing() as (db, user):
            dataset = viewable_dataset(db, user, dataset_id)
            contents = FolderContents.parse(include, dilate)
            return actions.order_export(db, dataset, contents, item), dataset.name

    ordered, name = await run_in_threadpool(order)
    return LiveZipResponse(
        actions.parts_of(caller.site, ordered),
        attachment_headers(f"{name} {item or 'gt'}"),
        at_end=partial(actions.end_export, caller.site, ordered),
    )
