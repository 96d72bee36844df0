"""The release job: a snapshot becomes one zip that never changes."""

import hashlib
import tempfile
from collections.abc import Sequence
from typing import Any

from sqlalchemy import update

from midrib.errors import InputError
from midrib.formats.files.picture_metadata import without_metadata
from midrib.formats.files.zip_writer import stream_zip
from midrib.formats.gt.folder import FolderContents, Manifest, folder_files
from midrib.formats.release.card import Card, card_as_markdown
from midrib.formats.release.citation import as_bibtex, encode_cff
from midrib.formats.release.croissant import encode_croissant
from midrib.formats.release.parquet import TABLES, parquet_path
from midrib.formats.release.target_table import TARGET_TABLE, TargetTable
from midrib.server.core.snapshots.attempts import attempts
from midrib.server.core.snapshots.gt_folder import snapshot_folder
from midrib.server.core.snapshots.item_files import DecidedItem, decided_items
from midrib.server.core.snapshots.snapshot import Snapshot, take_snapshot
from midrib.server.features.releases.actions import NOTHING_TO_RELEASE
from midrib.server.features.releases.building.gallery import Gallery
from midrib.server.features.releases.building.inventory import take_inventory
from midrib.server.features.releases.building.reliability import measure_reliability
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import PHOTOGRAPHS, Release


def build_release(job: JobRun[Subject]) -> None:
    site, release_id = job.site, job.payload.id
    with site.read() as db:
        release = db.get_one(Release, release_id)
    if release.state != "building":
        return
    if release.snapshot:
        snapshot = Snapshot.model_validate_json(site.storage.read(release.snapshot))
    else:  # it was asked for under schema 0001, which kept none
        snapshot = take_snapshot(
            site.database, release.dataset_id, FolderContents(tuple(release.include))
        )
    for attempt in attempts(site, snapshot):
        with attempt:
            decided = decided_items(site, attempt.snapshot)
            # If deletions have left nothing, it is still made, and its card says why.
            if not decided and attempt.snapshot.items == snapshot.items:
                raise InputError(NOTHING_TO_RELEASE)
            made = _build(job, release, attempt.snapshot, decided)
            if attempt.snapshot.items != snapshot.items:
                made["snapshot"] = site.storage.put(attempt.snapshot.model_dump_json().encode())
            attempt.check_deletions()
            with site.write() as db:
                attempt.check_erasures(db)
                # Should two workers both get here, the first one's bytes stand.
                unbuilt = update(Release).filter_by(id=release_id, state="building")
                db.execute(unbuilt.values(state="ready", **made))


def _build(
    job: JobRun[Subject], release: Release, snapshot: Snapshot, decided: Sequence[DecidedItem]
) -> dict[str, Any]:
    """Stores the zip, and returns what the release's row is to say of it."""
    site, contents = job.site, FolderContents(tuple(release.include), release.dilate)
    settings, items = snapshot_folder(site, snapshot, decided, contents, job.phase(0.3, 1))
    card = Card(
        dataset=settings["name"],
        release=release.name,
        date=release.created_at.date().isoformat(),
        guidelines=settings["guidelines"],
        simulated_votes=settings["simulated_votes"],
        **release.credits,
        **dict(take_inventory(site, snapshot, decided, release.created_at, job.phase(0, 0.1))),
        **dict(measure_reliability(site, decided, job.phase(0.1, 0.3))),
    )

    def closing(manifest: Manifest) -> dict[str, bytes]:
        shown = {
            path: without_metadata(site.storage.read(digest))
            for path, digest in snapshot.illustrations.items()
        }
        manifest.alpha = card.alpha
        return shown | _card_files(card, manifest, table.encode())

    gallery = Gallery(site.storage, len(decided), has_photographs=settings["source"] in PHOTOGRAPHS)
    table = TargetTable()
    items = gallery.sampling(card.measuring(table.collecting(items)))
    with tempfile.TemporaryFile() as archive:
        archive.writelines(stream_zip(folder_files(items, "voted", settings, contents, closing)))
        size, digest = archive.tell(), site.storage.put_file(archive)
    return {"sha256": digest, "size": size, "card": card.model_dump(), "gallery": gallery.entries}


def _card_files(card: Card, manifest: Manifest, targets: bytes) -> dict[str, bytes]:
    manifest.files[TARGET_TABLE] = hashlib.sha256(targets).hexdigest()  # Croissant quotes it
    paths = {table: parquet_path(table) for table in TABLES}
    tables = {table: path for table, path in paths.items() if path in manifest.files}
    return {
        "README.md": card_as_markdown(card, as_bibtex(card), tables).encode(),
        "card.json": card.model_dump_json(indent=1).encode(),
        "changes.csv": card.differences_as_csv(),
        TARGET_TABLE: targets,
        "CITATION.cff": encode_cff(card),
        "croissant.json": encode_croissant(card, manifest, tables),
    }
