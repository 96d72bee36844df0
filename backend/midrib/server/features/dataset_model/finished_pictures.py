"""Lists a dataset's finished pictures, and keeps the test split and its duplicates out of them."""

import hashlib
from typing import Any, NamedTuple

from sqlalchemy import case, exists, func, select

from midrib.evaluation.duplicates import picture_key
from midrib.server.core.dataset_model.finished import IS_FINISHED_OR_HAS_REGION, REGION_ID
from midrib.server.core.items.status import IS_CURRENT_TASK
from midrib.server.core.picture_groups import group_items_by_picture
from midrib.server.features.dataset_model.planning import FinishedPicture
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import OUTLINE, Fingerprint, FinishedRegion, Item, Task

_IS_TEST = Item.split == "test"
_IS_PRUNED = Item.is_reviewed | exists().where(IS_CURRENT_TASK, Task.edits > 0)
_REGION = select(FinishedRegion.created_at).where(FinishedRegion.id == REGION_ID)
_TRUTH_INPUTS = (
    Item.revision,
    Item.extras,
    case((_IS_PRUNED, Item.decision_key)),  # a decision that keeps the suggestion teaches nothing
    _REGION.correlate(Item).scalar_subquery(),
)
_LAST_OUTLINE = select(func.coalesce(func.max(Task.submission_id), 0)).where(
    Task.item_id == Item.id, Task.kind == OUTLINE
)


class FinishedPictures(NamedTuple):
    pictures: list[FinishedPicture]  # the one that was finished last comes last
    test_keys: set[str]  # of the test pictures and their duplicates, whether finished or not


def list_finished(job: JobRun[Any], dataset_id: int) -> FinishedPictures:
    in_dataset = Item.dataset_id == dataset_id
    found = select(Item.id, Item.stage, Item.target_count, Item.is_outlined_by_model)
    found = found.add_columns(*_TRUTH_INPUTS).where(in_dataset, IS_FINISHED_OR_HAS_REGION)
    with job.site.read() as db:
        rows = db.execute(found.order_by(_LAST_OUTLINE.scalar_subquery(), Item.id)).all()
        has_test = bool(db.scalar(select(exists().where(in_dataset, _IS_TEST))))
    # An item that is no longer finished may have been trained on. It then has a fingerprint.
    is_known = IS_FINISHED_OR_HAS_REGION | _IS_TEST | Fingerprint.id.is_not(None)
    has_picture = Item.picture.is_not(None)
    items = group_items_by_picture(job, dataset_id, is_known, has_picture, compares=has_test)
    keys = {item.id: picture_key(item.fingerprint) for item in items}
    test_groups = {item.group for item in items if item.split == "test"}
    test_keys = {keys[item.id] for item in items if item.group in test_groups}
    val_keys = {keys[item.id] for item in items if item.split == "val"}
    pictures = [
        FinishedPicture(
            row.id,
            keys[row.id],
            hashlib.sha256(repr(row[-len(_TRUTH_INPUTS) :]).encode()).hexdigest()[:12],
            has_targets=row.stage != "shaped" or row.target_count > 0,
            is_val=keys[row.id] in val_keys,
            is_outlined_by_model=row.stage == "shaped" and row.is_outlined_by_model,
        )
        for row in rows
        if row.id in keys and keys[row.id] not in test_keys
    ]
    return FinishedPictures(pictures, test_keys)
