"""Warns when a split lacks a label, since that class then cannot be learned or scored."""

from collections import defaultdict
from typing import get_args

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from midrib.choices import Split
from midrib.server.core.item_filter import LABEL_WITHOUT_TARGETS
from midrib.server.core.items.labels import IS_CURRENT_TARGET
from midrib.server.features.curation.schemas import (
    MISSING_LABEL_NOTE_START,
    Deal,
    FromSheet,
    SetSplit,
)
from midrib.server.features.curation.stored import (
    read_action,
)
from midrib.server.store.tables import Curation, Item, Target

_MOST_NAMED = 10


def missing_label_notes(db: Session, curation: Curation) -> list[str]:
    """Checks each split that has items, or that the curation gave a share."""
    action = read_action(curation)
    if not isinstance(action, Deal | SetSplit | FromSheet):
        return []
    found = select(Item.split, func.coalesce(Target.label, LABEL_WITHOUT_TARGETS)).distinct()
    found = found.select_from(Item).outerjoin(Target, IS_CURRENT_TARGET)
    labels_in = defaultdict[Split | None, set[str]](set)
    for split, label in db.execute(
        found.where(Item.dataset_id == curation.dataset_id, ~Item.is_set_aside)
    ):
        labels_in[split].update([label] if label else [])
    labels = set[str]().union(*labels_in.values())
    if len(labels) < 2 and not isinstance(action, Deal):
        return []
    notes = []
    for split in get_args(Split):
        is_wanted = split in labels_in or (isinstance(action, Deal) and getattr(action, split))
        if is_wanted and (missing := sorted(labels - labels_in[split])):
            named = ", ".join(f"\u201c{label}\u201d" for label in missing[:_MOST_NAMED])
            more = len(missing) - _MOST_NAMED
            named += f" and {more:,} more" if more > 0 else ""
            noun = "label" if len(missing) == 1 else "labels"
            notes.append(f"{MISSING_LABEL_NOTE_START}{split} has no item with the {noun} {named}.")
    return notes
