"""The release job: a snapshot becomes one zip that never changes."""

import tempfile

from sqlalchemy import update

from midrib.errors import InputError
from midrib.formats.archives import stream_zip
from midrib.formats.card import Card
from midrib.formats.folder import Contents, folder_files
from midrib.server.features.publishing.releases import NOTHING_TO_RELEASE
from midrib.server.features.publishing.snapshots import Snapshot, take_snapshot
from midrib.server.jobs.kinds import Subject
from midrib.server.store.tables import Release
from midrib_workers.publishing.folders import folder_of
from midrib_workers.running import Handler, Run


def build_release(job: Run[Subject]) -> None:
    site, release_id = job.site, job.payload.id
    with site.read() as db:
        release = db.get_one(Release, release_id)
    if release.state != "building":
        return
    contents = Contents(tuple(release.include), release.dilate)
    if release.snapshot:
        snapshot = Snapshot.model_validate_json(site.storage.read(release.snapshot))
    else:  # it was asked for under schema 0001, which kept none
        snapshot = take_snapshot(site.database, release.dataset_id, contents)
    settings, size, decided = folder_of(job, snapshot, contents)
    if not size:
        raise InputError(NOTHING_TO_RELEASE)
    card = Card(
        dataset=settings["name"],
        release=release.name,
        date=release.created_at.date().isoformat(),
        guidelines=settings["guidelines"],
        simulated_votes=settings["simulated_votes"],
    )

    def card_files() -> dict[str, bytes]:
        as_json = card.model_dump_json(indent=1)
        shown = {path: site.storage.read(own) for path, own in snapshot.illustrations.items()}
        return shown | {"README.md": card.as_markdown().encode(), "card.json": as_json.encode()}

    items = card.counting(decided)
    with tempfile.TemporaryFile() as archive:
        archive.writelines(stream_zip(folder_files(items, "voted", settings, contents, card_files)))
        size, digest = archive.tell(), site.storage.put_file(archive)
    with site.write() as db:
        # Should two attempts both get here, the first one's bytes stand.
        unbuilt = update(Release).filter_by(id=release_id, state="building")
        db.execute(unbuilt.values(state="ready", sha256=digest, size=size, card=card.model_dump()))


HANDLER = Handler(build_release)
