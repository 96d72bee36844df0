from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.server.accounts.tables import User
from midrib.server.datasets.access import managed_dataset, watched_dataset
from midrib.server.datasets.tables import Dataset
from midrib.server.items.states import lock_item
from midrib.server.items.tables import Item


def watched_item(db: Session, user: User, item_id: int) -> Item:
    item = db.get(Item, item_id)
    watched_dataset(db, user, item.dataset_id if item else None)
    return db.get_one(Item, item_id)


def hold_managed_item(db: Session, user: User, item_id: int) -> tuple[Item, Dataset]:
    """The item is locked, and the dataset's settings are as they then are."""
    dataset = managed_dataset(db, user, db.scalar(select(Item.dataset_id).filter_by(id=item_id)))
    item = lock_item(db, item_id)
    db.refresh(dataset)
    return item, dataset
