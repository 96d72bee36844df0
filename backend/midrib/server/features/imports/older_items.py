"""Gives COCO's ids, ignore regions and scales to items that were imported without them."""

from collections import defaultdict
from functools import cached_property
from pathlib import PurePosixPath

from sqlalchemy import ColumnElement, select, update

from midrib.formats.files.names import item_name, name_key
from midrib.formats.importing.paths.naming import ContentDigests
from midrib.formats.importing.pipeline import LoadedItem
from midrib.formats.importing.pixels.calibration import calibration_in
from midrib.formats.stored.extras import EXTRA_ROLES, EXTRAS
from midrib.server.core.items import lifecycle
from midrib.server.site import Site
from midrib.server.store.tables import Item

_Key = tuple[ContentDigests, str]  # with the last part of the name


class OlderItems:
    def __init__(self, site: Site, dataset_id: int) -> None:
        self._site, self._dataset_id = site, dataset_id

    def complete(self, loaded: LoadedItem) -> bool:
        """`loaded` is an item that the dataset has already. Return whether that lacked anything."""
        if EXTRAS not in loaded.files:
            return False
        ids = self._lacking.pop(_key(ContentDigests.of(loaded.files), item_name(loaded.path)), [])
        if not ids:
            return False
        roles = sorted(EXTRA_ROLES & loaded.files.keys())
        added = {role: self._site.storage.put(loaded.files[role]) for role in roles}
        with self._site.write() as db:
            lifecycle.lock_items(db, ids)
            items = db.scalars(select(Item).where(Item.id.in_(ids))).all()
            for item in items:
                item.files = item.files | added
            # The axis job reads them. It finds the same shapes, so every vote still counts.
            outlined = [item.id for item in items if item.stage != "outlining"]
            lifecycle.sources_changed(db, outlined, is_urgent=False)
        return True

    def calibrate(self, loaded: LoadedItem) -> bool:
        """Likewise for its scale. Its files stay as they are, and so do its shapes."""
        if (stated := calibration_in(loaded.files)) is None or stated.set_for_item:
            return False
        key = _key(ContentDigests.of(loaded.files), item_name(loaded.path))
        # Items of one name and content, from different folders, may be of different scales.
        if len(ids := self._unscaled.pop(key, [])) != 1:
            return False
        with self._site.write() as db:
            db.execute(update(Item).filter_by(id=ids[0]).values(stated_scale=stated.model_dump()))
        return True

    @cached_property
    def _lacking(self) -> dict[_Key, list[int]]:
        return self._items_where(Item.files[EXTRAS].as_string().is_(None))

    @cached_property
    def _unscaled(self) -> dict[_Key, list[int]]:
        return self._items_where(Item.stated_scale.is_(None))

    def _items_where(self, condition: ColumnElement[bool]) -> dict[_Key, list[int]]:
        query = select(Item.id, Item.name, Item.files).filter_by(dataset_id=self._dataset_id)
        query = query.where(condition)
        found = defaultdict(list)
        with self._site.read() as db:
            for item_id, name, files in db.execute(query.execution_options(yield_per=1000)):
                found[_key(ContentDigests.of_digests(files), name)].append(item_id)
        return found


def _key(content: ContentDigests, name: str) -> _Key:
    return content, PurePosixPath(name_key(name)).name
