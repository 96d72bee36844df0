"""Reads CVAT's XML format for images."""

from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import Annotated, Any

import numpy as np
from PIL import Image
from pydantic import BaseModel, BeforeValidator, Field, NonNegativeInt

from midrib.errors import InputError
from midrib.formats.files.documents import NormalLabel, parse_xml, validated
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.importing.annotations.rasterize_annotations import (
    DrawnRegion,
    fill_polygons,
    rasterize_regions,
)
from midrib.formats.importing.file_pool import FilePool
from midrib.formats.importing.options import ImportOptions
from midrib.formats.importing.paths.path_words import split_in
from midrib.formats.importing.pixels.stacks import size_of
from midrib.formats.importing.samples import ImportReport, Sample, SampleFiles
from midrib.formats.stored.polylines import Polyline, polyline_files
from midrib.limits import check_picture_size

_KIND = "as CVAT's XML"
_AREAS = ("polygon", "mask", "ellipse")
_LINE = "polyline"

_Number = Annotated[float, Field(ge=-100_000, le=100_000)]
_Side = Annotated[int, Field(ge=0, le=100_000)]
_AS_LIST = BeforeValidator(lambda text: text.replace(";", ",").strip(", ").split(","))


class _CvatImage(BaseModel):
    name: str
    width: NonNegativeInt = 0
    height: NonNegativeInt = 0
    subset: str = ""


class _CvatShape(BaseModel):
    kind: str
    label: NormalLabel = ""
    z_order: int = 0
    group_id: int = 0
    points: Annotated[list[_Number], _AS_LIST] = []
    # A mask: runs along the rows of its box, background first.
    rle: Annotated[list[Annotated[int, Field(ge=0, lt=2**31)]], _AS_LIST] = []
    left: _Number = 0
    top: _Number = 0
    width: _Side = 0
    height: _Side = 0
    # An ellipse:
    cx: _Number = 0
    cy: _Number = 0
    rx: _Number = 0
    ry: _Number = 0
    rotation: _Number = 0


def cvat_samples(
    file: FileEntry, pool: FilePool, options: ImportOptions, report: ImportReport
) -> Iterator[Sample]:
    root = parse_xml(file.read())
    if root.tag != "annotations" or root.find("image") is None:
        raise InputError("It is not in the format CVAT for images, the one XML that is read.")
    kinds = (*_AREAS, _LINE) if options.reads_lines else _AREAS
    if not any(shape.tag in kinds for shape in root.iterfind("image/*")):
        raise InputError(
            "It has no polyline, polygon, mask or ellipse."
            if options.reads_lines
            else "It has no polygon, mask or ellipse. Boxes and lines hold no shape, "
            "but lines can be read into a dataset of networks or trees."
        )
    for element in root.iterfind("image"):
        with report.refuse_on_error(element.get("name") or file.path):
            image = validated(_CvatImage, element.attrib, _KIND)
            if not (picture := pool.find_picture(image.name, file, hint=image.subset.casefold())):
                raise InputError(
                    f"{file.path} lists it, but the upload has no picture of that name."
                )
            pool.take(picture)
            for child in (child for child in element if child.tag not in (*kinds, "tag")):
                note = (
                    f"The {child.tag} {child.get('label', '')!r} holds no shape, and is left out."
                )
                report.note(picture.path, note)
            given = [child.attrib | {"kind": child.tag} for child in element if child.tag in kinds]
            load = partial(_load, picture, image, given)
            yield Sample(
                picture,
                load,
                file.path,
                split=split_in(image.subset) or split_in(PurePosixPath(file.path).stem),
                split_source=file.path,
                has_polygons=any(shape["kind"] == "polygon" for shape in given),
            )


def _load(picture: FileEntry, image: _CvatImage, given: list[dict[str, Any]]) -> SampleFiles:
    data = picture.read()
    size = (image.width, image.height) if image.width and image.height else size_of(data)
    shapes = sorted(
        (validated(_CvatShape, attributes, _KIND) for attributes in given),
        key=lambda shape: shape.z_order,
    )
    # People cut a hole by drawing `background` over it.
    regions = [
        DrawnRegion(
            None if shape.label == "background" else shape.label,
            shape.group_id or None,
            partial(_draw, shape),
        )
        for shape in shapes
        if shape.kind != _LINE
    ]
    lines = [_polyline(shape) for shape in shapes if shape.kind == _LINE]
    return {"picture": data} | rasterize_regions(regions, size) | polyline_files(lines, size)


def _polyline(shape: _CvatShape) -> Polyline:
    xs, ys = shape.points[::2], shape.points[1::2]
    if len(xs) != len(ys):
        raise InputError("The points of one of its polylines are not pairs of numbers.")
    return Polyline(label=shape.label, points=list(zip(xs, ys, strict=True)))


def _draw(shape: _CvatShape, canvas: Image.Image) -> None:
    if shape.kind == "mask":
        check_picture_size(shape.width, shape.height)
        if sum(shape.rle) != shape.width * shape.height or not sum(shape.rle):
            raise InputError("The runs of one of its masks do not add up to its size.")
        inside = np.repeat(np.arange(len(shape.rle)) % 2 == 1, shape.rle).reshape(shape.height, -1)
        canvas.paste(1, (int(shape.left), int(shape.top)), Image.fromarray(inside))
        return
    points = shape.points
    if shape.kind == "ellipse":
        turns = np.linspace(0, 2 * np.pi, 180, endpoint=False)
        around = shape.rx * np.cos(turns) + 1j * shape.ry * np.sin(turns)
        placed = complex(shape.cx, shape.cy) + around * np.exp(1j * np.radians(shape.rotation))
        points = np.column_stack([placed.real, placed.imag]).ravel().tolist()
    if len(points) % 2:
        raise InputError("The points of one of its polygons are not pairs of numbers.")
    if len(points) >= 6:
        canvas.paste(1, mask=Image.fromarray(fill_polygons([points], canvas.size).decode()))
