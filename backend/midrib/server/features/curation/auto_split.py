"""The plan of a seeded split."""

from collections import Counter, defaultdict
from typing import Any, get_args

from sqlalchemy import func, select

from midrib.choices import Split
from midrib.evaluation.auto_split import SplitItem, assign_splits
from midrib.server.core.item_filter import LABEL_WITHOUT_TARGETS
from midrib.server.core.items.labels import IS_CURRENT_TARGET
from midrib.server.features.curation.chunks import Plan, selected_ids
from midrib.server.features.curation.duplicates import likenesses
from midrib.server.features.curation.schemas import Deal
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import Curation, Item, Target


def plan_deal(job: JobRun[Any], curation: Curation, action: Deal) -> tuple[Plan, list[str]]:
    """With notes. An item follows a duplicate outside the selection that has a split."""
    labels = defaultdict[int, set[str]](set)
    of_items = select(Item.id, func.coalesce(Target.label, LABEL_WITHOUT_TARGETS))
    of_items = of_items.outerjoin(Target, IS_CURRENT_TARGET)
    with job.site.read() as db:
        wanted = set(selected_ids(db, curation))
        for item_id, label in db.execute(of_items.where(Item.dataset_id == curation.dataset_id)):
            labels[item_id].update([label] if label else [])
    everything = likenesses(job, curation.dataset_id)
    items = [own for own in everything if own.id in wanted]
    others = [own for own in everything if own.id not in wanted and not own.is_set_aside]
    sides = assign_splits(
        [SplitItem(own.name, labels[own.id], own.group) for own in items],
        {split: getattr(action, split) for split in get_args(Split)},
        action.seed,
        {own.group: own.split for own in others if own.split},
    )
    counts, sizes = Counter(sides), Counter(own.group for own in (*items, *others))
    notes = [", ".join(f"{counts[split]:,} {split}" for split in get_args(Split)) + "."]
    if kept := sum(sizes[own.group] > 1 for own in items):
        notes.append(f"{kept:,} of them have a duplicate, and are on the same side as it.")
    return {own.id: {"split": side} for own, side in zip(items, sides, strict=True)}, notes
