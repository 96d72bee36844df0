"""Works out which files of an upload make which items."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from midrib.choices import FileRole, Source
from midrib.errors import InputError
from midrib.formats.documents import parse_json
from midrib.formats.path_hints import pairing_key, role_of
from midrib.formats.pictures import encode_mask, read_shape
from midrib.formats.reading.coco import coco_samples, is_coco
from midrib.formats.reading.exported import exported_samples
from midrib.formats.reading.labelme import is_labelme, labelme_sample
from midrib.formats.reading.masks import looks_like_mask, looks_like_skeleton
from midrib.formats.reading.matlab import read_mat
from midrib.formats.reading.pairing import Kinds, pairs
from midrib.formats.reading.pool import Pool, is_picture
from midrib.formats.reading.samples import (
    Files,
    RawTarget,
    Report,
    Sample,
    encode_outlines,
    loading,
)
from midrib.formats.reading.voc import voc_samples
from midrib.formats.sources import Entry, Refusal


@dataclass(frozen=True)
class CocoFilter:
    categories: Collection[str] = ()
    min_area: int = 0


def _is_mat(path: str) -> bool:
    return path.casefold().endswith(".mat")


def _is_matlab_data(data: bytes) -> bool:
    return data.startswith(b"MATLAB")


_PHOTOGRAPHS = Kinds(
    "photograph",
    "mask",
    lambda path: _is_mat(path) or role_of(path) == "mask",
    lambda data: _is_matlab_data(data) or looks_like_mask(data),
)
_SKELETONS = Kinds(
    "shape",
    "skeleton",
    lambda path: _is_mat(path) or role_of(path) == "skeleton",
    lambda data: _is_matlab_data(data) or looks_like_skeleton(data),
)


def find_samples(
    entries: Iterable[Entry], source: Source, coco_filter: CocoFilter, report: Report
) -> list[Sample]:
    """Each reader takes the files that it knows. Whatever none can use is refused."""
    pool = Pool(entries)
    samples = list(exported_samples(pool, report))
    for file in pool.left(".json"):
        with report.refusing(pool.take(file).path):
            samples += _annotated_samples(file, source, pool, coco_filter, report)
    if source == "image_and_shape":
        samples += voc_samples(pool, report)
        for picture, mask in pairs(pool.left(), _PHOTOGRAPHS, report):
            samples.append(_paired(picture, mask, source))
    elif source == "skeleton":
        pictures = {pairing_key(entry.path) for entry in pool.left() if is_picture(entry.path)}
        alone = [file for file in pool.left(".mat") if pairing_key(file.path) not in pictures]
        samples += [Sample(file.path, partial(_load_mat, None, pool.take(file))) for file in alone]
        for picture, skeleton in pairs(pool.left(), _SKELETONS, report):
            samples.append(_paired(picture, skeleton, source))
    else:
        for entry in pool.left():
            is_mat = source == "shape" and _is_mat(entry.path)
            load = partial(_load_mat, None, entry) if is_mat else loading({"picture": entry})
            samples.append(Sample(entry.path, load))
    return sorted(samples, key=lambda sample: sample.path)


def _annotated_samples(
    file: Entry, source: Source, pool: Pool, coco_filter: CocoFilter, report: Report
) -> Iterator[Sample]:
    document = parse_json(file.read())
    if not isinstance(document, dict) or not (is_coco(document) or is_labelme(document)):
        raise InputError("It is neither a COCO instances file nor a LabelMe file.")
    if source != "image_and_shape":
        reason = "Annotations need a dataset of photographs with shapes (source image_and_shape)."
        report.refusals.append(Refusal(file.path, reason))
    elif is_labelme(document):
        yield labelme_sample(file, document, pool, report)
    else:
        categories, min_area = coco_filter.categories, coco_filter.min_area
        yield from coco_samples(
            file, document, pool, report, categories=categories, min_area=min_area
        )


def _paired(picture: Entry, other: Entry, source: Source) -> Sample:
    if _is_mat(other.path):
        return Sample(picture.path, partial(_load_mat, picture, other))
    role: FileRole = "skeleton" if source == "skeleton" else "mask"
    return Sample(picture.path, loading({"picture": picture, role: other}))


def _load_mat(picture: Entry | None, mat: Entry) -> Files:
    """A file that holds only a skeleton takes its shape from the picture, if that is a mask."""
    shape, skeleton = read_mat(mat.read())
    data = picture.read() if picture else None
    if shape is None and data and looks_like_mask(data):
        shape = read_shape(data)
    if shape is None:
        raise InputError(f"{mat.path} holds a skeleton but no shape. Upload its shape with it.")
    outlines = encode_outlines([RawTarget("", shape, skeleton)])
    return {"picture": data or encode_mask(shape), "outlines": outlines}
