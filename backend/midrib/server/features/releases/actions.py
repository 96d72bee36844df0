"""Creates, withdraws and purges releases, and decides who may read one."""

from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from midrib.formats.gt.folder import FolderContents
from midrib.formats.release.citation import as_bibtex
from midrib.formats.release.credits import Credits
from midrib.server.core.access.identity import Identity, digest_of, identify, new_secret
from midrib.server.core.access.permissions import get_membership, managed_dataset, viewable_dataset
from midrib.server.core.errors import ConflictError, GoneError
from midrib.server.core.items.deletion import sweep_soon
from midrib.server.core.snapshots.snapshot import take_snapshot
from midrib.server.features.releases.jobs import RELEASE, RELEASE_CHECK, cancel_result_jobs
from midrib.server.features.releases.schemas import (
    NewRelease,
    PictureMetadata,
    ReleaseView,
)
from midrib.server.jobs.kinds import subjects
from midrib.server.site import Site
from midrib.server.store.database import for_update, now
from midrib.server.store.tables import Dataset, Evaluation, Release, ReleaseToken

NOTHING_TO_RELEASE = "No item has a decision yet, so there is nothing to release."


def create_release(site: Site, dataset_id: int, body: NewRelease) -> ReleaseView:
    """Take a snapshot of the dataset for a job to build. Asking again retries a failed release."""
    contents = FolderContents.parse(body.include, body.dilate)
    with site.read() as db:
        _release_to_replace(db, dataset_id, body.name)
    snapshot = take_snapshot(site.database, dataset_id, contents)
    if not snapshot.items:
        raise ConflictError(NOTHING_TO_RELEASE)
    digest = site.storage.put(snapshot.model_dump_json().encode())
    with site.write() as db:
        db.execute(for_update(select(Dataset.id).filter_by(id=dataset_id)))
        release = _release_to_replace(db, dataset_id, body.name)
        if release and release.is_purged:  # its links must not lead to the new one
            revoke_tokens(db, release)
            db.delete(release)
            db.flush()
            release = None
        release = release or Release(dataset_id=dataset_id)
        release.name, release.include, release.dilate = body.name, list(contents.parts), body.dilate
        release.state, release.failure = "building", None
        release.credits = body.model_dump(include=set(Credits.model_fields))
        release.snapshot, release.created_at = digest, now()
        db.add(release)
        db.flush()
        RELEASE.cancel(db, release.id)
        RELEASE.add(db, subjects([release.id]), total=len(snapshot.items))
        return view_release(db, release, is_manager=True)


def view_release(db: Session, release: Release, *, is_manager: bool) -> ReleaseView:
    view = ReleaseView.model_validate(release)
    if is_manager and not release.is_purged:
        view.picture_metadata = PictureMetadata(**release.found_metadata)
    view.bibtex = as_bibtex(view.card) if view.card else None
    if release.state == "building":
        done, total = RELEASE.progress(db, release.id)
        view.progress = done / total if total else 0
    return view


def require_ready(release: Release) -> tuple[str, int]:
    """Return the digest and the size of its zip, or raise if it cannot be downloaded."""
    if release.state == "withdrawn":
        raise GoneError(f"This release is withdrawn. {release.withdrawal}".strip(), "withdrawn")
    if release.sha256 is None or release.size is None:
        raise ConflictError(release.failure or "The release is still being built.", release.state)
    return release.sha256, release.size


def note_download(db: Session, release_id: int) -> None:
    """Call this before the first byte is sent, so that no other release can ever take its name."""
    if (release := db.get(Release, release_id, with_for_update={"key_share": True})) is None:
        raise GoneError("This release is withdrawn.", "withdrawn")
    require_ready(release)
    release.was_downloaded = True


def withdraw(db: Session, release: Release, reason: str) -> None:
    _lock(db, release)
    if release.sha256 is None:
        raise ConflictError("Only a release that has been made can be withdrawn.")
    release.state, release.withdrawal = "withdrawn", reason.strip()


def reinstate(db: Session, release: Release) -> None:
    _lock(db, release)
    if release.is_purged:
        raise ConflictError("Its files have been purged.")
    if release.state == "withdrawn":
        release.state, release.withdrawal = "ready", None


def purge(db: Session, release: Release) -> None:
    """Delete its files and results. A release that was built keeps its row and its card."""
    _lock(db, release)
    RELEASE.cancel(db, release.id)
    RELEASE_CHECK.cancel(db, release.id)
    results = delete(Evaluation).filter_by(release_id=release.id).returning(Evaluation.id)
    cancel_result_jobs(db, *db.scalars(results))
    if release.sha256 is None:
        revoke_tokens(db, release)
        db.delete(release)
    else:
        withdraw(db, release, release.withdrawal or "")
        release.is_purged, release.snapshot, release.gallery = True, None, []
    sweep_soon(db)


def _lock(db: Session, release: Release) -> None:
    db.refresh(release, with_for_update={"key_share": True})


def managed_release(db: Session, user: Identity, release_id: int) -> Release:
    release = db.get(Release, release_id)
    managed_dataset(db, user, release.dataset_id if release else None)
    return db.get_one(Release, release_id)


def watched_release(db: Session, user: Identity, release_id: int) -> Release:
    release = db.get(Release, release_id)
    viewable_dataset(db, user, release.dataset_id if release else None)
    return db.get_one(Release, release_id)


def readable_release(db: Session, secret: str, release_id: int) -> Release:
    """The secret is either a token for this release, or the token of a manager or a viewer."""
    shared = _shared_release(db, secret, release_id)
    return shared or watched_release(db, identify(db, secret), release_id)


def view_for_reader(db: Session, secret: str, release_id: int) -> ReleaseView:
    if shared := _shared_release(db, secret, release_id):
        return view_release(db, shared, is_manager=False)
    release = watched_release(db, user := identify(db, secret), release_id)
    return view_release(db, release, is_manager=manages(db, user, release.dataset_id))


def manages(db: Session, user: Identity, dataset_id: int) -> bool:
    return get_membership(db, user, dataset_id).role == "manager"


def _shared_release(db: Session, secret: str, release_id: int) -> Release | None:
    shared = (
        select(Release)
        .join(ReleaseToken)
        .join(Dataset)
        .where(Release.id == release_id, ReleaseToken.digest == digest_of(secret))
        .where(ReleaseToken.expires_at > now(), Dataset.deleted_at.is_(None))
    )
    return db.scalar(shared)


def issue_token(db: Session, release: Release, days: float) -> tuple[str, ReleaseToken]:
    secret, expiry = new_secret(), now() + timedelta(days=days)
    token = ReleaseToken(release_id=release.id, digest=digest_of(secret), expires_at=expiry)
    db.add(token)
    return secret, token


def revoke_tokens(db: Session, release: Release) -> None:
    db.execute(delete(ReleaseToken).filter_by(release_id=release.id))


def _release_to_replace(db: Session, dataset_id: int, name: str) -> Release | None:
    """Return any release of this name that may be replaced. Raise if the name is taken."""
    release = db.scalar(select(Release).filter_by(dataset_id=dataset_id, name=name))
    if release is None or release.state == "failed":
        return release
    if release.was_downloaded:
        raise ConflictError(
            f"There is a release {name!r}. It may have been cited, so its name stays taken. "
            "Choose another name."
        )
    if not release.is_purged:
        raise ConflictError(
            f"There is a release {name!r}. Nobody has downloaded it, so you can purge it and use "
            "its name again."
        )
    return release
