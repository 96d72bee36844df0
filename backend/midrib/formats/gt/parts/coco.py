"""The part `coco`: `coco.json`, a COCO instances file whose annotations have a `medial_axis`."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from itertools import count
from typing import IO, Any, NamedTuple

from pycocotools import mask as coco_mask

from midrib.formats.files.zip_writer import FileContent
from midrib.formats.gt.folder import COCO_JSON, GRAPH, IMAGE_JPEG, IMAGE_PNG, SHAPE, FolderItem
from midrib.formats.gt.manifest import Manifest
from midrib.formats.gt.parts.interface import FolderWriter
from midrib.formats.stored.extras import Category, CocoId, CocoIds, read_categories

UNLABELLED = "object"  # COCO has no annotation without a category
_AXIS_KEYS = ("endpoints", "junctions", "branches")

_Json = dict[str, Any]


class _Annotation(NamedTuple):
    image: int  # its position among the images
    label: str
    imported: CocoIds


class CocoFile(FolderWriter):
    """Ids are given last, since a new one must differ from every imported one."""

    def __init__(self, manifest: Manifest) -> None:
        super().__init__(manifest)
        self._images: list[tuple[CocoId | None, _Json]] = []
        self._annotations: list[_Annotation] = []
        self._tables: dict[bytes, None] = {}  # the lists of categories, in order
        # A line for each annotation, with all but its ids. They may not fit in memory.
        self._bodies = tempfile.TemporaryFile()  # noqa: SIM115

    def add(self, item: FolderItem, stem: str) -> dict[str, bytes]:
        extras, (width, height) = item.extras, item.size
        for position, target in enumerate(json.loads(item.files[GRAPH])["targets"]):
            axis = {key: target[key] for key in _AXIS_KEYS}
            fields = {"iscrowd": 0, "target": position, "medial_axis": axis}
            self._add(target["label"], extras.ids.get(position), target["shape"], fields)
        for each in extras.ignored:
            if each.label is not None:
                # `iscrowd` is the only mark by which pycocotools ignores an annotation.
                fields = {"iscrowd": 1, "medial_axis": {key: [] for key in _AXIS_KEYS}}
                self._add(each.label, each.coco, each.shape.compressed().model_dump(), fields)
        image = {"file_name": _file_name(item, stem), "width": width, "height": height}
        image |= {"name": item.name, "split": item.split}
        self._images.append((extras.image.id if extras.image else None, image))
        if item.categories:
            self._tables.setdefault(item.categories)
        return {}

    def finish(self) -> Iterator[tuple[str, FileContent]]:
        with self._bodies, tempfile.TemporaryFile() as file:
            self._write(file)
            yield COCO_JSON, file

    def _add(self, label: str, imported: CocoIds | None, shape: _Json, fields: _Json) -> None:
        sizes = {"area": int(coco_mask.area(shape)), "bbox": coco_mask.toBbox(shape).tolist()}
        self._bodies.write(_encode({"segmentation": shape} | sizes | fields) + b"\n")
        annotation = _Annotation(len(self._images), label or UNLABELLED, imported or CocoIds())
        self._annotations.append(annotation)

    def _write(self, file: IO[bytes]) -> None:
        image_ids = _unique_ids([imported for imported, _ in self._images])
        table = _CategoryTable([read_categories(data) for data in self._tables])
        positions = [
            table.find(each.label, each.imported.category_id) for each in self._annotations
        ]
        categories = table.rows()
        head = {
            "info": {"description": "Skeleton ground truth from Midrib"},
            "licenses": [],
            "images": [
                ids | image for ids, (_, image) in zip(image_ids, self._images, strict=True)
            ],
            "categories": categories,
        }
        file.write(_encode(head)[:-1] + b',"annotations":[')
        self._bodies.seek(0)
        own_ids = _unique_ids([each.imported.id for each in self._annotations])
        rows = zip(own_ids, self._annotations, positions, self._bodies, strict=True)
        for number, (ids, annotation, category, body) in enumerate(rows):
            ids["image_id"] = image_ids[annotation.image]["id"]
            ids["category_id"] = categories[category]["id"]
            file.write((b",\n" if number else b"\n") + _encode(ids | json.loads(body)))
        file.write(b"\n]}\n")


class _CategoryTable:
    """Joins the categories of several files by name, and adds the labels that none of them has."""

    def __init__(self, tables: Sequence[Sequence[Category]]) -> None:
        self._rows: list[tuple[CocoId | None, _Json]] = []
        self._by_name: dict[str, int] = {}
        self._by_name_and_id: dict[tuple[str, CocoId | None], int] = {}
        for table in tables:
            earlier = set(self._by_name)  # one file may use a name twice, and keeps both
            for each in table:
                if each.name not in earlier and (each.name, each.id) not in self._by_name_and_id:
                    self._append(each.name, each.id, each.supercategory)

    def find(self, label: str, imported: CocoId | None) -> int:
        """Return the position of an annotation's category. A new label gives it another."""
        if label not in self._by_name:
            self._append(label, None, None)
        return self._by_name_and_id.get((label, imported), self._by_name[label])

    def rows(self) -> list[_Json]:
        ids = _unique_ids([imported for imported, _ in self._rows])
        return [id_fields | row for id_fields, (_, row) in zip(ids, self._rows, strict=True)]

    def _append(self, name: str, imported: CocoId | None, supercategory: str | None) -> None:
        self._by_name.setdefault(name, len(self._rows))
        self._by_name_and_id[name, imported] = len(self._rows)
        self._rows.append((imported, {"name": name, "supercategory": supercategory or ""}))


def _unique_ids(imported: Sequence[CocoId | None]) -> list[_Json]:
    """The first to have an id keeps it. The others get ids above all the imported ones."""
    new = count(max([0, *(each for each in imported if isinstance(each, int))]) + 1)
    as_text = {str(each) for each in imported}  # an import takes 7 and "7" for one id
    unused, taken = (number for number in new if str(number) not in as_text), set[str]()
    fields: list[_Json] = []
    for each in imported:
        if each is None:
            fields.append({"id": next(unused)})
        elif str(each) in taken:
            fields.append({"id": next(unused), "imported_id": each})
        else:
            fields.append({"id": each})
            taken.add(str(each))
    return fields


def _file_name(item: FolderItem, stem: str) -> str:
    """Name its picture in the folder, or else the one that it was imported with, or its shape."""
    if pattern := next((each for each in (IMAGE_JPEG, IMAGE_PNG) if each in item.files), None):
        return pattern.format(stem)
    return item.extras.image.file_name if item.extras.image else SHAPE.format(stem)


def _encode(document: _Json) -> bytes:
    return json.dumps(document, separators=(",", ":")).encode()
