"""Builds a release's zip: its GT folder, with the card, the citation and the list of changes."""

import hashlib
import tempfile
from collections.abc import Sequence
from typing import Any

from midrib.formats.files.picture_metadata import without_metadata
from midrib.formats.files.zip_writer import stream_zip
from midrib.formats.gt.folder import FolderContents
from midrib.formats.gt.manifest import Manifest
from midrib.formats.gt.parts.parquet import TABLES, parquet_path
from midrib.formats.gt.writer import folder_files
from midrib.formats.release.card import Card, card_as_markdown
from midrib.formats.release.citation import as_bibtex, encode_cff
from midrib.formats.release.croissant import encode_croissant
from midrib.formats.release.target_table import TARGET_TABLE, TargetTable
from midrib.server.core.snapshots.decisions import DecidedItem
from midrib.server.core.snapshots.gt_folder import snapshot_folder
from midrib.server.core.snapshots.snapshot import Snapshot
from midrib.server.features.releases.building.gallery import Gallery
from midrib.server.features.releases.building.inventory import take_inventory
from midrib.server.features.releases.building.reliability import measure_reliability
from midrib.server.features.releases.building.votes import compare_with_control
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import PHOTOGRAPHS, Release


def build_zip(
    job: JobRun[Subject], release: Release, snapshot: Snapshot, decided: Sequence[DecidedItem]
) -> dict[str, Any]:
    """Store the zip, and return the new values for the release's row."""
    site, contents = job.site, FolderContents(tuple(release.include), release.dilate)
    manifest, items = snapshot_folder(site, snapshot, decided, contents, job.phase(0.3, 1))
    settings = manifest.settings
    card = Card(
        dataset=settings["name"],
        release=release.name,
        date=release.created_at.date().isoformat(),
        guidelines=settings["guidelines"],
        simulated_votes=settings["simulated_votes"],
        **release.credits,
        **dict(take_inventory(site, snapshot, decided, release.created_at, job.phase(0, 0.1))),
        **dict(measure_reliability(site, decided, job.phase(0.1, 0.25))),
        control_group=compare_with_control(site, decided, job.phase(0.25, 0.3)),
    )
    gallery = Gallery(site.storage, len(decided), has_photographs=settings["source"] in PHOTOGRAPHS)
    table = TargetTable()

    def final_files() -> dict[str, bytes]:
        illustrations = {
            path: without_metadata(site.storage.read(digest))
            for path, digest in snapshot.illustrations.items()
        }
        manifest.alpha = card.alpha
        return illustrations | _card_files(card, manifest, table.encode())

    items = gallery.collect_samples(card.collect_means(table.collect_rows(items)))
    with tempfile.TemporaryFile() as archive:
        archive.writelines(stream_zip(folder_files(items, manifest, final_files)))
        size, digest = archive.tell(), site.storage.put_file(archive)
    return {"sha256": digest, "size": size, "card": card.model_dump(), "gallery": gallery.entries}


def _card_files(card: Card, manifest: Manifest, target_table: bytes) -> dict[str, bytes]:
    manifest.files[TARGET_TABLE] = hashlib.sha256(target_table).hexdigest()  # Croissant quotes it
    paths = {table: parquet_path(table) for table in TABLES}
    tables = {table: path for table, path in paths.items() if path in manifest.files}
    return {
        "README.md": card_as_markdown(card, as_bibtex(card), tables).encode(),
        "card.json": card.model_dump_json(indent=1).encode(),
        "changes.csv": card.differences_as_csv(),
        TARGET_TABLE: target_table,
        "CITATION.cff": encode_cff(card),
        "croissant.json": encode_croissant(card, manifest, tables),
    }
