"""COCO instances files."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from pycocotools import mask as coco_mask
from pydantic import BaseModel, FiniteFloat, PositiveInt, ValidationError

from midrib.errors import InputError
from midrib.formats.documents import Label, validated
from midrib.formats.names import normal_label
from midrib.formats.outlines import Outline, Outlines
from midrib.formats.path_hints import split_named
from midrib.formats.reading.pool import Pool
from midrib.formats.reading.samples import Files, Note, Report, Sample
from midrib.formats.rle import Rle
from midrib.formats.sources import Entry, Refusal
from midrib.limits import check_picture_size, check_target_count

_KIND = "as a COCO instances file"
_MOST_NAMED = 5


class _Image(BaseModel):
    id: int | str
    file_name: str
    width: PositiveInt
    height: PositiveInt


class _Category(BaseModel):
    id: int | str
    name: Label


class _Annotation(BaseModel):
    image_id: int | str
    category_id: int | str
    iscrowd: bool | None = False
    segmentation: Any = None  # checked when its image is loaded, so that one fault costs one image


class _File(BaseModel):
    images: list[_Image]
    annotations: list[_Annotation]
    categories: list[_Category] = []


class _Segmentation(BaseModel):
    segmentation: Rle | list[list[FiniteFloat]]


def is_coco(document: dict[str, Any]) -> bool:
    return "images" in document and "annotations" in document


def coco_samples(
    file: Entry,
    document: object,
    pool: Pool,
    report: Report,
    *,
    categories: Collection[str],
    min_area: int,
) -> Iterator[Sample]:
    """With a filter, an image that is left with no target is left out."""
    coco = validated(_File, document, _KIND)
    if coco.annotations and not any(annotation.segmentation for annotation in coco.annotations):
        raise InputError("It has no segmentations. Boxes and captions hold no shape.")
    stem = PurePosixPath(file.path).stem.casefold()
    labels = {str(category.id): category.name for category in coco.categories}
    wanted = {normal_label(name).casefold() for name in categories}
    if unknown := sorted(wanted - {label.casefold() for label in labels.values()}):
        # Left in the pool, each would be refused for having no mask, and hide the real reason.
        pictures = [pool.take_picture(own.file_name, file.path, hint=stem) for own in coco.images]
        nearest = get_close_matches(unknown[0], set(labels.values()), _MOST_NAMED, cutoff=0)
        raise InputError(
            f"It has no category {unknown[0]!r}, so none of its pictures "
            f"({sum(map(bool, pictures))}) is read. The nearest: {', '.join(nearest) or 'none'}."
        )
    by_image = defaultdict(list)
    for annotation in coco.annotations:
        label = labels.get(number := str(annotation.category_id), normal_label(number))
        if not wanted or label.casefold() in wanted:
            by_image[str(annotation.image_id)].append((label, annotation))

    filtered_out = 0
    for image in coco.images:
        picture = pool.take_picture(image.file_name, file.path, hint=stem)
        path = picture.path if picture else image.file_name
        with report.refusing(path):
            outlines = list(_outlines(image, by_image[str(image.id)], min_area, path, report))
            if (wanted or min_area) and not outlines:
                filtered_out += 1
            elif picture is None:
                reason = f"{file.path} lists it, but the upload has no one picture of that name."
                report.refusals.append(Refusal(path, reason))
            else:
                yield Sample(path, partial(_load, picture, outlines), split_named(stem))
    if filtered_out:
        report.notes.append(Note(file.path, f"Images with nothing in the filter: {filtered_out}."))


def _outlines(
    image: _Image, objects: list[tuple[str, _Annotation]], min_area: int, path: str, report: Report
) -> Iterator[Outline]:
    check_picture_size(image.width, image.height)
    check_target_count(len(objects), image.width * image.height)
    for label, annotation in objects:
        if annotation.iscrowd:
            report.notes.append(Note(path, f"A crowd of {label} is left out."))
        elif (shape := _shape(image, annotation)) is None:
            report.notes.append(Note(path, f"A {label} with no outline is left out."))
        elif not min_area or shape.decode().sum() >= min_area:
            yield Outline(label=label, shape=shape)


def _shape(image: _Image, annotation: _Annotation) -> Rle | None:
    try:
        given = _Segmentation(segmentation=annotation.segmentation or [])
    except ValidationError as error:
        raise InputError(
            "One of its COCO segmentations is neither RLE nor a list of lists of numbers."
        ) from error
    if isinstance(given.segmentation, Rle):
        return given.segmentation
    # pycocotools would read four numbers as a box.
    polygons = [polygon for polygon in given.segmentation if len(polygon) >= 6]
    if not polygons:
        return None
    if max(abs(v) for polygon in polygons for v in polygon) > 4 * max(image.width, image.height):
        raise InputError("One of its polygons lies far outside the picture.")
    return Rle.from_coco(
        coco_mask.merge(coco_mask.frPyObjects(polygons, image.height, image.width))
    )


def _load(picture: Entry, outlines: list[Outline]) -> Files:
    return {
        "picture": picture.read(),
        "outlines": Outlines(targets=outlines).model_dump_json().encode(),
    }
