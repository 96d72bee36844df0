"""Starts and undoes curations. A small one is done at once, and a larger one by a job."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from midrib.server.core.access.teams import (
    find_or_create_team,
    lock_named_members,
    usernames_by_team,
)
from midrib.server.core.errors import ConflictError, InvalidError, NotFoundError
from midrib.server.core.item_filter import ItemFilter
from midrib.server.core.items import lifecycle
from midrib.server.features.curation import chunks
from midrib.server.features.curation.jobs import CURATION
from midrib.server.features.curation.schemas import (
    Action,
    CurationView,
    Deal,
    Delete,
    FromSheet,
    Give,
    ItemSelection,
    NewCuration,
    PutFirst,
)
from midrib.server.features.curation.stored import (
    read_action,
    read_team,
    write_request,
    write_team,
)
from midrib.server.jobs.kinds import subjects
from midrib.server.store.tables import Curation, Dataset, Item

_LARGEST_RATIO = 50  # shares that add up to more are percentages


def count_selected(db: Session, dataset: Dataset, body: NewCuration) -> tuple[int, int]:
    """Returns the number of selected items and their highest id.

    That may take a while, so it is done before any lock is taken.
    """
    if (body.items is None) == (body.filter is None):
        raise InvalidError("Give either `items` or `filter`. An empty filter selects all.")
    totals = select(func.count(Item.id), func.coalesce(func.max(Item.id), 0))
    count, last_id = db.execute(totals.where(chunks.selected(db, dataset.id, body))).one()
    if body.count not in (None, count):
        raise ConflictError(
            f"The selection has changed, and now has {count:,} items. Check it and try again.",
            "changed",
        )
    if not count:
        raise ConflictError("No item is selected.")
    return count, last_id


def start(db: Session, dataset: Dataset, body: NewCuration, count: int, last_id: int) -> Curation:
    action = body.action
    if dataset.is_study and isinstance(action, Give | PutFirst):
        raise ConflictError("A study has no queue: everyone sees every shape.")
    if isinstance(action, Deal):
        _check_shares(action)
    named = lock_named_members(db, dataset.id, action.usernames) if isinstance(action, Give) else {}
    curation = _add(db, dataset, action, ItemSelection(**body.model_dump()), last_id)
    if isinstance(action, Give):
        write_team(curation, find_or_create_team(db, dataset.id, named, unused=curation.id))
    if isinstance(action, PutFirst):
        dataset.puts_some_first = True
    if isinstance(action, Deal) or count > lifecycle.SMALL_CHUNK:
        CURATION.add(db, subjects([curation.id]), total=count)
    else:
        chunks.store_plan(db, curation, chunks.uniform_plan(db, curation))
        chunks.finish(db, curation)
    return curation


def start_from_csv(db: Session, dataset: Dataset, name: str, digest: str) -> Curation:
    action, everything = FromSheet(kind="sheet", file=name), ItemSelection(filter=ItemFilter())
    curation = _add(db, dataset, action, everything, 0)
    curation.sheet = digest
    CURATION.add(db, subjects([curation.id]))
    return curation


def undo(db: Session, dataset: Dataset, curation_id: int) -> Curation:
    _lock_and_require_idle(db, dataset)
    curation = db.get(Curation, curation_id, with_for_update={"key_share": True})
    if curation is None or curation.dataset_id != dataset.id:
        raise NotFoundError("The dataset has no such curation.")
    if isinstance(read_action(curation), Delete):
        raise ConflictError("Deleting cannot be undone.")
    if curation.state != "undone":
        curation.state, curation.failure = "undoing", None
        CURATION.forget_failures(db, [curation.id])
        if (curation.total or 0) > lifecycle.SMALL_CHUNK:
            CURATION.add(db, subjects([curation.id]))
        else:
            chunks.finish(db, curation)
    return curation


def view_curation(db: Session, curation: Curation) -> CurationView:
    view = CurationView.model_validate(curation)
    view.action = read_action(curation)
    if isinstance(view.action, Give):
        view.action.usernames = usernames_by_team(db, curation.dataset_id)[read_team(curation)]
    if curation.state in ("running", "undoing"):
        done, total = CURATION.progress(db, curation.id)
        view.progress = done / max(total, 1)
    return view


def _check_shares(deal: Deal) -> None:
    """Accepts 99%, for thirds.

    The schema cannot check this, since stored curations may break the rule.
    """
    total = deal.train + deal.val + deal.test
    if total > _LARGEST_RATIO and not 99 <= total <= 100.5:
        raise InvalidError(f"The shares add up to {total:g}%. Make them add up to 100%.")


def _add(
    db: Session, dataset: Dataset, action: Action, selection: ItemSelection, last_id: int
) -> Curation:
    _lock_and_require_idle(db, dataset)
    curation = Curation(dataset_id=dataset.id, last_item_id=last_id)
    write_request(curation, action, selection)
    db.add(curation)
    db.flush()
    return curation


def _lock_and_require_idle(db: Session, dataset: Dataset) -> None:
    """Allows one curation at a time. Two would each overwrite the other on some items."""
    db.refresh(dataset, with_for_update={"key_share": True})
    busy = select(Curation.id).filter_by(dataset_id=dataset.id)
    if db.scalar(busy.where(Curation.state.in_(["running", "undoing"])).limit(1)):
        raise ConflictError("An earlier action on these items is under way. Wait for it.", "busy")
