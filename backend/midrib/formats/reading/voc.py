"""Folders in the layout of PASCAL VOC."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

import numpy as np
from PIL import Image

from midrib.choices import FileRole, Split
from midrib.errors import InputError
from midrib.formats.names import normal_label
from midrib.formats.path_hints import split_named
from midrib.formats.reading.pool import Pool, is_picture
from midrib.formats.reading.samples import Note, Report, Sample, loading
from midrib.formats.sources import Entry

CLASS_NAMES = (
    "background aeroplane bicycle bird boat bottle bus car cat chair cow diningtable dog horse "
    "motorbike person pottedplant sheep sofa train tvmonitor"
)
_FOLDERS: dict[str, FileRole] = {
    "jpegimages": "picture",
    "segmentationobject": "mask",
    "segmentationclass": "classes",
}
_PATH = re.compile(f"(.*/)?({'|'.join(_FOLDERS)})/(.+)\\.[^./]+")
_OTHER_FOLDERS = re.compile(r"(annotations|imagesets|segmentation\w+)/")


def voc_samples(pool: Pool, report: Report) -> Iterator[Sample]:
    """A target for each object or, with no object masks, for each class."""
    roots: dict[str, dict[str, dict[FileRole, Entry]]] = {}
    for entry in pool.left():
        if is_picture(entry.path) and (found := _PATH.fullmatch(entry.path.casefold())):
            root, folder, name = found.groups("")
            roots.setdefault(root, {}).setdefault(name, {})[_FOLDERS[folder]] = entry
    for root, groups in roots.items():
        if not any(len(files) > 1 and "picture" in files for files in groups.values()):
            continue
        names, splits = _take_lists(root, pool, report)
        unsegmented = [pool.take(f["picture"]) for f in groups.values() if f.keys() == {"picture"}]
        if unsegmented:
            note = f"Photographs that have no segmentation are left out: {len(unsegmented)}."
            report.notes.append(Note(str(PurePosixPath(unsegmented[0].path).parent), note))
        for name, files in groups.items():
            if len(files) > 1 and "picture" in files:
                taken = {role: pool.take(entry) for role, entry in files.items()}
                yield Sample(files["picture"].path, loading(taken | names), splits.get(name))


def _take_lists(
    root: str, pool: Pool, report: Report
) -> tuple[dict[FileRole, Entry], dict[str, Split]]:
    """The names of the classes, if they are not VOC's own, and each picture's split."""
    names: dict[FileRole, Entry] = {}
    splits: dict[str, Split] = {}
    for entry in pool.left():
        if not entry.path.casefold().startswith(root):
            continue
        path = entry.path.casefold().removeprefix(root)
        listed = re.fullmatch(r"imagesets/segmentation/(train|val|test)\.txt", path)
        if path == "class_names.txt":
            names["class_names"] = pool.take(entry)
        elif listed and (split := split_named(listed[1])):
            with report.refusing(entry.path):
                lines = read_lines(pool.take(entry).read())
                splits |= {line.casefold(): split for line in lines}
        elif _OTHER_FOLDERS.match(path) and not _PATH.fullmatch(path):
            pool.take(entry)  # boxes, other tasks' lists and visualisations
    return names, splits


def read_lines(data: bytes) -> list[str]:
    try:
        return list(filter(None, map(normal_label, data.decode("utf-8-sig").splitlines())))
    except UnicodeDecodeError as error:
        raise InputError("Its list of names is not UTF-8 text. Save it as UTF-8.") from error


def as_numbers(mask: Image.Image) -> Image.Image:
    """Undoes VOC's palette, which deals a number's bits out to red, green and blue, top first."""
    if mask.mode not in ("RGB", "RGBA"):
        return mask
    colours = np.asarray(mask)[..., :3]
    if (colours == colours[..., :1]).all() and colours.max() % 64:
        return mask  # numbers, saved three times over
    numbers = np.zeros(colours.shape[:2], np.uint8)
    for bit in range(8):
        numbers |= (colours[..., bit % 3] >> (7 - bit // 3) & 1) << bit
    return Image.fromarray(numbers)
