"""Lists every column in which a row refers to a file. The sweep deletes all other files."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, select

from midrib.server.store.database import Database
from midrib.server.store.tables import (
    Attachment,
    CachedRidgeMap,
    Curation,
    DatasetModel,
    Evaluation,
    FinishedRegion,
    Illustration,
    Item,
    Release,
    RenderedItem,
    Target,
    Task,
    Upload,
    UploadBatch,
)


class FileReference(NamedTuple):
    dataset_id: int
    digest: str
    is_of_release: bool


class _ReferenceSource(NamedTuple):
    rows: Select[*tuple[Any, ...]]  # a dataset's id, and then the arguments of `digests`
    digests: Callable[..., Iterable[str | None]] = lambda *columns: columns
    is_of_release: bool = False


def _of_pairs(files: Iterable[tuple[str, str]]) -> Iterator[str]:
    return (digest for _, digest in files)


_SOURCES = (
    _ReferenceSource(select(Upload.dataset_id, UploadBatch.files).join(UploadBatch), _of_pairs),
    _ReferenceSource(
        select(Item.dataset_id, Item.files, Item.picture, Item.preview).add_columns(
            Item.outlines, Item.proposals, Item.earlier_picture
        ),
        lambda files, *others: (*files.values(), *others),
    ),
    _ReferenceSource(
        select(Item.dataset_id, Item.extras, Item.earlier_extras),
        lambda present, earlier: (present, *(earlier or ())),
    ),
    _ReferenceSource(select(Item.dataset_id, Target.shape, Target.axis, Target.drawn).join(Target)),
    _ReferenceSource(select(Item.dataset_id, RenderedItem.files).join(RenderedItem), dict.values),
    _ReferenceSource(select(Task.dataset_id, Task.kept_proposals).where(Task.kept_proposals != "")),
    _ReferenceSource(select(Item.dataset_id, FinishedRegion.outlines).join(FinishedRegion)),
    _ReferenceSource(select(DatasetModel.dataset_id, DatasetModel.file)),
    _ReferenceSource(
        select(Item.dataset_id, Attachment.picture, Attachment.given, Attachment.outlines).join(
            Attachment
        )
    ),
    _ReferenceSource(select(Item.dataset_id, CachedRidgeMap.file).join(CachedRidgeMap)),
    _ReferenceSource(select(Illustration.dataset_id, Illustration.digest)),
    _ReferenceSource(select(Curation.dataset_id, Curation.sheet)),
    _ReferenceSource(
        select(Release.dataset_id, Release.gallery, Release.snapshot, Release.sha256).where(
            ~Release.is_purged
        ),
        lambda gallery, *others: (*(tile["digest"] for tile in gallery), *others),
        is_of_release=True,
    ),
    _ReferenceSource(
        select(Release.dataset_id, Evaluation.files).join(Evaluation), _of_pairs, is_of_release=True
    ),
)


def references(snapshot: Connection) -> Iterator[FileReference]:
    for source in _SOURCES:
        for dataset_id, *columns in snapshot.execute(source.rows.execution_options(yield_per=2000)):
            for digest in filter(None, source.digests(*columns)):
                yield FileReference(dataset_id, digest, source.is_of_release)


def unreferenced_among(database: Database, digests: Iterable[str]) -> set[str]:
    if unreferenced := set(digests):
        with database.snapshot() as connection:
            unreferenced.difference_update(reference.digest for reference in references(connection))
    return unreferenced
