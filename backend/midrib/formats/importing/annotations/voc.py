"""Reads folders in the layout of PASCAL VOC."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from midrib.formats.files.file_listing import FileEntry
from midrib.formats.importing.annotations.legends import Legend, Legends
from midrib.formats.importing.file_pool import FilePool, is_picture
from midrib.formats.importing.samples import ImportReport, Sample, loader_of

_CLASS_NAMES = (
    "background aeroplane bicycle bird boat bottle bus car cat chair cow diningtable dog horse "
    "motorbike person pottedplant sheep sofa train tvmonitor"
)
LEGEND = Legend(dict(enumerate(_CLASS_NAMES.split())))
_FOLDERS = {
    "jpegimages": "picture",
    "segmentationobject": "mask",
    "segmentationclass": "classes",
}
_PATH = re.compile(f"(.*/)?({'|'.join(_FOLDERS)})/(.+)\\.[^./]+")
_OTHER_FOLDERS = re.compile(r"(annotations|imagesets|segmentation\w+)/")


def voc_samples(pool: FilePool, legends: Legends, report: ImportReport) -> Iterator[Sample]:
    """Yields samples with a target for each object or, without object masks, for each class."""
    roots: dict[str, dict[str, dict[str, FileEntry]]] = {}
    for entry in pool.remaining():
        if is_picture(entry.path) and (found := _PATH.fullmatch(entry.path.casefold())):
            root, folder, name = found.groups("")
            roots.setdefault(root, {}).setdefault(name, {})[_FOLDERS[folder]] = entry
    for root, groups in roots.items():
        if not any(len(files) > 1 and "picture" in files for files in groups.values()):
            continue
        _take_other_files(root, pool)
        unsegmented = [pool.take(f["picture"]) for f in groups.values() if f.keys() == {"picture"}]
        if unsegmented:
            note = f"Photographs that have no segmentation are left out: {len(unsegmented)}."
            report.note(str(PurePosixPath(unsegmented[0].path).parent), note)
        for name, files in groups.items():
            if len(files) > 1 and "picture" in files:
                taken = {role: pool.take(entry) for role, entry in files.items()}
                picture, mask = files["picture"], files.get("mask") or files["classes"]
                load = loader_of(taken | legends.of(mask))
                yield Sample(picture, load, mask.path, name.rpartition("/")[2])


def _take_other_files(root: str, pool: FilePool) -> None:
    """Takes boxes, other tasks' lists and visualisations out of the pool."""
    for entry in pool.remaining():
        if entry.path.casefold().startswith(root):
            path = entry.path.casefold().removeprefix(root)
            if _OTHER_FOLDERS.match(path) and not _PATH.fullmatch(path):
                pool.take(entry)


def number_of(colour: int) -> int:
    """Inverts VOC's palette, which spreads a number's bits over the three channels."""
    channels = colour.to_bytes(3)
    return sum((channels[bit % 3] >> (7 - bit // 3) & 1) << bit for bit in range(8))
