"""The import job: an upload's files become items."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from sqlalchemy import select

from midrib.errors import InputError
from midrib.formats.names import name_key
from midrib.formats.pictures import read_shape
from midrib.formats.sources import Entry, Listing, Names, Refusal
from midrib.server.datasets.tables import Dataset
from midrib.server.items.tables import Item
from midrib.server.jobs.tables import add_job
from midrib.server.site import Site
from midrib.server.uploads.tables import Upload

_BATCH = 100  # files to a transaction, so that axis jobs start while the import goes on


@dataclass(frozen=True)
class _Picture:
    path: str
    name: str
    digest: str


@dataclass
class _Tally:
    total: int
    refusals: list[Refusal]
    imported: int = 0
    unchanged: int = 0
    names: Names = field(default_factory=Names)


def import_upload(site: Site, upload_id: int) -> None:
    with site.read() as db:
        upload = db.get_one(Upload, upload_id)
        dataset = db.get_one(Dataset, upload.dataset_id)
    if upload.state != "running":
        return
    with Listing(upload.zip_encoding) as listing:
        for name, digest in upload.files:
            listing.add_file(name, partial(site.storage.open, digest))
        tally = _Tally(len(listing.entries) + len(listing.refusals), listing.refusals)
        for start in range(0, len(listing.entries), _BATCH):
            pictures = _store_pictures(site, dataset, listing.entries[start:][:_BATCH], tally)
            _add_items(site, upload, pictures, tally)
    with site.write() as db:
        upload = db.get_one(Upload, upload_id)
        upload.state, upload.total = "done", tally.total
        upload.rejected = [refusal._asdict() for refusal in sorted(tally.refusals)]


def _store_pictures(
    site: Site, dataset: Dataset, entries: Sequence[Entry], tally: _Tally
) -> list[_Picture]:
    pictures = []
    for entry in entries:
        try:
            data = entry.read()
            read_shape(data, dataset.foreground)
            name = tally.names.claim(entry.path)
        except InputError as error:
            tally.refusals.append(Refusal(entry.path, str(error)))
        else:
            pictures.append(_Picture(entry.path, name, site.storage.put(data)))
    return pictures


def _add_items(site: Site, upload: Upload, pictures: Sequence[_Picture], tally: _Tally) -> None:
    with site.write() as db:
        # Two uploads take turns here, so that they cannot both add one name.
        dataset = db.get_one(Dataset, upload.dataset_id, with_for_update={"key_share": True})
        keys = [name_key(picture.name) for picture in pictures]
        found = select(Item).where(Item.dataset_id == dataset.id, Item.name_key.in_(keys))
        existing = {item.name_key: item for item in db.scalars(found)}
        new = []
        for picture, key in zip(pictures, keys, strict=True):
            if (item := existing.get(key)) is None:
                new.append(
                    Item(
                        dataset_id=dataset.id,
                        upload_id=upload.id,
                        name=picture.name,
                        name_key=key,
                        original=picture.digest,
                        holes=dataset.holes,
                        foreground=dataset.foreground,
                    )
                )
            elif item.original != picture.digest:
                reason = f"The dataset has another picture under the name {item.name}."
                tally.refusals.append(Refusal(picture.path, reason))
            elif item.upload_id == upload.id:  # an earlier attempt of this job added it
                tally.imported += 1
            else:
                tally.unchanged += 1
        db.add_all(new)
        db.flush()
        for item in new:
            add_job(db, "axis", item.id)
        tally.imported += len(new)
        report = db.get_one(Upload, upload.id)
        report.total, report.imported = tally.total, tally.imported
        report.unchanged = tally.unchanged
