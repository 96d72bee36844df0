"""Opens an upload's files, pairs them with the dataset's items, and reads them one at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from sqlalchemy import select

from midrib.choices import default_masks
from midrib.errors import InputError
from midrib.formats.importing.annotations.orientation import upright_size
from midrib.formats.importing.samples import ImportReport
from midrib.formats.predictions.attaching import ItemSources, attach
from midrib.formats.predictions.item_pairing import KnownItem
from midrib.formats.predictions.predicted import Predicted, Reading
from midrib.formats.stored.extras import CATEGORIES, read_categories
from midrib.server.features.imports.actions import import_options_for
from midrib.server.features.imports.schemas import PreviewOptions
from midrib.server.features.imports.upload_reader import list_upload
from midrib.server.site import Site
from midrib.server.store.tables import Dataset, Item, Upload, UploadState

DELETED = "Its item has just been deleted."


@dataclass(frozen=True)
class AttachedFiles:
    site: Site
    upload: Upload
    options: PreviewOptions
    dataset: Dataset
    file_count: int
    paired: list[ItemSources]
    report: ImportReport

    def read(self, sources: ItemSources) -> tuple[Item, Reading, Predicted]:
        with self.site.read() as db:
            if (item := db.get(Item, sources.item.id)) is None:
                raise InputError(DELETED)
        given, options = self.options, import_options_for(self.options, self.dataset)
        if given.use == "replacements":  # a corrected mask is read as the one before it was
            is_implied = not given.masks and item.masks == default_masks(options.structure)
            options = replace(
                options,
                foreground=given.foreground or item.foreground,
                masks=given.masks or item.masks,
                is_masks_implied=is_implied,
                min_area=given.min_area or item.min_area,
            )
        picture = self.site.storage.read(item.files["picture"])
        categories = read_categories(sources.item.read(CATEGORIES))
        names = {str(category.id): category.name for category in categories}
        size = (item.width, item.height) if item.width else upright_size(picture)
        reading = Reading(given.use, options, given.threshold, picture, size, names)
        if given.use == "replacements":
            reading = replace(
                reading,
                usual_values="" if given.values else item.kept_values,
                is_foreground_usual=not given.foreground and item.foreground != "auto",
            )
        return item, reading, sources.read(reading)


@contextmanager
def open_attached(site: Site, upload_id: int, state: UploadState) -> Iterator[AttachedFiles | None]:
    with list_upload(site, upload_id, state) as listed:
        if listed is None:
            yield None
            return
        upload, dataset, options, listing, file_count = listed
        report, items = ImportReport(listing.refusals), _known_items(site, dataset.id)
        patterns = {"pictures": options.pictures, "annotations": options.annotations}
        paired = attach(listing, items, report, **patterns)
        yield AttachedFiles(site, upload, options, dataset, file_count, paired, report)


def _known_items(site: Site, dataset_id: int) -> list[KnownItem]:
    def read(files: dict[str, str], role: str) -> bytes | None:
        try:
            return site.storage.read(files[role])
        except (KeyError, FileNotFoundError):  # the item may have been deleted
            return None

    found = select(Item.id, Item.name, Item.root, Item.split, Item.imported_split, Item.files)
    found = found.filter_by(dataset_id=dataset_id).execution_options(yield_per=1000)
    with site.read() as db:
        return [
            KnownItem(
                row.id,
                row.name,
                row.root,
                (row.split, row.imported_split),
                partial(read, row.files),
            )
            for row in db.execute(found)
        ]
