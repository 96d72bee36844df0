"""What an item's annotations hold besides its targets: ignored objects, and COCO's ids."""

from collections.abc import Iterable, Mapping
from typing import Literal, Self

from pydantic import BaseModel

from midrib.formats.files.rle import Rle

CocoId = int | str
# The roles of the two files among those of an item. Neither makes it another item.
EXTRAS, CATEGORIES = "extras", "categories"
EXTRA_ROLES = frozenset([EXTRAS, CATEGORIES])


class CocoImage(BaseModel):
    id: CocoId
    file_name: str


class CocoIds(BaseModel):
    """The ids with which an annotation was imported."""

    id: CocoId | None = None
    category_id: CocoId | None = None


class IgnoredObject(BaseModel):
    """An object that has no GT."""

    label: str | None  # None for a void region, which is no object of any class
    shape: Rle
    coco: CocoIds | None = None
    is_on_top: bool = False  # it hides every target under it, as the region of a GT folder does


class Extras(BaseModel):
    format_version: Literal[1] = 1
    image: CocoImage | None = None
    ids: dict[int, CocoIds] = {}  # by the target's position
    ignored: list[IgnoredObject] = []

    @property
    def is_empty(self) -> bool:
        return not (self.image or self.ids or self.ignored)

    def encode(self) -> bytes:
        return self.model_dump_json().encode()

    def with_ids(self, ids: Iterable[CocoIds | None]) -> Self:
        """`ids` has an entry for each target in turn."""
        return self.model_copy(update={"ids": {at: each for at, each in enumerate(ids) if each}})

    def ignoring(self, targets: Mapping[int, tuple[str, Rle]]) -> Self:
        """Make ignored objects of the targets at these positions. The others move up."""
        ignored = [
            IgnoredObject(label=label, shape=shape, coco=self.ids.get(position))
            for position, (label, shape) in sorted(targets.items())
        ]
        positions = range(max(self.ids, default=-1) + 1)
        ids = (self.ids.get(position) for position in positions if position not in targets)
        return self.with_ids(ids).model_copy(update={"ignored": [*self.ignored, *ignored]})


def read_extras(data: bytes | None) -> Extras:
    return Extras.model_validate_json(data) if data else Extras()


class Category(BaseModel):
    id: CocoId
    name: str
    supercategory: str | None = None


class Categories(BaseModel):
    """All the categories of a COCO file. Its items share this, so it is stored only once."""

    format_version: Literal[1] = 1
    categories: list[Category]


def encode_categories(categories: Iterable[Category]) -> bytes:
    return Categories(categories=list(categories)).model_dump_json().encode()


def read_categories(data: bytes | None) -> list[Category]:
    return Categories.model_validate_json(data).categories if data else []
