from fastapi import APIRouter, Request, Response
from sqlalchemy import select

from midrib.server.caller import Caller, LinkCaller, public_url
from midrib.server.datasets.access import managed_dataset, watched_dataset
from midrib.server.datasets.tables import Dataset
from midrib.server.downloads import ZipResponse, resumable_zip
from midrib.server.fields import PathId
from midrib.server.problems import ConflictError
from midrib.server.releases import actions
from midrib.server.releases.schemas import NewRelease, NewReleaseToken, ReleaseLink, ReleaseView
from midrib.server.releases.tables import Release

router = APIRouter(tags=["releases"])


@router.post("/datasets/{dataset_id}/releases", status_code=202)
def create_release(dataset_id: PathId, body: NewRelease, caller: Caller) -> ReleaseView:
    """A job freezes the items that have a decision."""
    with caller.writing() as (db, user):
        release = actions.create_release(db, managed_dataset(db, user, dataset_id), body)
    return ReleaseView.model_validate(release)


@router.get("/datasets/{dataset_id}/releases")
def list_releases(dataset_id: PathId, caller: Caller) -> list[ReleaseView]:
    with caller.reading() as (db, user):
        own = select(Release).filter_by(dataset_id=watched_dataset(db, user, dataset_id).id)
        return [ReleaseView.model_validate(r) for r in db.scalars(own.order_by(Release.id.desc()))]


@router.get("/releases/{release_id}")
def read_release(release_id: PathId, caller: LinkCaller) -> ReleaseView:
    with caller.site.read() as db:
        return ReleaseView.model_validate(actions.readable_release(db, caller.token, release_id))


@router.get("/releases/{release_id}/download", response_class=ZipResponse, status_code=200)
def download_release(release_id: PathId, caller: LinkCaller, request: Request) -> Response:
    """Always the same bytes. A `Range` header resumes it."""
    with caller.site.read() as db:
        release = actions.readable_release(db, caller.token, release_id)
        name = f"{db.get_one(Dataset, release.dataset_id).name} {release.name}"
    if release.sha256 is None or release.size is None:
        raise ConflictError(release.failure or "The release is still being built.", release.state)
    return resumable_zip(request, caller.site.storage, release.sha256, release.size, name)


@router.post("/releases/{release_id}/tokens")
def create_release_token(
    release_id: PathId, body: NewReleaseToken, caller: Caller, request: Request
) -> ReleaseLink:
    with caller.writing() as (db, user):
        release = actions.managed_release(db, user, release_id)
        secret, token = actions.issue_token(db, release, body.days)
    url = f"{public_url(request)}/api/v1/releases/{release_id}/download?token={secret}"
    return ReleaseLink(token=secret, url=url, expires_at=token.expires_at)


@router.delete("/releases/{release_id}/tokens", status_code=204)
def revoke_release_tokens(release_id: PathId, caller: Caller) -> None:
    with caller.writing() as (db, user):
        actions.revoke_tokens(db, actions.managed_release(db, user, release_id))
