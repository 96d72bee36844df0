"""LabelMe's JSON files, one for each picture."""

import math
from functools import partial
from pathlib import PurePosixPath
from typing import Annotated, Any

import numpy as np
from PIL import Image, ImageDraw
from pydantic import Base64Bytes, BaseModel, Field, PositiveInt

from midrib.errors import InputError
from midrib.formats.documents import Label, parse_json, validated
from midrib.formats.pictures import open_picture
from midrib.formats.reading.pool import Pool
from midrib.formats.reading.samples import Files, Note, RawTarget, Report, Sample, encode_outlines
from midrib.formats.sources import Entry
from midrib.limits import check_picture_size, check_target_count

_VOID = ("__ignore__", "_background_")
# Each kind that has an area, and the fewest points that give it one.
_AREAS = {"polygon": 3, "oriented_rectangle": 3, "rectangle": 2, "circle": 2, "mask": 2}

_Coordinate = Annotated[float, Field(ge=-100_000, le=100_000)]


class Shape(BaseModel):
    label: Label
    points: list[tuple[_Coordinate, _Coordinate]]
    shape_type: str | None = None
    group_id: int | None = None
    mask: Base64Bytes | None = None

    @property
    def kind(self) -> str:
        return self.shape_type or "polygon"

    @property
    def box(self) -> tuple[float, float, float, float]:
        xs, ys = zip(*self.points, strict=True)
        return min(xs), min(ys), max(xs), max(ys)


class LabelMe(BaseModel):
    shapes: list[Shape]
    path: str | None = Field(default=None, alias="imagePath")
    picture: Base64Bytes | None = Field(default=None, alias="imageData")
    width: PositiveInt | None = Field(default=None, alias="imageWidth")
    height: PositiveInt | None = Field(default=None, alias="imageHeight")


def is_labelme(document: dict[str, Any]) -> bool:
    return "shapes" in document


def read_labelme(document: object) -> LabelMe:
    return validated(LabelMe, document, "as a LabelMe file")


def labelme_sample(file: Entry, document: object, pool: Pool, report: Report) -> Sample:
    """Its picture is the one that it names, or one of its own name, or the one that it embeds."""
    labelme = read_labelme(document)
    picture = pool.take_picture(labelme.path or "", file.path)
    picture = picture or pool.take_picture(PurePosixPath(file.path).name, file.path)
    if not (picture or labelme.picture):
        raise InputError(f"Its picture, {labelme.path}, is not in the upload.")
    stem = file.path[: -len(".json")]
    pool.take_folders(stem, f"{stem}_json")  # what LabelMe exports beside it says the same again
    for shape in labelme.shapes:
        if not _has_area(shape):
            note = f"The {shape.kind} {shape.label!r} has no area, and is left out."
            report.notes.append(Note(file.path, note))
    return Sample((picture or file).path, partial(_load, file, picture))


def _load(file: Entry, picture: Entry | None) -> Files:
    labelme = read_labelme(parse_json(file.read()))
    data = picture.read() if picture else labelme.picture or b""
    has_size = labelme.width and labelme.height
    size = (labelme.width or 0, labelme.height or 0) if has_size else open_picture(data).size
    groups: dict[tuple[str, object], list[Shape]] = {}
    for index, shape in enumerate(labelme.shapes):
        if _has_area(shape) and shape.label not in _VOID:
            group = ("alone", index) if shape.group_id is None else shape.group_id
            groups.setdefault((shape.label, group), []).append(shape)
    check_picture_size(*size)
    check_target_count(len(groups), size[0] * size[1])
    targets = []
    for (label, _), shapes in groups.items():
        sheet = Image.new("L", size)
        for shape in shapes:
            _draw(sheet, shape)
        targets.append(RawTarget(label, np.asarray(sheet) > 0))
    return {"picture": data, "outlines": encode_outlines(targets)}


def _has_area(shape: Shape) -> bool:
    return len(shape.points) >= _AREAS.get(shape.kind, math.inf)


def _draw(sheet: Image.Image, shape: Shape) -> None:
    pen = ImageDraw.Draw(sheet)
    if shape.kind == "circle":
        pen.circle(shape.points[0], math.dist(*shape.points[:2]), fill=1, outline=1)
    elif shape.kind == "mask" and shape.mask:
        inside = np.asarray(open_picture(shape.mask).convert("L")) > 0
        sheet.paste(1, (int(shape.box[0]), int(shape.box[1])), Image.fromarray(inside))
    elif shape.kind in ("rectangle", "mask"):
        pen.rectangle(shape.box, fill=1)
    else:
        pen.polygon(shape.points, fill=1, outline=1)
