"""Reads back the ignore regions and the COCO ids of a GT folder, for the folder that follows it."""

from collections import defaultdict
from collections.abc import Sequence

from pydantic import BaseModel

from midrib.errors import InputError
from midrib.formats.files.documents import NormalLabel, parse_json, validated
from midrib.formats.files.names import normal_path
from midrib.formats.files.rle import Rle
from midrib.formats.gt.folder import COCO_JSON
from midrib.formats.gt.graph import TargetTruth
from midrib.formats.gt.parts.ignore import ignore_region
from midrib.formats.gt.reader import GtFolder, GtItem, read_ignore
from midrib.formats.stored.extras import (
    Category,
    CocoId,
    CocoIds,
    CocoImage,
    Extras,
    IgnoredObject,
    encode_categories,
)
from midrib.skeleton.arrays import Mask


class _WrittenImage(CocoImage):
    name: str


class _WrittenAnnotation(BaseModel):
    id: CocoId
    image_id: CocoId
    category_id: CocoId
    segmentation: Rle
    target: int | None = None

    @property
    def ids(self) -> CocoIds:
        return CocoIds(id=self.id, category_id=self.category_id)


class _WrittenCategory(Category):
    name: NormalLabel


class _WrittenFile(BaseModel):
    images: list[_WrittenImage] = []
    annotations: list[_WrittenAnnotation] = []
    categories: list[_WrittenCategory] = []


class FolderExtras:
    def __init__(self, folder: GtFolder) -> None:
        self.notes: list[str] = []
        coco = _WrittenFile()
        if file := folder.files.get(COCO_JSON):
            try:
                coco = validated(_WrittenFile, parse_json(file.read()), "as the part coco")
            except InputError as error:
                self.notes.append(f"Its ids are not kept. {error}")
        self.categories = encode_categories(coco.categories) if coco.categories else None
        self._labels = {category.id: category.name for category in coco.categories}
        self._images = {normal_path(image.name): image for image in coco.images}
        self._annotations = defaultdict[CocoId, list[_WrittenAnnotation]](list)
        for annotation in coco.annotations:
            self._annotations[annotation.image_id].append(annotation)

    def of(self, item: GtItem, targets: Sequence[TargetTruth]) -> Extras:
        extras, annotations = Extras(), []
        if image := self._images.get(item.name):
            extras.image = CocoImage(id=image.id, file_name=image.file_name)
            annotations = self._annotations[image.id]
            extras.ids = {each.target: each.ids for each in annotations if each.target is not None}
        if item.ignore:
            region = read_ignore(item.ignore, targets[0].shape.shape if targets else None)
            objects = [each for each in annotations if each.target is None]
            extras.ignored = self._objects_in(region, objects, targets)
        return extras

    def _objects_in(
        self, region: Mask, objects: Sequence[_WrittenAnnotation], targets: Sequence[TargetTruth]
    ) -> list[IgnoredObject]:
        """The picture decides, since people may paint on it. What no object explains is void."""
        void, found = region.copy(), []
        for each in objects:
            label = self._labels.get(each.category_id, "")
            ignored = IgnoredObject(label=label, shape=each.segmentation, coco=each.ids)
            if each.segmentation.size == region.shape:
                shown = ignore_region([ignored], targets, region.shape)
                if region[shown].all():
                    found.append(ignored)
                    void &= ~shown
        rest = IgnoredObject(label=None, shape=Rle.of(void), is_on_top=True)
        return [*found, rest] if void.any() else found
