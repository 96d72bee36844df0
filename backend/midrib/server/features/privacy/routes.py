"""The routes for downloading a person's data and for erasing their account."""

from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from midrib.server.core.access.accounts import administered_user
from midrib.server.core.access.passwords import password_matches
from midrib.server.core.errors import ForbiddenError
from midrib.server.features.privacy.actions import erase_account
from midrib.server.features.privacy.personal_data import personal_data
from midrib.server.features.privacy.schemas import Erasure, OwnErasure
from midrib.server.site import Site
from midrib.server.store.tables import User
from midrib.server.web.caller import COOKIE, Caller, ClientAddress
from midrib.server.web.downloads import attachment_headers
from midrib.server.web.parameters import PathId

router = APIRouter(tags=["accounts"])


@router.get("/me/data", response_model=dict[str, Any])
def download_own_data(caller: Caller) -> Response:
    """Downloads all that is stored about the caller, as JSON."""
    with caller.reading() as (_, user):
        return _download(caller.site, user.id, user.username)


@router.get("/users/{user_id}/data", response_model=dict[str, Any])
def download_user_data(user_id: PathId, caller: Caller) -> Response:
    """Downloads all that is stored about a person, for an admin."""
    with caller.reading() as (db, admin):
        return _download(caller.site, user_id, administered_user(db, admin, user_id).username)


@router.post("/me/erasure", status_code=204)
def erase_own_account(
    body: OwnErasure, caller: Caller, address: ClientAddress, response: Response
) -> None:
    """Deletes the caller's account for good."""
    with caller.reading() as (db, identity):
        user = db.get_one(User, identity.id)
    site = caller.site
    if user.password_hash and not password_matches(
        site, address, user.username, user, body.password
    ):
        raise ForbiddenError("That password is wrong.")
    with caller.writing() as (db, identity):
        erase_account(db, identity.id, deletes_votes=body.votes == "delete", is_by_themselves=True)
    response.delete_cookie(COOKIE, path=site.settings.base_path + "/")


@router.post("/users/{user_id}/erasure", status_code=204)
def erase_user(user_id: PathId, body: Erasure, caller: Caller) -> None:
    """Deletes a person's account for good, for an admin."""
    with caller.writing() as (db, admin):
        is_admins = administered_user(db, admin, user_id).id == admin.id
        erase_account(db, user_id, deletes_votes=body.votes == "delete", is_by_themselves=is_admins)


def _download(site: Site, user_id: int, username: str) -> Response:
    headers = attachment_headers(f"midrib {username}", "json")
    return StreamingResponse(
        personal_data(site.database, user_id), 200, headers, "application/json"
    )
