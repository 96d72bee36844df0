"""Reads LabelMe's JSON files, of which there is one for each picture."""

import math
import unicodedata
from functools import partial
from pathlib import PurePosixPath
from typing import Annotated, Any

import numpy as np
from PIL import Image, ImageDraw
from pydantic import Base64Bytes, BaseModel, Field, NonNegativeInt

from midrib.errors import InputError
from midrib.formats.files.documents import NormalLabel, parse_json, validated
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.files.pictures import open_picture
from midrib.formats.importing.annotations.rasterize_annotations import (
    DrawnRegion,
    rasterize_regions,
)
from midrib.formats.importing.file_pool import FilePool
from midrib.formats.importing.options import ImportOptions
from midrib.formats.importing.paths.path_words import role_of
from midrib.formats.importing.pixels.stacks import size_of
from midrib.formats.importing.samples import ImportReport, Sample, SampleFiles
from midrib.formats.stored.polylines import Polyline, polyline_files

VOID_LABEL = "__ignore__"
_ERASERS = (VOID_LABEL, "_background_")
# Each kind that has an area, and the fewest points that give it one.
_AREAS = {"polygon": 3, "oriented_rectangle": 3, "rotation": 3, "quadrilateral": 3}
_AREAS |= {"rectangle": 2, "circle": 2, "mask": 2}
_LINES = ("line", "linestrip")

_LabelMeCoordinate = Annotated[float, Field(ge=-100_000, le=100_000)]


class LabelMeShape(BaseModel):
    label: NormalLabel
    points: list[tuple[_LabelMeCoordinate, _LabelMeCoordinate]]
    shape_type: str | None = None
    group_id: int | str | None = None
    mask: Base64Bytes | None = None

    @property
    def kind(self) -> str:
        return unicodedata.normalize("NFKC", self.shape_type or "polygon").casefold().strip(" .")

    @property
    def box(self) -> tuple[float, float, float, float]:
        xs, ys = zip(*self.points, strict=True)
        return min(xs), min(ys), max(xs), max(ys)


class LabelMe(BaseModel):
    shapes: list[LabelMeShape]
    path: str | None = Field(default=None, alias="imagePath")
    picture: Base64Bytes | None = Field(default=None, alias="imageData")
    width: NonNegativeInt | None = Field(default=None, alias="imageWidth")
    height: NonNegativeInt | None = Field(default=None, alias="imageHeight")


def is_labelme(document: dict[str, Any]) -> bool:
    return "shapes" in document


def read_labelme(document: object) -> LabelMe:
    return validated(LabelMe, document, "as a LabelMe file")


def labelme_sample(
    file: FileEntry, document: object, pool: FilePool, options: ImportOptions, report: ImportReport
) -> Sample:
    """Takes the picture that the file names, or one with the file's name, or the embedded one."""
    labelme = read_labelme(document)
    picture = _picture_of(file, labelme, pool, report)
    stem = file.path[: -len(".json")]
    pool.take_folders(stem, f"{stem}_json")  # LabelMe's exports beside the file repeat its content.
    for shape in labelme.shapes:
        if not (_has_area(shape) or _is_strand(shape, options)):
            report.note(
                file.path, f"The {shape.kind} {shape.label!r} has no area, and is left out."
            )
    load = partial(_load, file, picture, options)
    has_polygons = any(shape.kind == "polygon" for shape in labelme.shapes)
    if picture is None:
        return Sample(file, load, has_polygons=has_polygons)
    name = PurePosixPath(file.path).stem
    return Sample(pool.take(picture), load, file.path, name, has_polygons=has_polygons)


def _picture_of(
    file: FileEntry, labelme: LabelMe, pool: FilePool, report: ImportReport
) -> FileEntry | None:
    named = pool.find_picture(labelme.path or "", file)
    json_path = PurePosixPath(file.path)
    if named and PurePosixPath(named.path).stem.casefold() == json_path.stem.casefold():
        return named
    same_name = pool.find_picture(json_path.name, file)
    if named and same_name and role_of(same_name.path) != "mask":
        if not (same := [entry for entry in (same_name, named) if entry.read() == labelme.picture]):
            raise InputError(
                f"Its imagePath is {named.path}, but it is named after {same_name.path}. "
                "Make the two agree."
            )
        named, same_name = (None, same_name) if same[0] is same_name else (named, None)
    if same_name and not named and labelme.path:
        report.note(
            file.path, f"Its imagePath is {labelme.path}, but it is read with {same_name.path}."
        )
    if not (named or same_name or labelme.picture):
        raise InputError(f"Its picture, {labelme.path}, is not in the upload.")
    return named or same_name


def _load(file: FileEntry, picture: FileEntry | None, options: ImportOptions) -> SampleFiles:
    labelme = read_labelme(parse_json(file.read()))
    data = picture.read() if picture else labelme.picture or b""
    size = (labelme.width, labelme.height) if labelme.width and labelme.height else size_of(data)
    regions = [
        DrawnRegion(
            None if shape.label.casefold() in _ERASERS else shape.label,
            shape.group_id,
            partial(_draw, shape),
            is_void=shape.label.casefold() == VOID_LABEL,
        )
        for shape in labelme.shapes
        if _has_area(shape)
    ]
    lines = [
        Polyline(label=shape.label, points=shape.points)
        for shape in labelme.shapes
        if _is_strand(shape, options)
    ]
    return {"picture": data} | rasterize_regions(regions, size) | polyline_files(lines, size)


def _is_strand(shape: LabelMeShape, options: ImportOptions) -> bool:
    return options.reads_lines and shape.kind in _LINES and shape.label.casefold() not in _ERASERS


def _has_area(shape: LabelMeShape) -> bool:
    return len(shape.points) >= _AREAS.get(shape.kind, math.inf)


def _is_turned_box(shape: LabelMeShape) -> bool:
    return (
        len(shape.points) == 4
        and min(len(set(coordinates)) for coordinates in zip(*shape.points, strict=True)) > 2
    )


def _draw(shape: LabelMeShape, canvas: Image.Image) -> None:
    pen = ImageDraw.Draw(canvas)
    if shape.kind == "circle":
        pen.circle(shape.points[0], math.dist(*shape.points[:2]), fill=1, outline=1)
    elif shape.kind == "mask" and shape.mask:
        inside = np.asarray(open_picture(shape.mask).convert("L")) > 0
        canvas.paste(1, (int(shape.box[0]), int(shape.box[1])), Image.fromarray(inside))
    elif shape.kind == "mask" or (shape.kind == "rectangle" and not _is_turned_box(shape)):
        pen.rectangle(shape.box, fill=1)
    else:
        pen.polygon(shape.points, fill=1, outline=1)
