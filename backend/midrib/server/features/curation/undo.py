"""Undoes a curation, so that its items are as if it had never happened.

If a later curation has set the same value of an item, that value stays. The later curation then
remembers what the undone one had replaced. So undoing both, in either order, restores that.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.server.core.items import lifecycle
from midrib.server.store.tables import Curation, CurationChunk

ItemValues = dict[str, Any]  # some of an item's columns

_TARGET_LABELS = "target_labels"


class _UndoField(NamedTuple):
    """The smallest thing that is undone: a column, or one target's label."""

    column: str
    target: str | None = None

    def read(self, values: Mapping[str, Any]) -> Any:
        value = values[self.column]
        return value if self.target is None else (value or {}).get(self.target)

    def written(self, values: ItemValues, value: Any) -> ItemValues:
        if self.target is not None:
            labels = (values[self.column] or {}) | {self.target: value}
            value = {target: label for target, label in labels.items() if label is not None} or None
        return values | {self.column: value}


class _LaterChunk(NamedTuple):
    curation: Curation
    chunk: CurationChunk
    before: dict[str, ItemValues]  # a copy of the chunk's, to change

    def before_of(self, item: str) -> ItemValues:
        """The item's earlier values. A chunk records none for an item that it did not change."""
        return self.before.get(item, self.chunk.after[item])

    def sets(self, item: str, cell: _UndoField) -> bool:
        if cell.column not in (after := self.chunk.after.get(item, {})):
            return False
        # A CSV that labels one target also stores the other targets' labels, unchanged.
        is_whole = cell.target is None or "given_label" in after
        return is_whole or cell.read(self.before_of(item)) != cell.read(after)


def undo_chunk(
    db: Session, curation: Curation, chunk: CurationChunk, present: Mapping[str, ItemValues]
) -> int:
    """Undoes a chunk. Returns how many of its items keep a value that they were given since."""
    later, changes, kept = list(_later_chunks(db, curation, chunk)), {}, set()
    for item, before in (chunk.before or {}).items():
        if (values := present.get(item)) is None:
            continue
        after = chunk.after[item]
        for cell in _changed_fields(before, after):
            if overwriter := next((other for other in later if other.sets(item, cell)), None):
                kept.add(item)
                if cell.read(replaced := overwriter.before_of(item)) == cell.read(after):
                    overwriter.before[item] = cell.written(replaced, cell.read(before))
            elif cell.read(values) == cell.read(after):
                values = cell.written(values, cell.read(before))
            else:
                kept.add(item)
        if changed := {
            name: values[name] for name in before if values[name] != present[item][name]
        }:
            changes[int(item)] = changed
    lifecycle.curated(db, changes)
    for other in later:
        differing = {
            item: had for item, had in other.before.items() if had != other.chunk.after[item]
        }
        other.curation.changed += len(differing) - len(other.chunk.before or ())
        other.chunk.before = differing
    return len(kept)


def _later_chunks(db: Session, curation: Curation, chunk: CurationChunk) -> Iterator[_LaterChunk]:
    """The applied chunks of later curations that may overlap this one, oldest first."""
    found = select(Curation, CurationChunk).join(CurationChunk).order_by(Curation.id)
    for later, its_chunk in db.execute(
        found.where(
            Curation.dataset_id == curation.dataset_id,
            Curation.id > curation.id,
            CurationChunk.before.is_not(None),
            CurationChunk.first_item_id <= chunk.last_item_id,
            CurationChunk.last_item_id >= chunk.first_item_id,
        )
    ):
        yield _LaterChunk(later, its_chunk, dict(its_chunk.before or {}))


def _changed_fields(before: ItemValues, after: ItemValues) -> list[_UndoField]:
    cells = [_UndoField(column) for column in before if column != _TARGET_LABELS]
    targets = (before.get(_TARGET_LABELS) or {}) | (after.get(_TARGET_LABELS) or {})
    cells += [_UndoField(_TARGET_LABELS, target) for target in targets]
    return [cell for cell in cells if cell.read(before) != cell.read(after)]
