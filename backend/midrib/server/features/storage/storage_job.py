"""The storage job measures how many bytes each dataset's files take."""

from collections import Counter, defaultdict

from sqlalchemy import select

from midrib.server.features.storage.jobs import STORAGE
from midrib.server.features.storage.schemas import DatasetUsage, Usage
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.ownership import foreign_files
from midrib.server.store.references import references
from midrib.server.store.tables import Dataset


def measure_storage(job: JobRun[Subject]) -> None:
    site, files = job.site, list(job.site.storage.listing())
    referenced, released = defaultdict[int, set[str]](set), defaultdict[int, set[str]](set)
    with site.database.snapshot() as connection:
        columns = Dataset.id, Dataset.name, Dataset.is_purged
        is_deleted = Dataset.deleted_at.is_not(None).label("is_deleted")
        datasets = connection.execute(select(*columns, is_deleted).order_by(Dataset.id)).all()
        for dataset_id, digest, is_of_release in references(connection):
            referenced[dataset_id].add(digest)
            if is_of_release:
                released[dataset_id].add(digest)
    sizes = Counter({file.digest: file.size for file in files})
    owners = Counter(digest for digests in referenced.values() for digest in digests)
    usages = [
        DatasetUsage(
            **row._asdict(),
            bytes=sum(sizes[digest] for digest in referenced[row.id]),
            release_bytes=sum(sizes[digest] for digest in released[row.id]),
            shared_bytes=sum(sizes[digest] for digest in referenced[row.id] if owners[digest] > 1),
        )
        for row in datasets
    ]
    unreferenced, foreign = sizes.keys() - owners.keys(), foreign_files(site.storage)
    usage = Usage(
        bytes=sizes.total(),
        unused_bytes=sum(sizes[digest] for digest in unreferenced - foreign),
        foreign_bytes=sum(sizes[digest] for digest in unreferenced & foreign),
        datasets=sorted(usages, key=lambda entry: -entry.bytes),
    )
    with site.write() as db:
        STORAGE.store_result(db, job.payload.id, usage)
