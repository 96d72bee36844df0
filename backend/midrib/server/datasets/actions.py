from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from midrib.server.accounts.tables import User
from midrib.server.datasets.access import Seat, can_create_datasets
from midrib.server.datasets.schemas import DatasetChange, DatasetView, NewDataset, Progress
from midrib.server.datasets.tables import Dataset
from midrib.server.items.states import lock_items, settle_many
from midrib.server.items.tables import Item
from midrib.server.members.actions import add_member
from midrib.server.outlines.actions import reconsider_proposals
from midrib.server.problems import ForbiddenError, InvalidError
from midrib.server.standards.actions import learn_anew


def create_dataset(db: Session, user: User, settings: NewDataset) -> Seat:
    if not can_create_datasets(db, user):
        raise ForbiddenError("Only admins and managers may create a dataset.")
    if settings.is_study and settings.source == "image":
        raise InvalidError("A study needs shapes. Outline the photographs in a dataset first.")
    dataset = Dataset(**settings.model_dump())
    db.add(dataset)
    db.flush()
    return Seat(user, dataset, add_member(db, dataset.id, user, "manager"))


def change_dataset(db: Session, dataset: Dataset, change: DatasetChange) -> None:
    db.refresh(dataset, with_for_update={"key_share": True})
    changed = {
        name: value
        for name, value in change.model_dump(exclude_unset=True).items()
        if value != getattr(dataset, name) and (value is not None or name == "accept_score")
    }
    for name, value in changed.items():
        setattr(dataset, name, value)
    if changed.get("accept_score") is not None:
        reconsider_proposals(db, dataset)
    if changed.keys() & {"learns", "extra_tips"}:
        learn_anew(db, dataset)
    if changed.keys() & {"votes_needed", "extra_votes", "rule"}:
        own = Item.dataset_id == dataset.id
        lock_items(db, own)
        # With a decision, further votes are a reviewer's wish and not this setting's.
        too_many = (Item.extra_votes > dataset.extra_votes) & Item.decided_at.is_(None)
        db.execute(update(Item).where(own, too_many).values(extra_votes=dataset.extra_votes))
        settle_many(db, dataset, own, decide_again="rule" in changed)


def view_dataset(db: Session, seat: Seat) -> DatasetView:
    dataset, member = seat.dataset, seat.member
    is_new = seat.role == "annotator" and member is not None and not member.has_read_guidelines
    return DatasetView(
        **NewDataset.model_validate(dataset).model_dump(),
        id=dataset.id,
        role=seat.role,
        has_unread_guidelines=is_new and bool(dataset.guidelines.strip()),
        progress=count_progress(db, dataset),
    )


def count_progress(db: Session, dataset: Dataset) -> Progress:
    row = db.execute(
        select(
            func.count().label("items"),
            func.coalesce(func.sum(Item.target_count), 0).label("targets"),
            func.count(Item.decided_at).filter(Item.target_count == 0).label("without_targets"),
            func.count().filter(Item.state == "outlining").label("outlining"),
            func.count().filter(Item.state == "preparing").label("preparing"),
            func.count().filter(Item.state == "failed").label("failed"),
            func.count().filter(Item.state == "deciding").label("deciding"),
            func.count(Item.decided_at).label("final"),
            func.coalesce(func.sum(Item.votes), 0).label("submissions"),
        ).where(Item.dataset_id == dataset.id)
    ).one()
    return Progress(**row._asdict())
