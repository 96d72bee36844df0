import re
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse

from midrib.formats.folder import parse_parts
from midrib.server.caller import Caller
from midrib.server.datasets.access import managed_dataset
from midrib.server.exports.actions import export_zip
from midrib.server.fields import PathId

router = APIRouter(tags=["exports"])


class ZipResponse(StreamingResponse):
    media_type = "application/zip"


@router.get("/datasets/{dataset_id}/export", response_class=ZipResponse, status_code=200)
def export_dataset(
    dataset_id: PathId,
    caller: Caller,
    include: Annotated[str, Query(description="Further parts, such as `mat,thumb`.")] = "",
) -> ZipResponse:
    """A GT folder of the items that have a decision."""
    with caller.reading() as (db, user):
        dataset = managed_dataset(db, user, dataset_id)
        chunks = export_zip(caller.site, db, dataset, parse_parts(include))
        filename = quote(re.sub(r"\W+", "-", dataset.name).strip("-") or "midrib")
    disposition = f"attachment; filename*=UTF-8''{filename}-gt.zip"
    return ZipResponse(chunks, headers={"Content-Disposition": disposition})
