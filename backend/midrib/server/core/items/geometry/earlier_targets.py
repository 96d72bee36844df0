"""Finds the stored targets that a shape already has, so that their axes are not computed again."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session, undefer

from midrib.formats.files.pictures import decode_mask
from midrib.formats.items.target_shape import TargetShape
from midrib.server.core.items.geometry.apply_repairs import skeleton_key
from midrib.server.core.items.geometry.drawn_widths import with_drawn
from midrib.server.core.items.targets import copy_target
from midrib.server.site import Site
from midrib.server.store.tables import Item, Target
from midrib.skeleton.arrays import Mask


class EarlierTargets:
    def __init__(self, site: Site, db: Session, item: Item) -> None:
        self._site = site
        # The current revision comes first, even if it has no target.
        self.revisions = defaultdict[int, list[Target]](list)
        self.revisions.update({item.revision: []} if item.revision else {})
        query = select(Target).filter_by(item_id=item.id)
        for target in db.scalars(query.order_by(Target.revision.desc(), Target.position)):
            self.revisions[target.revision].append(target)

    def revision_with(self, shapes: Sequence[TargetShape]) -> int | None:
        if not self.revisions:
            return None
        wanted = [(skeleton_key(shape), _hash(shape.cleaned.shape)) for shape in shapes]
        fitting = (
            number
            for number, targets in self.revisions.items()
            if len(targets) == len(wanted) and all(map(self._has, targets, wanted))
        )
        return next(fitting, None)

    def copy_for(self, shape: TargetShape, position: int) -> Target | None:
        """A new row like the latest that has this shape, with the shape's label."""
        if not self.revisions:
            return None
        wanted = skeleton_key(shape), _hash(shape.cleaned.shape)
        for targets in self.revisions.values():
            nearest_first = sorted(targets, key=lambda target: abs(target.position - position))
            if found := next((t for t in nearest_first if self._has(t, wanted)), None):
                with self._site.read() as db:
                    copy = copy_target(db.get_one(Target, found.id, options=[undefer("*")]))
                copy.own_label = shape.label
                return with_drawn(self._site.storage, copy, shape)
        return None

    def _has(self, target: Target, wanted: tuple[str, bytes]) -> bool:
        key, pixels = wanted
        return target.skeleton_key == key and _stored_hash(self._site, target.shape) == pixels


def earlier_target(site: Site, old: Target, shape: TargetShape) -> Target | None:
    """The latest row with this shape and skeleton. The item's other targets are not read."""
    of_item = select(Target.shape).filter_by(item_id=old.item_id)
    others = of_item.filter_by(revision=old.revision).where(Target.shape != old.shape)
    found = of_item.add_columns(Target.id).filter_by(skeleton_key=skeleton_key(shape))
    with site.read() as db:
        found = found.where(Target.shape.not_in(others.correlate(None)))
        rows = db.execute(found.order_by(Target.revision.desc())).all()
    pixels = _hash(shape.cleaned.shape)
    if row := next((row for row in rows if _stored_hash(site, row.shape) == pixels), None):
        with site.read() as db:
            return db.get_one(Target, row.id, options=[undefer("*")])
    return None


@lru_cache(maxsize=1024)
def _stored_hash(site: Site, digest: str) -> bytes:
    """A file's own digest would not do, since its bytes depend on the version of Pillow."""
    return _hash(decode_mask(site.storage.read(digest)))


def _hash(shape: Mask) -> bytes:
    return hashlib.sha256(np.packbits(shape).tobytes()).digest()
