"""The release_check job finds the metadata in the pictures of a release by an earlier version."""

import re
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from sqlalchemy import update

from midrib.formats.files.picture_metadata import MetadataKind, metadata_in
from midrib.server.features.releases.schemas import PictureMetadata
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import Release

# The parts that hold pictures as they were uploaded. Midrib drew all others.
_UPLOADED = re.compile(r"(image|illustrations)/.*")
_TABLE = re.compile(r"data/\w+\.parquet")
_MAX_NAMED = 5
_ROWS_AT_ONCE = 8


def check_release(job: JobRun[Subject]) -> None:
    site, release_id = job.site, job.payload.id
    with site.read() as db:
        release = db.get(Release, release_id)
    if release is None or release.sha256 is None or release.is_purged:
        return
    paths, kinds = list[str](), set[MetadataKind]()
    with site.storage.open(release.sha256) as file, ZipFile(file) as archive:
        names = archive.namelist()
        for done, path in enumerate(names):
            found = set[MetadataKind]()
            for picture in _pictures(archive, path):
                job.report(done, len(names))
                found |= metadata_in(picture)
            paths += [path] if found else []
            kinds |= found
    result = PictureMetadata(files=len(paths), examples=paths[:_MAX_NAMED], kinds=sorted(kinds))
    with site.write() as db:
        checked = update(Release).filter_by(id=release_id)
        db.execute(checked.values(found_metadata=result.model_dump()))


def _pictures(archive: ZipFile, path: str) -> Iterator[bytes]:
    if _UPLOADED.fullmatch(path):
        yield archive.read(path)
    elif _TABLE.fullmatch(path):
        from pyarrow.parquet import ParquetFile

        with archive.open(path) as table:
            batches: Any = ParquetFile(table).iter_batches(_ROWS_AT_ONCE, columns=["image"])
            yield from (row["image"]["bytes"] for batch in batches for row in batch.to_pylist())
