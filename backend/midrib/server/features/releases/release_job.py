"""The release job builds a release: it turns a snapshot into one zip that never changes."""

from sqlalchemy import update

from midrib.errors import InputError
from midrib.server.core.snapshots.attempts import attempts
from midrib.server.core.snapshots.decisions import decided_items
from midrib.server.features.releases.actions import NOTHING_TO_RELEASE
from midrib.server.features.releases.building.release_zip import build_zip
from midrib.server.features.releases.building.stored_release import snapshot_to_build
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import Release


def build_release(job: JobRun[Subject]) -> None:
    site, release_id = job.site, job.payload.id
    with site.read() as db:
        release = db.get_one(Release, release_id)
    if release.state != "building":
        return
    original = snapshot_to_build(site, release)
    for attempt in attempts(site, original):
        with attempt as snapshot:
            decided, has_deletions = decided_items(site, snapshot), snapshot.items != original.items
            # If deletions have left nothing, the release is still built, and its card says why.
            if not (decided or has_deletions):
                raise InputError(NOTHING_TO_RELEASE)
            values = build_zip(job, release, snapshot, decided)
            if has_deletions:
                values["snapshot"] = site.storage.put(snapshot.model_dump_json().encode())
            attempt.check_deletions()
            with site.write() as db:
                attempt.check_erasures(db)
                # If two workers both get here, the first one's zip is the release.
                unbuilt = update(Release).filter_by(id=release_id, state="building")
                db.execute(unbuilt.values(state="ready", **values))
