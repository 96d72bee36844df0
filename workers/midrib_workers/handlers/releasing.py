"""The release job: a snapshot becomes one zip that never changes."""

import tempfile

from sqlalchemy import update

from midrib.errors import InputError
from midrib.formats.archives import stream_zip
from midrib.formats.card import Card, card_as_markdown
from midrib.formats.citation import as_bibtex, encode_cff
from midrib.formats.croissant import encode_croissant
from midrib.formats.folder import Contents, Manifest, folder_files
from midrib.formats.parquet import TABLES, parquet_path
from midrib.formats.picture_metadata import without_metadata
from midrib.server.features.publishing.releases import NOTHING_TO_RELEASE
from midrib.server.features.publishing.snapshots import Snapshot, take_snapshot
from midrib.server.jobs.kinds import Subject
from midrib.server.store.tables import PHOTOGRAPHS, Release
from midrib_workers.publishing.drawing import decided_items
from midrib_workers.publishing.folders import folder_of
from midrib_workers.publishing.gallery import Gallery
from midrib_workers.publishing.inventories import take_inventory
from midrib_workers.publishing.reliability import reliability_of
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
    if not (decided := decided_items(site, snapshot)):
        raise InputError(NOTHING_TO_RELEASE)
    settings, items = folder_of(site, snapshot, decided, contents, job.phase(0.3, 1))
    card = Card(
        dataset=settings["name"],
        release=release.name,
        date=release.created_at.date().isoformat(),
        guidelines=settings["guidelines"],
        simulated_votes=settings["simulated_votes"],
        **release.credits,
        **dict(take_inventory(site, snapshot, decided, release.created_at, job.phase(0, 0.1))),
        **dict(reliability_of(site, decided, job.phase(0.1, 0.3))),
    )

    def closing(manifest: Manifest) -> dict[str, bytes]:
        shown = {
            path: without_metadata(site.storage.read(digest))
            for path, digest in snapshot.illustrations.items()
        }
        manifest.alpha = card.alpha
        return shown | _card_files(card, manifest)

    gallery = Gallery(site.storage, len(decided), has_photographs=settings["source"] in PHOTOGRAPHS)
    items = gallery.sampling(card.measuring(items))
    with tempfile.TemporaryFile() as archive:
        archive.writelines(stream_zip(folder_files(items, "voted", settings, contents, closing)))
        size, digest = archive.tell(), site.storage.put_file(archive)
    made = {"sha256": digest, "size": size, "card": card.model_dump(), "gallery": gallery.entries}
    with site.write() as db:
        # Should two attempts both get here, the first one's bytes stand.
        unbuilt = update(Release).filter_by(id=release_id, state="building")
        db.execute(unbuilt.values(state="ready", **made))


def _card_files(card: Card, manifest: Manifest) -> dict[str, bytes]:
    paths = {table: parquet_path(table) for table in TABLES}
    tables = {table: path for table, path in paths.items() if path in manifest.files}
    return {
        "README.md": card_as_markdown(card, as_bibtex(card), tables).encode(),
        "card.json": card.model_dump_json(indent=1).encode(),
        "changes.csv": card.differences_as_csv(),
        "CITATION.cff": encode_cff(card),
        "croissant.json": encode_croissant(card, manifest, tables),
    }


HANDLER = Handler(build_release)
