"""Finds an older item's scale in its upload, where the item's own files have lost it.

An upload keeps its files until an item of it is deleted. They include a GT folder's manifest, and
the TIFF whose page was stored without its tags.
"""

from collections import defaultdict
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from pathlib import PurePosixPath

from midrib.errors import InputError
from midrib.formats.files.file_listing import FileEntry, FileListing
from midrib.formats.files.names import item_name, name_key
from midrib.formats.gt.scale import Scale
from midrib.formats.importing.file_pool import FilePool
from midrib.formats.importing.gt_folders import gt_folder_samples
from midrib.formats.importing.paths.copies import PAGE_NUMBER
from midrib.formats.importing.pixels.calibration import SampleCalibration
from midrib.formats.importing.samples import ImportReport, SampleFiles
from midrib.formats.stored.calibration import Calibration
from midrib.server.core.items.scales import given_scale
from midrib.server.features.imports.upload_reader import uploaded_files
from midrib.server.site import Site
from midrib.server.store.tables import Item, Upload


class UploadedScales(FileListing):
    def __init__(self, site: Site, upload_id: int) -> None:
        with site.read() as db:
            super().__init__(db.get_one(Upload, upload_id).options.get("zip_encoding", "utf-8"))
            files = uploaded_files(db, upload_id)
        with suppress(InputError, FileNotFoundError):
            for folder, name, digest in dict.fromkeys(files):
                self.add_file(name, partial(site.storage.open, digest), folder)
        # The pages of a stack follow each other.
        self._tags = lru_cache(1)(lambda entry: SampleCalibration({"picture": entry.read()}, []))

    def in_gt_folder(self, item: Item) -> Calibration | None:
        """An import may have put folders before the name that an item had in its GT folder."""
        if "outlines" not in item.files:
            return None
        parts, scales = _parts(item.name), self._folder_scales
        names = (parts[start:] for start in range(len(parts)))
        found = next((scales[name] for name in names if name in scales), set())
        if len(found) > 1:  # the upload had several GT folders
            found = found & {given_scale(item)}
        return Calibration.of(min(found), "gt_folder") if found else None

    def tiffs_of(self, item: Item) -> list[FileEntry]:
        return self._tiffs.get(_parts(item.name)) or self._tiffs.get(
            _parts(PAGE_NUMBER.sub("", item.name)), []
        )

    def in_tiff(self, item: Item, files: SampleFiles) -> Calibration | None:
        """Returns None if several TIFFs could be the item's, and their scales differ."""
        found = [self._tags(entry).stated(files, []) for entry in self.tiffs_of(item)]
        return found[0] if found and found.count(found[0]) == len(found) else None

    @cached_property
    def _folder_scales(self) -> dict[tuple[str, ...], set[Scale]]:
        scales = defaultdict(set)
        with suppress(InputError, FileNotFoundError):
            for sample in gt_folder_samples(FilePool(self.entries), ImportReport()):
                if sample.scale and sample.scale.unit != "px" and not sample.is_scale_set_for_item:
                    scales[_parts(item_name(sample.path))].add(sample.scale)
        return dict(scales)

    @cached_property
    def _tiffs(self) -> dict[tuple[str, ...], list[FileEntry]]:
        """Lists each TIFF under every name that its item can have."""
        tiffs = defaultdict(list)
        for entry in self.entries:
            stem, _, extension = f"{entry.root}/{entry.path}".rpartition(".")
            if extension.casefold() in ("tif", "tiff"):
                for start in range(len(parts := _parts(stem))):
                    tiffs[parts[start:]].append(entry)
        return dict(tiffs)


def _parts(name: str) -> tuple[str, ...]:
    return PurePosixPath(name_key(name)).parts
