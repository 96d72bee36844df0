"""Reads COCO results and instances files for the items that a dataset has already."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import PurePosixPath
from typing import Annotated, Any

from pydantic import BaseModel, Field

from midrib.errors import InputError
from midrib.formats.files.documents import NormalLabel, parse_json, validated
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.files.names import normal_label, normal_path
from midrib.formats.files.rle import Rle
from midrib.formats.importing.annotations.coco import (
    CocoAnnotation,
    ListedCategory,
    ListedImage,
    is_info_of_segment,
    segmentation_shape,
)
from midrib.formats.importing.annotations.orientation import turn_needed, turned_mask
from midrib.formats.importing.file_pool import FilePool, is_picture_or_array
from midrib.formats.importing.samples import ImportReport, as_list
from midrib.formats.predictions.item_pairing import KnownItem
from midrib.formats.predictions.predicted import Predicted, PredictedObject, Reading, Source
from midrib.formats.stored.extras import EXTRAS, CocoId, read_extras
from midrib.limits import MAX_LABEL_LENGTH, check_picture_size, check_target_count

_NUMBER = re.compile(r"(?:coco_[a-z]+\d{4}_)?0*(\d+)", re.IGNORECASE)


class _Result(CocoAnnotation):
    image_id: CocoId
    score: Annotated[float, Field(ge=0, le=1)] | None = None
    category_name: NormalLabel | None = None
    file_name: str | None = None  # Ultralytics adds it


class _Document(BaseModel):
    images: list[ListedImage] = []
    annotations: list[_Result] = []
    categories: list[ListedCategory] = []
    info: Any = None

    @property
    def is_from_segment(self) -> bool:
        return is_info_of_segment(self.info)

    @property
    def has_scores(self) -> bool:
        return any(result.score is not None for result in self.annotations)


def coco_sources(
    pool: FilePool, items: Sequence[KnownItem], report: ImportReport
) -> Iterator[Source]:
    """Results that list no images take those of the other files, which then serve for no more."""
    documents = {}
    for file in pool.remaining(".json"):
        with report.refuse_on_error(pool.take(file).path):
            documents[file] = _parse(file)
    listings = {file: document for file, document in documents.items() if document.images}
    results = {file: document for file, document in documents.items() if not document.images}
    for file, document in listings.items():
        if results and not document.has_scores:
            report.note(file.path, "Only its images and categories are read, for the results.")
            continue
        with report.refuse_on_error(file.path):
            yield from _sources(file, document, [document], _ItemIds([]), report)
    for file, document in results.items():
        with report.refuse_on_error(file.path):
            yield from _sources(file, document, [*listings.values()], _ItemIds(items), report)


def _parse(file: FileEntry) -> _Document:
    found = parse_json(file.read())
    found = {"annotations": found} if isinstance(found, list) else found
    if not (isinstance(found, dict) and found.keys() & {"images", "annotations"}):
        raise InputError("It is neither a list of COCO results nor a COCO instances file.")
    return validated(_Document, found, "as COCO results or instances")


def _key(coco_id: CocoId | None) -> str:
    """Ids are compared as text, since some tools write 7 in one place and "7" in another."""
    return str(coco_id)


@dataclass
class _ItemIds:
    items: Sequence[KnownItem]

    def item_of(self, image_id: str) -> KnownItem | str:
        """Returns the id itself if it is a name, as some tools write it."""
        number = _NUMBER.fullmatch(image_id)
        found = self._by_id.get(image_id) or self._by_id.get(number[1] if number else "", [])
        if len(found) > 1:
            raise InputError(
                f"Its image_id could mean {as_list([item.name for item in found], 'or')}. "
                "Upload the COCO file that lists the images with it."
            )
        if not found and image_id.isdecimal():
            raise InputError(
                "No item has that COCO id, or that number as its name. "
                "Upload the COCO file that lists the images with it."
            )
        return found[0] if found else _name_of(image_id)

    @cached_property
    def _by_id(self) -> dict[str, list[KnownItem]]:
        """A number in an item's name counts only if the item came with no id."""
        imported, named = defaultdict(list), defaultdict(list)
        for item in self.items:
            if image := read_extras(item.read(EXTRAS)).image:
                imported[_key(image.id)].append(item)
            elif number := _NUMBER.fullmatch(PurePosixPath(item.name).name):
                named[number[1]].append(item)
        return {**named, **imported}


def _name_of(written: str) -> str:
    path = normal_path(written)
    return path.rpartition(".")[0] if is_picture_or_array(path) else path


def _sources(
    file: FileEntry,
    document: _Document,
    listings: list[_Document],
    ids: _ItemIds,
    report: ImportReport,
) -> Iterator[Source]:
    if not (document.annotations or document.is_from_segment):
        raise InputError("It has no results or annotations.")
    if document.annotations and not any(result.segmentation for result in document.annotations):
        raise InputError("It has no segmentations. Boxes and keypoints hold no shape.")
    scores = [result.score for result in document.annotations]
    if document.has_scores and None in scores:  # no score counts as the highest
        raise InputError(f"Its result {scores.index(None) + 1} has no score, and others have one.")
    images, labels = defaultdict[str, dict[str, ListedImage]](dict), dict[str, str]()
    for listing in (*listings, document):
        labels |= {_key(category.id): category.name for category in listing.categories}
        for image in listing.images:
            images[_key(image.id)][image.file_name] = image
    by_image = {_key(image.id): list[_Result]() for image in document.images}
    for result in document.annotations:
        by_image.setdefault(_key(result.image_id), []).append(result)
    for image_id, results in by_image.items():
        with report.refuse_on_error(path := f"{file.path}: image_id {image_id}"):
            if len(listed := images[image_id]) > 1:
                raise InputError(f"That id is given to {as_list(list(listed))}.")
            if document.images and not listed:
                raise InputError("None of the file's images has that id.")
            name = next(iter(listed), None) or results[0].file_name
            read = partial(_read, results, listed.get(name or ""), labels, document.is_from_segment)
            if name:
                yield Source(f"{file.path}: {name}", _name_of(name), read)
            else:
                yield Source(path, ids.item_of(image_id), read)


def _read(
    results: list[_Result],
    image: ListedImage | None,
    labels: dict[str, str],
    is_from_segment: bool,
    reading: Reading,
) -> Predicted:
    options, found = reading.options, Predicted([], is_by_model=is_from_segment)
    size = (image.width, image.height) if image and image.width and image.height else reading.size
    check_picture_size(*size)
    check_target_count(len(results), size[0] * size[1])
    wanted = {normal_label(name).casefold() for name in options.categories.split(",")} - {""}
    for result in results:
        number = "" if result.category_id is None else _key(result.category_id)
        named = labels.get(number, reading.categories.get(number, normal_label(number)))
        label = (result.category_name or named)[:MAX_LABEL_LENGTH]
        found.is_by_model |= result.score is not None
        if wanted and label.casefold() not in wanted:
            continue
        if result.is_crowd and not options.crowds:
            found.notes.append("A crowd is left out. --crowds keeps it.")
        elif not (shape := segmentation_shape(result.segmentation, size)) or not shape.area:
            found.notes.append("An object with no outline is left out.")
        elif shape.area >= options.min_area:
            upright = _upright(shape, reading, is_upright=is_from_segment)
            found.objects.append(PredictedObject(label, upright, result.score))
            if result.has_drawn_widths:
                found.add_drawn(upright.decode())
    return found


def _upright(shape: Rle, reading: Reading, *, is_upright: bool) -> Rle:
    turn = turn_needed(reading.picture, shape.size[::-1], reading.options, is_upright=is_upright)
    shape = shape.compressed() if turn == 1 else Rle.of(turned_mask(shape.decode(), turn))
    reading.check_size(shape.size[::-1])
    return shape
