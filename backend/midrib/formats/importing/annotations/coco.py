"""Reads COCO instances files."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from pathlib import PurePosixPath
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    Field,
    FiniteFloat,
    NonNegativeInt,
    TypeAdapter,
    ValidationError,
)

from midrib.choices import Split
from midrib.errors import InputError
from midrib.formats.files.documents import NormalLabel, validated
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.files.names import normal_label
from midrib.formats.files.rle import Rle
from midrib.formats.importing.annotations.orientation import with_orientation
from midrib.formats.importing.annotations.rasterize_annotations import fill_polygons
from midrib.formats.importing.file_pool import FilePool
from midrib.formats.importing.options import ImportOptions
from midrib.formats.importing.paths.path_words import split_in, split_of
from midrib.formats.importing.pixels.pages import size_of
from midrib.formats.importing.samples import ImportReport, Sample, SampleFiles, as_list
from midrib.formats.stored.outlines import Outline, Outlines
from midrib.limits import check_picture_size, check_target_count
from midrib.skeleton.arrays import Size

_KIND = "as a COCO instances file"
_MAX_NAMED = 5
_MAX_NESTING = 4  # of the lists around a polygon

_CocoId = Annotated[int | str, AfterValidator(str)]
_NUMBERS = TypeAdapter(list[FiniteFloat])
_POINTS = TypeAdapter(list[tuple[FiniteFloat, FiniteFloat]])


class _CocoImage(BaseModel):
    id: _CocoId
    file_name: str = Field(validation_alias=AliasChoices("file_name", "coco_url"))  # as in LVIS
    width: NonNegativeInt | None = None
    height: NonNegativeInt | None = None


class _CocoCategory(BaseModel):
    id: _CocoId
    name: NormalLabel


class _CocoAnnotation(BaseModel):
    image_id: _CocoId | None = None
    category_id: _CocoId | None = None
    iscrowd: bool | None = False
    attributes: Any = None
    segmentation: Any = None  # checked with its image, so that one fault costs one image

    @property
    def is_crowd(self) -> bool:
        """CVAT, which adds `attributes`, calls whatever was drawn with its brush a crowd."""
        return bool(self.iscrowd) and self.attributes is None


class _CocoFile(BaseModel):
    images: list[_CocoImage]
    annotations: list[_CocoAnnotation]
    categories: list[_CocoCategory] = []


_Objects = list[tuple[str, _CocoAnnotation]]  # each with its label


def is_coco(document: dict[str, Any]) -> bool:
    return "images" in document and "annotations" in document


def coco_samples(
    file: FileEntry, document: object, pool: FilePool, options: ImportOptions, report: ImportReport
) -> Iterator[Sample]:
    """With a filter, an image that is left with no target is left out."""
    coco = validated(_CocoFile, document, _KIND)
    if coco.annotations and not any(annotation.segmentation for annotation in coco.annotations):
        raise InputError("It has no segmentations. Boxes and captions hold no shape.")
    stem = PurePosixPath(file.path).stem
    pictures = []
    for image in coco.images:
        with report.refuse_on_error(image.file_name):
            picture = pool.find_picture(image.file_name, file, hint=stem.casefold())
            pictures.append((image, picture and pool.take(picture)))
    by_image = _objects_by_image(coco, options, sum(bool(picture) for _, picture in pictures))
    ids = Counter(image.id for image in coco.images)
    if orphans := [image_id for image_id in by_image if image_id not in ids]:
        count = sum(len(by_image[image_id]) for image_id in orphans)
        note = (
            f"Annotations whose image_id ({as_list(orphans)}) is no image's are left out: {count}."
        )
        report.note(file.path, note)

    split = _split_of_file(file, pool)
    filtered_out, is_filtered = 0, options.categories.strip(", ") or options.min_area
    for image, picture in pictures:
        with report.refuse_on_error(path := picture.path if picture else image.file_name):
            if ids[image.id] > 1 and by_image[image.id]:
                raise InputError(f"{file.path} gives its id, {image.id}, to another image too.")
            if picture is None and (by_image[image.id] or not is_filtered):
                raise InputError(
                    f"{file.path} lists it, but the upload has no one picture of that name."
                )
            outlines, notes = (
                _outlines(image, picture, by_image[image.id], options) if picture else ([], [])
            )
            report.note(path, *notes)
            if picture and (outlines or not is_filtered):
                load = partial(_load, picture, outlines, options)
                has_polygons = any(_is_polygon(a.segmentation) for _, a in by_image[image.id])
                yield Sample(
                    picture,
                    load,
                    file.path,
                    split=split,
                    split_source=file.path,
                    has_polygons=has_polygons,
                )
            else:
                filtered_out += 1
    if filtered_out:
        report.note(file.path, f"Images with nothing in the filter: {filtered_out}.")


def _split_of_file(file: FileEntry, pool: FilePool) -> Split | None:
    """Takes the split from the file's name, or from its folder if several files have that name."""
    path = PurePosixPath(file.path)
    if (in_folder := split_of(file.path)) and len(pool.named(path.stem)) > 1:
        return in_folder
    return split_in(path.stem)


def _is_polygon(segmentation: Any) -> bool:
    return (
        bool(segmentation)
        and isinstance(segmentation, list)
        and not isinstance(segmentation[0], dict)
    )


def _objects_by_image(
    coco: _CocoFile, options: ImportOptions, pictures: int
) -> dict[object, _Objects]:
    labels = {category.id: category.name for category in coco.categories}
    wanted = {normal_label(name).casefold() for name in options.categories.split(",")} - {""}
    if unknown := sorted(wanted - {label.casefold() for label in labels.values()}):
        nearest = get_close_matches(unknown[0], set(labels.values()), _MAX_NAMED, cutoff=0)
        raise InputError(
            f"It has no category {unknown[0]!r}, so none of its pictures "
            f"({pictures}) is read. The nearest: {', '.join(nearest) or 'none'}."
        )
    by_image: dict[object, _Objects] = defaultdict(list)
    for annotation in coco.annotations:
        number = annotation.category_id or ""
        label = labels.get(number, normal_label(str(number)))
        if not wanted or label.casefold() in wanted:
            by_image[annotation.image_id].append((label, annotation))
    return by_image


def _outlines(
    image: _CocoImage, picture: FileEntry, objects: _Objects, options: ImportOptions
) -> tuple[list[Outline], list[str]]:
    size = (image.width, image.height) if image.width and image.height else size_of(picture.read())
    check_picture_size(*size)
    check_target_count(len(objects), size[0] * size[1])
    outlines, notes = [], []
    for label, annotation in objects:
        if annotation.is_crowd and not options.crowds:
            notes.append(f"A crowd of {label or 'objects'} is left out. --crowds keeps it.")
        elif (shape := _shape(annotation.segmentation, size)) is None:
            notes.append(f"A {label or 'target'} with no outline is left out.")
        elif not options.min_area or sum(shape.runs()[1::2]) >= options.min_area:
            outlines.append(Outline(label=label, shape=shape))
    return outlines, notes


def _shape(segmentation: Any, size: Size) -> Rle | None:
    parts = list(_parts(segmentation or [], _MAX_NESTING))
    shapes = [part for part in parts if isinstance(part, Rle)]
    # pycocotools would read four numbers as a box.
    if polygons := [part for part in parts if isinstance(part, list) and len(part) >= 6]:
        if (
            min(size) > 1
            and all(0 <= value <= 1 for polygon in polygons for value in polygon)
            and any(value % 1 for value in polygons[0])
        ):
            raise InputError("Its polygons are in shares of the picture, and COCO's are in pixels.")
        shapes.append(fill_polygons(polygons, size))
    if len(shapes) <= 1:
        return next(iter(shapes), None)
    if len({shape.size for shape in shapes}) > 1:
        raise InputError("The parts of one of its COCO segmentations differ in size.")
    union = shapes[0].decode()
    for shape in shapes[1:]:
        union |= shape.decode()
    return Rle.of(union)


def _parts(segmentation: Any, depth: int) -> Iterator[Rle | list[float]]:
    """Yields the RLE masks and polygons of a segmentation, however deeply its lists are nested."""
    with suppress(ValidationError):
        if isinstance(segmentation, dict):
            yield Rle.model_validate(segmentation)
        elif isinstance(segmentation, list) and segmentation and isinstance(segmentation[0], list):
            yield [value for point in _POINTS.validate_python(segmentation) for value in point]
        else:
            yield _NUMBERS.validate_python(segmentation)
        return
    if not (depth and isinstance(segmentation, list)):
        raise InputError("One of its COCO segmentations is neither RLE nor lists of numbers.")
    for part in segmentation:
        yield from _parts(part, depth - 1)


def _load(picture: FileEntry, outlines: list[Outline], options: ImportOptions) -> SampleFiles:
    files = {
        "picture": picture.read(),
        "outlines": Outlines(targets=outlines).model_dump_json().encode(),
    }
    return with_orientation(files, options)  # COCO's tools differ in how they show a photograph
