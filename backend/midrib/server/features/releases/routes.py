"""The routes of releases: creating, reading, sharing and withdrawing them."""

from typing import Any

from fastapi import APIRouter, Request, Response
from sqlalchemy import select

from midrib.server.core.access.permissions import managed_dataset, viewable_dataset
from midrib.server.core.errors import NotFoundError, UnauthorizedError
from midrib.server.features.releases import actions
from midrib.server.features.releases.jobs import OUTLOOK
from midrib.server.features.releases.schemas import (
    GalleryEntry,
    NewRelease,
    NewReleaseToken,
    ReleaseLink,
    ReleaseOutlook,
    ReleaseView,
    Withdrawal,
)
from midrib.server.store.tables import Dataset, Release
from midrib.server.web.caller import Caller, LinkCaller, public_url
from midrib.server.web.downloads import RESUMABLE_ZIP_ROUTE, resumable_zip
from midrib.server.web.frontend import page
from midrib.server.web.parameters import PathId
from midrib.server.web.pictures import PictureResponse, picture_response

router = APIRouter(tags=["releases"])


@router.post("/datasets/{dataset_id}/releases", status_code=202)
def create_release(dataset_id: PathId, body: NewRelease, caller: Caller) -> ReleaseView:
    """Freezes the votes, reviews and settings of this moment. A job then makes the zip."""
    with caller.reading() as (db, user):
        managed_dataset(db, user, dataset_id)
    return actions.create_release(caller.site, dataset_id, body)


@router.get("/datasets/{dataset_id}/releases")
def list_releases(dataset_id: PathId, caller: Caller) -> list[ReleaseView]:
    with caller.reading() as (db, user):
        query = select(Release).filter_by(dataset_id=viewable_dataset(db, user, dataset_id).id)
        is_manager = actions.manages(db, user, dataset_id)
        return [
            actions.view_release(db, release, is_manager=is_manager)
            for release in db.scalars(query.order_by(Release.id.desc()))
        ]


@router.post("/datasets/{dataset_id}/release-outlook", status_code=202)
def foresee_release(dataset_id: PathId, caller: Caller) -> ReleaseOutlook:
    """Starts working out what a release would now hold and leave out, and what has changed."""
    with caller.writing() as (db, user):
        return OUTLOOK.request(db, managed_dataset(db, user, dataset_id).id)


@router.get("/datasets/{dataset_id}/release-outlook")
def read_release_outlook(dataset_id: PathId, caller: Caller) -> ReleaseOutlook | None:
    with caller.reading() as (db, user):
        return OUTLOOK.latest(db, managed_dataset(db, user, dataset_id).id)


@router.get("/releases/{release_id}")
def read_release(release_id: PathId, caller: LinkCaller) -> ReleaseView:
    with caller.site.read() as db:
        return actions.view_for_reader(db, caller.token, release_id)


@router.get("/releases/{release_id}/download", **RESUMABLE_ZIP_ROUTE)
def download_release(release_id: PathId, caller: LinkCaller, request: Request) -> Response:
    """Downloads the release's zip, which never changes. A `Range` header resumes a download."""
    with caller.site.read() as db:
        try:
            release = actions.readable_release(db, caller.token, release_id)
        except UnauthorizedError:
            if "text/html" in request.headers.get("Accept", ""):
                # At this address, the page says that the link has expired.
                return page(request, 401)
            raise
        if release.state == "withdrawn" and "text/html" in request.headers.get("Accept", ""):
            return page(request, 410)
        name = f"{db.get_one(Dataset, release.dataset_id).name} {release.name}"
    digest, size = actions.require_ready(release)
    if not release.was_downloaded:
        with caller.site.write() as db:
            actions.note_download(db, release_id)
    return resumable_zip(request, caller.site.storage, digest, size, name)


@router.get("/releases/{release_id}/gallery")
def read_release_gallery(release_id: PathId, caller: LinkCaller) -> list[GalleryEntry]:
    """Lists up to 60 of the release's items, evenly spread."""
    return [GalleryEntry(**entry) for entry in _gallery(caller, release_id)]


@router.get("/releases/{release_id}/gallery/{number}", response_class=PictureResponse)
def read_release_picture(release_id: PathId, number: PathId, caller: LinkCaller) -> Response:
    if number >= len(entries := _gallery(caller, release_id)):
        raise NotFoundError("Its gallery has no such picture.")
    return picture_response(caller.site.storage, entries[number]["digest"], "private, max-age=600")


@router.put("/releases/{release_id}/withdrawal", status_code=204)
def withdraw_release(release_id: PathId, body: Withdrawal, caller: Caller) -> None:
    """Withdraws the release, so that nobody can download it or score on it. Its links say why."""
    with caller.writing() as (db, user):
        actions.withdraw(db, actions.managed_release(db, user, release_id), body.reason)


@router.delete("/releases/{release_id}/withdrawal", status_code=204)
def reinstate_release(release_id: PathId, caller: Caller) -> None:
    with caller.writing() as (db, user):
        actions.reinstate(db, actions.managed_release(db, user, release_id))


@router.delete("/releases/{release_id}", status_code=204)
def purge_release(release_id: PathId, caller: Caller) -> None:
    """Deletes the release's files for good. Its name stays taken if it was downloaded."""
    with caller.writing() as (db, user):
        actions.purge(db, actions.managed_release(db, user, release_id))


@router.post("/releases/{release_id}/tokens")
def create_release_token(
    release_id: PathId, body: NewReleaseToken, caller: Caller, request: Request
) -> ReleaseLink:
    with caller.writing() as (db, user):
        release = actions.managed_release(db, user, release_id)
        secret, token = actions.issue_token(db, release, body.days)
    url = f"{public_url(request)}/api/v1/releases/{release_id}/download?token={secret}"
    page_url = f"{public_url(request)}/shared/{release_id}#{secret}"
    return ReleaseLink(token=secret, url=url, page_url=page_url, expires_at=token.expires_at)


@router.delete("/releases/{release_id}/tokens", status_code=204)
def revoke_release_tokens(release_id: PathId, caller: Caller) -> None:
    with caller.writing() as (db, user):
        actions.revoke_tokens(db, actions.managed_release(db, user, release_id))


def _gallery(caller: LinkCaller, release_id: int) -> list[dict[str, Any]]:
    with caller.site.read() as db:
        actions.require_ready(release := actions.readable_release(db, caller.token, release_id))
        return release.gallery
