"""Reads COCO instances files."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from pathlib import PurePosixPath
from typing import Annotated, Any, NamedTuple

from pydantic import (
    AliasChoices,
    BaseModel,
    Field,
    FiniteFloat,
    NonNegativeInt,
    TypeAdapter,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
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
from midrib.formats.importing.pixels.stacks import size_of
from midrib.formats.importing.samples import ImportReport, Sample, SampleFiles, as_list, extra_files
from midrib.formats.stored.extras import (
    Category,
    CocoId,
    CocoIds,
    CocoImage,
    Extras,
    IgnoredObject,
    encode_categories,
)
from midrib.formats.stored.outlines import Outline, Outlines
from midrib.limits import check_picture_size, check_target_count
from midrib.skeleton.arrays import Size

SEGMENT_DESCRIPTION = "Model-labelled by midrib segment"

_KIND = "as a COCO instances file"
_MAX_NAMED = 5
_MAX_NESTING = 4  # of the lists around a polygon

_NUMBERS = TypeAdapter(list[FiniteFloat])
_POINTS = TypeAdapter(list[tuple[FiniteFloat, FiniteFloat]])


def _or_none(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    """A field that is only passed on is no reason to refuse a file."""
    with suppress(ValidationError):
        return validate(value)


class ListedImage(BaseModel):
    id: CocoId
    file_name: str = Field(validation_alias=AliasChoices("file_name", "coco_url"))  # as in LVIS
    width: NonNegativeInt | None = None
    height: NonNegativeInt | None = None


class ListedCategory(Category):
    name: NormalLabel
    supercategory: Annotated[str | None, WrapValidator(_or_none)] = None


class CocoAnnotation(BaseModel):
    id: Annotated[CocoId | None, WrapValidator(_or_none)] = None
    image_id: CocoId | None = None
    category_id: CocoId | None = None
    bbox: Annotated[
        tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | None, WrapValidator(_or_none)
    ] = None
    iscrowd: bool | None = False
    attributes: Any = None
    segmentation: Any = None  # checked with its image, so that one fault costs one image
    has_drawn_widths: Annotated[bool | None, WrapValidator(_or_none)] = None  # by `midrib segment`

    @property
    def is_crowd(self) -> bool:
        """CVAT, which adds `attributes`, calls whatever was drawn with its brush a crowd."""
        return bool(self.iscrowd) and self.attributes is None


class _CocoFile(BaseModel):
    info: Any = None
    images: list[ListedImage]
    annotations: list[CocoAnnotation]
    categories: list[ListedCategory] = []


class _Object(NamedTuple):
    label: str
    annotation: CocoAnnotation
    is_wanted: bool  # by its category

    @property
    def ids(self) -> CocoIds:
        return CocoIds(id=self.annotation.id, category_id=self.annotation.category_id)


def is_coco(document: dict[str, Any]) -> bool:
    return "images" in document and "annotations" in document


def is_info_of_segment(info: Any) -> bool:
    return isinstance(info, dict) and info.get("description") == SEGMENT_DESCRIPTION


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
    ids = Counter(str(image.id) for image in coco.images)
    wanted = Counter(key for key, objects in by_image.items() for o in objects if o.is_wanted)
    if orphans := [image_id for image_id in wanted if image_id not in ids]:
        count = sum(wanted[image_id] for image_id in orphans)
        note = (
            f"Annotations whose image_id ({as_list(orphans)}) is no image's are left out: {count}."
        )
        report.note(file.path, note)

    split, categories = _split_of_file(file, pool), encode_categories(coco.categories)
    filtered_out, is_filtered = 0, options.categories.strip(", ") or options.min_area
    for image, picture in pictures:
        with report.refuse_on_error(path := picture.path if picture else image.file_name):
            objects = by_image[key := str(image.id)]
            if ids[key] > 1 and wanted[key]:
                raise InputError(f"{file.path} gives its id, {image.id}, to another image too.")
            if picture is None and (wanted[key] or not is_filtered):
                raise InputError(
                    f"{file.path} lists it, but the upload has no one picture of that name."
                )
            outlines, notes, extras = list[Outline](), list[str](), Extras()
            if picture and (wanted[key] or not is_filtered):
                outlines, notes, extras = _outlines(image, picture, objects, options)
            report.note(path, *notes)
            if picture and (outlines or not is_filtered):
                load = partial(_load, picture, outlines, extra_files(extras, categories), options)
                has_polygons = any(
                    o.is_wanted and _is_polygon(o.annotation.segmentation) for o in objects
                )
                yield Sample(
                    picture,
                    load,
                    file.path,
                    split=split,
                    split_source=file.path,
                    has_polygons=has_polygons,
                    is_outlined_by_model=is_info_of_segment(coco.info),
                )
            else:
                filtered_out += 1
    if filtered_out:
        report.note(file.path, f"Pictures with no object to import are left out: {filtered_out}.")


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
) -> dict[str, list[_Object]]:
    """Ids are compared as text, since some tools write 7 in one place and "7" in another."""
    labels = {str(category.id): category.name for category in coco.categories}
    wanted = {normal_label(name).casefold() for name in options.categories.split(",")} - {""}
    if unknown := sorted(wanted - {label.casefold() for label in labels.values()}):
        nearest = get_close_matches(unknown[0], set(labels.values()), _MAX_NAMED, cutoff=0)
        raise InputError(
            f"It has no category {unknown[0]!r}, so none of its pictures "
            f"({pictures}) is read. The nearest: {', '.join(nearest) or 'none'}."
        )
    by_image = defaultdict(list)
    for annotation in coco.annotations:
        number = "" if annotation.category_id is None else str(annotation.category_id)
        label = labels.get(number, normal_label(number))
        is_wanted = not wanted or label.casefold() in wanted
        by_image[str(annotation.image_id)].append(_Object(label, annotation, is_wanted))
    return by_image


def _outlines(
    image: ListedImage, picture: FileEntry, objects: list[_Object], options: ImportOptions
) -> tuple[list[Outline], list[str], Extras]:
    size = (image.width, image.height) if image.width and image.height else size_of(picture.read())
    check_picture_size(*size)
    check_target_count(sum(each.is_wanted for each in objects), size[0] * size[1])
    outlines, notes = list[Outline](), []
    extras = Extras(image=CocoImage(id=image.id, file_name=image.file_name))
    for each in objects:
        label, annotation, is_wanted = each
        if not is_wanted:
            pass
        elif annotation.is_crowd and not options.crowds:
            notes.append(f"A crowd of {label or 'objects'} is left out. --crowds keeps it.")
        elif (shape := segmentation_shape(annotation.segmentation, size)) is None:
            notes.append(f"A {label or 'target'} with no outline is left out.")
        elif not options.min_area or shape.area >= options.min_area:
            extras.ids[len(outlines)] = each.ids
            drawn = shape if annotation.has_drawn_widths else None
            outlines.append(Outline(label=label, shape=shape, drawn=drawn))
            continue
        if region := _region_of(annotation, size):
            extras.ignored.append(IgnoredObject(label=label, shape=region, coco=each.ids))
    return outlines, notes, extras


def _region_of(annotation: CocoAnnotation, size: Size) -> Rle | None:
    """An ignored object never costs its picture. If its outline is bad, its box serves."""
    with suppress(InputError):
        if (shape := segmentation_shape(annotation.segmentation, size)) and shape.area:
            return shape
    if annotation.bbox:
        left, top, width, height = annotation.bbox
        right, bottom = left + width, top + height
        with suppress(InputError):
            box = fill_polygons([[left, top, right, top, right, bottom, left, bottom]], size)
            return box if box.area else None
    return None


def segmentation_shape(segmentation: Any, size: Size) -> Rle | None:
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


def _load(
    picture: FileEntry, outlines: list[Outline], extras: SampleFiles, options: ImportOptions
) -> SampleFiles:
    files = {
        "picture": picture.read(),
        "outlines": Outlines(targets=outlines).model_dump_json().encode(),
        **extras,
    }
    return with_orientation(files, options)  # COCO's tools differ in how they show a photograph
