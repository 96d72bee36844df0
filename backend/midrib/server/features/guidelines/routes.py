"""The routes for the pictures in a dataset's guidelines, and for marking them as read."""

from typing import Annotated

from fastapi import APIRouter, Body, Response
from sqlalchemy import select

from midrib.server.core.access.permissions import get_membership, managed_dataset
from midrib.server.core.errors import NotFoundError
from midrib.server.features.guidelines.schemas import IllustrationView
from midrib.server.store.tables import Illustration, Member
from midrib.server.web.caller import Caller
from midrib.server.web.parameters import PathId
from midrib.server.web.pictures import PictureResponse, picture_response

router = APIRouter(prefix="/datasets/{dataset_id}", tags=["guidelines"])


@router.post("/illustrations")
def add_illustration(
    dataset_id: PathId,
    picture: Annotated[bytes, Body(media_type="application/octet-stream")],
    caller: Caller,
) -> IllustrationView:
    """Stores a picture. The guidelines show it with `![Description](PATH)`."""
    with caller.reading() as (db, user):
        managed_dataset(db, user, dataset_id)
    # This loads numpy and Pillow, which the web process otherwise does without.
    from midrib.formats.files.pictures import for_browsers, open_picture

    open_picture(picture)  # says what is wrong with a file that is no picture
    data, media_type = for_browsers(picture)
    digest = caller.site.storage.put(data)
    with caller.site.write() as db:
        db.add(stored := Illustration(dataset_id=dataset_id, digest=digest, media_type=media_type))
    return IllustrationView(path=stored.path)


@router.get("/illustrations/{illustration_id}.{extension}", response_class=PictureResponse)
def read_illustration(
    dataset_id: PathId, illustration_id: PathId, extension: str, caller: Caller
) -> Response:
    with caller.reading() as (db, user):
        of_dataset = select(Illustration).filter_by(
            dataset_id=get_membership(db, user, dataset_id).dataset_id
        )
        found = db.scalar(of_dataset.filter_by(id=illustration_id))
    if found is None or found.media_type != f"image/{extension}":
        raise NotFoundError("The dataset has no such picture.")
    return picture_response(caller.site.storage, found.digest, "private, max-age=600")


@router.put("/guidelines/read", status_code=204)
def mark_guidelines_read(dataset_id: PathId, caller: Caller) -> None:
    with caller.writing() as (db, user):
        if member_id := get_membership(db, user, dataset_id).member_id:
            db.get_one(Member, member_id).has_read_guidelines = True
