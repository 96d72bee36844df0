"""Reads YOLO's polygons: a text file for each picture, with a line for each object."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np
import yaml
from pydantic import BaseModel

from midrib.errors import InputError
from midrib.formats.files.documents import NormalLabel, decode_text, validated
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.importing.annotations.legends import read_lines
from midrib.formats.importing.annotations.rasterize_annotations import fill_polygons
from midrib.formats.importing.file_pool import FilePool, is_tracing
from midrib.formats.importing.paths.path_words import shared_depth, split_of
from midrib.formats.importing.pixels.stacks import size_of
from midrib.formats.importing.samples import ImportReport, Sample, SampleFiles
from midrib.formats.stored.outlines import Outline, Outlines
from midrib.limits import check_target_count

NAME_FILES = (".yaml", ".yml", "classes.txt", "obj.names")
_OVERHANG = 0.5  # of the picture; more than that is a count of pixels
_SKEW = 0.1  # about 6 degrees; rounding moves the corners of a small box

_Names = dict[int, str]


class _Dataset(BaseModel):
    names: dict[int, NormalLabel] | list[NormalLabel]
    task: str = ""
    kpt_shape: object = None


class _Object(NamedTuple):
    number: int
    polygon: list[float]  # as shares of the width and the height; empty for a box


def yolo_samples(pool: FilePool, report: ImportReport) -> Iterator[Sample]:
    """An empty file means a picture with no objects, but only if other files have polygons."""
    found, has_polygons = [], False
    corners: (
        dict[FileEntry, list[list[float]]] | None
    ) = {}  # by picture, while every object has four
    for file in pool.remaining(".txt"):
        if file.path.casefold().endswith(NAME_FILES) or is_tracing(file.path):
            continue
        with report.refuse_on_error(pool.take(file).path):
            picture = pool.find_picture(_picture_path(file.path), file)
            splits = {split_of(entry.path) for entry in (file, picture) if entry} - {None}
            if picture is None or len(splits) > 1:
                raise InputError("The upload has no picture of its name, as a YOLO file needs.")
            objects = _objects(file.read())
            boxes = sum(not annotation.polygon for annotation in objects)
            if objects and boxes == len(objects):
                raise InputError("It has only YOLO's boxes, which hold no shape.")
            if boxes:
                report.note(file.path, f"Boxes, which hold no shape, are left out: {boxes}.")
            found.append((file, picture))
            has_polygons |= bool(objects)
            if corners is not None and all(len(item.polygon) == 8 for item in objects):
                corners[picture] = [item.polygon for item in objects]
            else:
                corners = None
    if not has_polygons:
        for file, _ in found:
            report.refuse(file.path, "The file is empty.")
        return
    lists = _name_lists(pool, report)
    is_unsure = corners and not any(dataset.task for dataset in lists.values())
    are_boxes = is_unsure and corners and _are_turned_boxes(corners)
    if is_unsure and not are_boxes:
        report.note(
            found[0][0].path,
            "Every YOLO object has four corners, and is read as a shape. If they are oriented "
            "boxes, put `task: obb` in data.yaml.",
        )
    for file, picture in found:
        nearest = max(lists, key=partial(_nearness, file), default=None)
        with report.refuse_on_error(pool.take(picture).path):
            dataset = lists[nearest] if nearest else _Dataset(names=[])
            if dataset.kpt_shape:
                raise InputError("Its YOLO file holds keypoints, and no polygons.")
            if dataset.task.casefold() == "obb":
                raise InputError("Its YOLO file holds oriented boxes, which hold no shape.")
            if are_boxes:
                raise InputError(
                    "Its YOLO file seems to hold oriented boxes, which hold no shape. If they are "
                    "the objects' outlines, put `task: segment` in data.yaml."
                )
            names = dataset.names
            load = partial(
                _load, file, picture, names if isinstance(names, dict) else dict(enumerate(names))
            )
            name = PurePosixPath(file.path).stem
            yield Sample(picture, load, file.path, name, has_polygons=True)


def _are_turned_boxes(corners: dict[FileEntry, list[list[float]]]) -> bool:
    """Guesses that the polygons are oriented boxes: nearly all are rectangles, and some are tilted.

    The picture's edge may cut a few of them.
    """
    rectangles = turned = count = 0
    for picture, polygons in corners.items():
        with suppress(InputError):  # it is refused when it is loaded
            points = np.reshape(polygons, (-1, 4, 2)) * size_of(picture.read())
            sides = (np.roll(points, -1, axis=1) - points) @ [1, 1j]
            is_square = np.abs(np.cos(np.angle(sides * np.roll(sides, 1, axis=1).conj()))) < _SKEW
            is_level = np.abs(np.sin(2 * np.angle(sides[:, 0]))) < _SKEW
            rectangles += is_square.all(axis=1).sum()
            turned += (is_square.all(axis=1) & ~is_level).sum()
            count += len(polygons)
    return bool(turned and rectangles >= 0.8 * count)


def _picture_path(path: str) -> str:
    """Returns the path at which YOLO itself would look for the picture."""
    return re.sub(r"(?i)(^|/)labels/(?!.*/labels/)", r"\1images/", path)


def _nearness(file: FileEntry, other: FileEntry) -> tuple[bool, int]:
    return file.root == other.root, shared_depth([file.path.split("/"), other.path.split("/")])


def _name_lists(pool: FilePool, report: ImportReport) -> dict[FileEntry, _Dataset]:
    lists = {}
    for file in pool.remaining(NAME_FILES):
        with report.refuse_on_error(pool.take(file).path):
            if file.path.casefold().endswith(NAME_FILES[:2]):
                lists[file] = validated(_Dataset, _parse_yaml(file.read()), "as YOLO's data.yaml")
            else:
                lists[file] = _Dataset.model_construct(names=read_lines(file.read()))
    return lists


def _parse_yaml(data: bytes) -> object:
    try:
        return yaml.load(data, yaml.BaseLoader)  # builds only text, so a class `no` is not False
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"It is not valid YAML: {' '.join(str(error).split())}") from error


def _objects(data: bytes) -> list[_Object]:
    objects = []
    for line_number, line in enumerate(decode_text(data).splitlines(), 1):
        try:
            number, *values = map(float, line.split() or "0")
        except ValueError as error:
            raise InputError(
                f"Its line {line_number} is not numbers with spaces between."
            ) from error
        if not line.strip():
            continue
        if not (number.is_integer() and 0 <= number < 10**9) or len(values) < 4:
            raise InputError(
                f"Its line {line_number} is not YOLO's: a class, then x and y in turn."
            )
        if not all(-_OVERHANG <= value <= 1 + _OVERHANG for value in values):
            raise InputError(
                f"Its line {line_number} is not in shares of the picture, from 0 to 1."
            )
        # A number that is left over is a prediction's confidence.
        objects.append(
            _Object(int(number), values[: len(values) // 2 * 2] if len(values) > 5 else [])
        )
    return objects


def _load(file: FileEntry, picture: FileEntry, names: _Names) -> SampleFiles:
    data, objects = (
        picture.read(),
        [annotation for annotation in _objects(file.read()) if annotation.polygon],
    )
    size = size_of(data)
    check_target_count(len(objects), size[0] * size[1])
    outlines = [
        Outline(
            label=names.get(annotation.number, str(annotation.number)),
            shape=fill_polygons(
                [[value * size[i % 2] for i, value in enumerate(annotation.polygon)]], size
            ),
        )
        for annotation in objects
    ]
    return {"picture": data, "outlines": Outlines(targets=outlines).model_dump_json().encode()}
