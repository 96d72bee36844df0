from datetime import timedelta

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from midrib.formats.folder import Contents
from midrib.server.accounts.actions import digest_of, new_secret, user_of_token
from midrib.server.accounts.tables import User
from midrib.server.database import now
from midrib.server.datasets.access import managed_dataset, watched_dataset
from midrib.server.datasets.tables import Dataset
from midrib.server.items.tables import Item
from midrib.server.jobs.tables import add_job
from midrib.server.problems import ConflictError
from midrib.server.releases.schemas import NewRelease
from midrib.server.releases.tables import Release, ReleaseToken


def create_release(db: Session, dataset: Dataset, body: NewRelease) -> Release:
    """Asking again for one that failed builds it again."""
    db.refresh(dataset, with_for_update={"key_share": True})
    if not db.scalar(
        select(exists().where(Item.dataset_id == dataset.id, Item.decided_at.is_not(None)))
    ):
        raise ConflictError("No item has a decision yet, so there is nothing to release.")
    release = db.scalar(select(Release).filter_by(dataset_id=dataset.id, name=body.name))
    if release and release.state != "failed":
        raise ConflictError(f"There is a release {body.name!r}, and a release never changes.")
    release = release or Release(dataset_id=dataset.id, name=body.name)
    release.include, release.dilate = list(Contents.parse(body.include).parts), body.dilate
    release.state, release.failure = "building", None
    db.add(release)
    db.flush()
    add_job(db, "release", release.id)
    return release


def managed_release(db: Session, user: User, release_id: int) -> Release:
    release = db.get(Release, release_id)
    managed_dataset(db, user, release.dataset_id if release else None)
    return db.get_one(Release, release_id)


def watched_release(db: Session, user: User, release_id: int) -> Release:
    release = db.get(Release, release_id)
    watched_dataset(db, user, release.dataset_id if release else None)
    return db.get_one(Release, release_id)


def readable_release(db: Session, secret: str, release_id: int) -> Release:
    """The secret is a token for this release, or a manager's or a viewer's own."""
    shared = (
        select(Release)
        .join(ReleaseToken)
        .join(Dataset)
        .where(Release.id == release_id, ReleaseToken.digest == digest_of(secret))
        .where(ReleaseToken.expires_at > now(), Dataset.deleted_at.is_(None))
    )
    return db.scalar(shared) or watched_release(db, user_of_token(db, secret), release_id)


def issue_token(db: Session, release: Release, days: float) -> tuple[str, ReleaseToken]:
    secret, expiry = new_secret(), now() + timedelta(days=days)
    token = ReleaseToken(release_id=release.id, digest=digest_of(secret), expires_at=expiry)
    db.add(token)
    return secret, token


def revoke_tokens(db: Session, release: Release) -> None:
    db.execute(delete(ReleaseToken).filter_by(release_id=release.id))
