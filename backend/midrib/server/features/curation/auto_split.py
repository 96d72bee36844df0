"""Plans a random split into train, val and test, by shares and a seed."""

from collections import Counter, defaultdict
from typing import Any, get_args

from sqlalchemy import func, select

from midrib.choices import Split
from midrib.evaluation.auto_split import SplitItem, assign_splits
from midrib.server.core.item_filter import LABEL_WITHOUT_TARGETS
from midrib.server.core.items.labels import IS_CURRENT_TARGET
from midrib.server.core.picture_groups import group_items_by_picture
from midrib.server.features.curation.chunks import CurationPlan, selected_ids
from midrib.server.features.curation.schemas import Deal
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import Curation, Item, Target


def plan_auto_split(
    job: JobRun[Any], curation: Curation, action: Deal
) -> tuple[CurationPlan, list[str]]:
    """Returns the plan and its notes.

    If an item has a duplicate outside the selection, it gets that duplicate's split.
    """
    labels = defaultdict[int, set[str]](set)
    of_items = select(Item.id, func.coalesce(Target.label, LABEL_WITHOUT_TARGETS))
    of_items = of_items.outerjoin(Target, IS_CURRENT_TARGET)
    with job.site.read() as db:
        wanted = set(selected_ids(db, curation))
        for item_id, label in db.execute(of_items.where(Item.dataset_id == curation.dataset_id)):
            labels[item_id].update([label] if label else [])
    all_items = group_items_by_picture(job, curation.dataset_id)
    items = [item for item in all_items if item.id in wanted]
    others = [item for item in all_items if item.id not in wanted and not item.is_set_aside]
    splits = assign_splits(
        [SplitItem(item.name, labels[item.id], item.group) for item in items],
        {split: getattr(action, split) for split in get_args(Split)},
        action.seed,
        {item.group: item.split for item in others if item.split},
    )
    counts, sizes = Counter(splits), Counter(item.group for item in (*items, *others))
    notes = [", ".join(f"{counts[split]:,} {split}" for split in get_args(Split)) + "."]
    if kept := sum(sizes[item.group] > 1 for item in items):
        notes.append(f"{kept:,} of them have a duplicate, and are on the same side as it.")
    return {item.id: {"split": split} for item, split in zip(items, splits, strict=True)}, notes
