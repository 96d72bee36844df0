from collections.abc import Iterator
from typing import Any

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session, undefer

from midrib.formats.folder import Contents, FolderItem
from midrib.formats.names import name_key
from midrib.server.accounts.tables import User
from midrib.server.datasets.schemas import NewDataset
from midrib.server.datasets.tables import Dataset
from midrib.server.exports.history import encode_history
from midrib.server.items.tables import Item
from midrib.server.problems import ConflictError, NotFoundError
from midrib.server.site import Site
from midrib.server.tasks.tables import Submission, Task

_PAGE = 200


def stated_settings(db: Session, dataset: Dataset) -> dict[str, Any]:
    simulated = exists(
        select(Task.id)
        .join(User)
        .join(Submission)
        .where(Task.dataset_id == dataset.id, User.is_simulated, Submission.counts)
    )
    settings = NewDataset.model_validate(dataset).model_dump()
    return settings | {"simulated_votes": bool(db.scalar(select(simulated)))}


def count_decided(db: Session, dataset: Dataset) -> int:
    decided = select(func.count()).where(
        Item.dataset_id == dataset.id, Item.decided_at.is_not(None)
    )
    return db.scalar(decided) or 0


def decided_item_id(db: Session, dataset: Dataset, name: str) -> int:
    item = db.scalar(select(Item).filter_by(dataset_id=dataset.id, name_key=name_key(name)))
    if item is None:
        raise NotFoundError(f"The dataset has no item {name!r}.")
    if item.decided_at is None:
        raise ConflictError(f"{item.name} has no decision yet.")
    return item.id


def decided_items(
    site: Site, dataset: Dataset, contents: Contents, only: int | None = None
) -> Iterator[FolderItem]:
    """Reads a page at a time, so that a slow download holds no connection."""
    decided = select(Item).where(Item.dataset_id == dataset.id, Item.decided_at.is_not(None))
    decided = decided if only is None else decided.where(Item.id == only)
    decided = decided.options(undefer(Item.truth)).order_by(Item.id).limit(_PAGE)
    last = 0
    while True:
        with site.read() as db:
            page = db.scalars(decided.where(Item.id > last)).all()
        if not page:
            return
        last = page[-1].id
        for item in page:
            assert item.truth is not None
            files = {path: site.storage.read(d) for path, d in item.truth["files"].items()}
            if contents != Contents():
                files |= _further_files(site, dataset, item, files, contents)
            yield FolderItem(
                item.name, files, item.truth["measures"], item.split, item.is_outlined_by_model
            )


def _further_files(
    site: Site, dataset: Dataset, item: Item, basic: dict[str, bytes], contents: Contents
) -> dict[str, bytes]:
    # This loads numpy, scipy and Pillow, which the web process otherwise does without.
    from midrib.formats.parts import further_files

    picture = site.storage.read(item.shown_picture)
    files = further_files(basic, picture, contents, is_photograph=dataset.shows_photographs)
    if "history" in contents.parts:
        files["history/{}.json"] = encode_history(site, item)
    return files
