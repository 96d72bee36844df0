"""Sends stored pictures. Every route uses this, so that none leaks a picture's metadata."""

import json
from typing import Annotated

from fastapi import Query, Response

from midrib.formats.files.picture_metadata import PNG_SIGNATURE, without_metadata
from midrib.formats.stored.channels import CHANNEL_NAMES, channel_role
from midrib.server.core.errors import NotFoundError
from midrib.server.store.storage import Storage
from midrib.server.store.tables import Item

ChannelNumber = Annotated[
    int | None, Query(ge=1, description="One of the picture's `/channels` alone, counted from 1.")
]


class PictureResponse(Response):
    """As a route's `response_class`, it says in the API's description that a picture is sent."""

    media_type = "image/*"


def picture_response(storage: Storage, digest: str, cache: str = "private") -> Response:
    return _response(storage.read(digest), cache)


def channel_names(storage: Storage, item: Item) -> list[str]:
    digest = item.files.get(CHANNEL_NAMES)
    return list(json.loads(storage.read(digest))) if digest else []


def item_picture_response(
    storage: Storage, item: Item, cache: str = "private", *, channel: int | None = None
) -> Response:
    if channel:
        if not (digest := item.files.get(channel_role(channel))):
            raise NotFoundError(f"The picture has no channel {channel}.")
        return picture_response(storage, digest, cache)
    if item.picture:
        return picture_response(storage, item.picture, cache)
    # It is not prepared yet. This loads Pillow, which the web process otherwise does without.
    from midrib.formats.files.pictures import for_browsers

    return _response(for_browsers(storage.read(item.shown_picture))[0], cache)


def _response(picture: bytes, cache: str) -> Response:
    media_type = "image/png" if picture.startswith(PNG_SIGNATURE) else "image/jpeg"
    return Response(without_metadata(picture), 200, {"Cache-Control": cache}, media_type)
