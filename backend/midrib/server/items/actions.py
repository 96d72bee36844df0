from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session, undefer

from midrib.server.datasets.tables import Dataset
from midrib.server.items.schemas import Preparation
from midrib.server.items.tables import Item, Target
from midrib.server.jobs.tables import Job, add_job
from midrib.server.tasks.tables import Submission, Task


def lock_item(db: Session, item_id: int) -> Item:
    """Whatever changes an item's tasks, votes or decisions takes this lock first."""
    return db.get_one(Item, item_id, with_for_update={"key_share": True}, populate_existing=True)


def targets_of(db: Session, item_id: int, revision: int) -> Sequence[Target]:
    found = select(Target).filter_by(item_id=item_id, revision=revision).order_by(Target.position)
    return db.scalars(found).all()


def current_targets(db: Session, items: Sequence[Item]) -> dict[int, list[Target]]:
    found = (
        select(Target)
        .join(Item)
        .where(Item.id.in_([item.id for item in items]), Target.revision == Item.revision)
        .options(undefer(Target.sketch))
        .order_by(Target.position)
    )
    targets = defaultdict(list)
    for target in db.scalars(found):
        targets[target.item_id].append(target)
    return targets


def settle(db: Session, item: Item, dataset: Dataset) -> None:
    """Make a locked item's state follow from its stored votes."""
    counted = select(func.count()).select_from(Submission).join(Task)
    item.votes = db.scalar(counted.where(Task.item_id == item.id, Submission.counts)) or 0
    if item.state in ("preparing", "outlining"):
        return  # the axis job settles it
    item.failure = None
    if item.votes >= dataset.votes_needed or not item.target_count:
        item.state = "deciding"
        add_job(db, "integration", item.id)
    else:
        item.state = "open"
        if item.decided_at:
            item.truth = item.decided_at = None


def start_revision(db: Session, item: Item) -> None:
    """Earlier submissions stay stored and stop counting."""
    tasks = select(Task.id).filter_by(item_id=item.id)
    db.execute(update(Submission).where(Submission.task_id.in_(tasks)).values(counts=False))
    item.revision += 1


def send_to_outlining(db: Session, item: Item) -> None:
    start_revision(db, item)
    item.state, item.failure, item.truth, item.decided_at = "outlining", None, None, None
    item.votes = item.target_count = 0
    if not (item.proposals or item.proposals_failure):
        add_job(db, "proposals", item.id)


def set_outlines(db: Session, item: Item, digest: str, *, by_model: bool = False) -> None:
    item.outlines, item.is_outlined_by_model = digest, by_model
    item.state, item.failure = "preparing", None
    add_job(db, "axis", item.id, is_urgent=not by_model)


def prepare_again(db: Session, item: Item, settings: Preparation) -> None:
    """Also the way to retry: the axis job ends by settling the item, changed or not."""
    item.holes = settings.holes or item.holes
    item.foreground = settings.foreground or item.foreground
    item.masks = settings.masks or item.masks
    if item.state == "outlining":
        return
    item.state, item.failure = "preparing", None
    failed = delete(Job).filter_by(subject_id=item.id, state="failed")
    db.execute(failed.where(Job.kind.in_(["axis", "integration"])))
    add_job(db, "axis", item.id, is_urgent=True)


def prepare_dataset_again(db: Session, dataset: Dataset, settings: Preparation) -> None:
    """Spares every item that has a vote. The settings also hold for later uploads."""
    dataset.holes = settings.holes or dataset.holes
    dataset.foreground = settings.foreground or dataset.foreground
    db.flush()
    unvoted = update(Item).filter_by(dataset_id=dataset.id, votes=0)
    if changes := settings.model_dump(exclude_none=True):
        db.execute(unvoted.values(changes))
    unvoted = unvoted.where(Item.state != "outlining")
    changes = {"state": "preparing", "failure": None}
    for item_id in db.scalars(unvoted.values(changes).returning(Item.id)).all():
        add_job(db, "axis", item_id)
