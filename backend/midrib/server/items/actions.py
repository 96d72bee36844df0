from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import bindparam, delete, select, update
from sqlalchemy.orm import Session, undefer

from midrib.limits import MAX_REPAIRS
from midrib.server.datasets.tables import Dataset
from midrib.server.items.schemas import NewRepair, Preparation
from midrib.server.items.states import start_revision
from midrib.server.items.tables import Item, Repair, Target
from midrib.server.jobs.tables import Job, add_backlog, add_job
from midrib.server.problems import ConflictError, InvalidError

_TARGETS = (
    select(Target)
    .filter_by(item_id=bindparam("item_id"), revision=bindparam("revision"))
    .order_by(Target.position)
)


def targets_of(db: Session, item_id: int, revision: int) -> Sequence[Target]:
    return db.scalars(_TARGETS, {"item_id": item_id, "revision": revision}).all()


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


def send_to_outlining(db: Session, item: Item) -> None:
    start_revision(db, item)
    item.state, item.failure = "outlining", None
    item.votes = item.target_count = 0
    if not (item.proposals or item.proposals_failure):
        add_job(db, "proposals", item.id)


def set_outlines(db: Session, item: Item, digest: str, *, by_model: bool = False) -> None:
    item.outlines, item.is_outlined_by_model, item.repairs = digest, by_model, None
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


def add_repair(db: Session, item: Item, body: NewRepair) -> None:
    (x, y), earlier = body.point, item.repairs or []
    if body.target >= item.target_count or x >= item.width or y >= item.height:
        raise InvalidError("The item has no such target, or the point is outside its picture.")
    if len(earlier) >= MAX_REPAIRS:
        raise ConflictError(f"It has {MAX_REPAIRS} repairs. Clean it with another setting instead.")
    item.repairs = [*earlier, Repair(target=body.target, kind=body.kind, point=[x, y])]
    prepare_again(db, item, Preparation())


def prepare_dataset_again(db: Session, dataset: Dataset, settings: Preparation) -> None:
    """Spares every item that has a vote or a review. The settings also hold for later uploads."""
    dataset.holes = settings.holes or dataset.holes
    dataset.foreground = settings.foreground or dataset.foreground
    db.flush()
    unvoted = update(Item).filter_by(dataset_id=dataset.id, votes=0, review_id=None)
    if changes := settings.model_dump(exclude_none=True):
        db.execute(unvoted.values(changes))
    unvoted = unvoted.where(Item.state != "outlining")
    changes = {"state": "preparing", "failure": None}
    add_backlog(db, "axis", db.scalars(unvoted.values(changes).returning(Item.id)).all())
