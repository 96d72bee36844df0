"""Counts, starts and undoes bulk acceptances, and reports on them."""

from collections import Counter

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import lock_dataset
from midrib.server.core.dataset_model.finished import AWAITS_OUTLINE
from midrib.server.core.dataset_model.models import current_model
from midrib.server.core.errors import ConflictError, NotFoundError
from midrib.server.features.bulk_acceptance.jobs import BULK_ACCEPTANCE, BulkAcceptanceOrder
from midrib.server.features.bulk_acceptance.remaining import why_left
from midrib.server.features.bulk_acceptance.schemas import (
    BulkAcceptanceView,
    LeftBecause,
    NewBulkAcceptance,
    Rest,
    RestQuery,
)
from midrib.server.store.tables import BulkAcceptance, Dataset, Item

_ACTIVE = ("running", "undoing")


def count_rest(db: Session, dataset: Dataset, user_id: int, query: RestQuery) -> Rest:
    if (model := current_model(db, dataset.id)) is None:
        raise ConflictError("The dataset has no model yet, so there is nothing to accept.")
    reason = why_left(model.id, query.accepts_empty, query.accepts_own, user_id).label("reason")
    items = (
        select(reason, Item.split).where(Item.dataset_id == dataset.id, AWAITS_OUTLINE).subquery()
    )
    rest, left = Rest(model_id=model.id, count=0, in_test_split=0, left={}), Counter[LeftBecause]()
    counts = select(items.c.reason, items.c.split, func.count()).group_by(*items.c)
    for why, split, count in db.execute(counts):
        if why:
            left[why] += count
        else:
            rest.count += count
            rest.in_test_split += count if split == "test" else 0
    rest.left = dict(left)
    return rest


def start(db: Session, dataset_id: int, user_id: int, body: NewBulkAcceptance) -> BulkAcceptance:
    rest = count_rest(db, lock_dataset(db, dataset_id), user_id, body)
    _refuse_if_busy(db, dataset_id)
    if body.model_id not in (None, rest.model_id) or (
        body.count is not None and rest.count > body.count
    ):
        raise ConflictError(
            "Nothing was accepted, because the model or the pictures have changed. Look again.",
            "stale",
        )
    if not rest.count:
        raise ConflictError("No picture can be accepted just now.")
    last_item_id = db.scalar(select(func.max(Item.id)).filter_by(dataset_id=dataset_id))
    acceptance = BulkAcceptance(
        dataset_id=dataset_id, model_id=rest.model_id, last_item_id=last_item_id
    )
    db.add(acceptance)
    db.flush()
    choices = body.model_dump(include=set(RestQuery.model_fields))
    BULK_ACCEPTANCE.add(db, [BulkAcceptanceOrder(id=acceptance.id, user_id=user_id, **choices)])
    return acceptance


def undo(db: Session, dataset_id: int, user_id: int, acceptance_id: int) -> BulkAcceptance:
    """One that is still running stops. Undoing it again takes what was in use the last time."""
    lock_dataset(db, dataset_id)
    found = select(BulkAcceptance).filter_by(id=acceptance_id, dataset_id=dataset_id)
    if (acceptance := db.scalar(found.with_for_update(key_share=True))) is None:
        raise NotFoundError("There is no such acceptance.")
    if acceptance.state != "undoing":
        acceptance.state, acceptance.failure = "undoing", None
        BULK_ACCEPTANCE.cancel(db, acceptance.id)
        BULK_ACCEPTANCE.add(db, [BulkAcceptanceOrder(id=acceptance.id, user_id=user_id)])
    return acceptance


def view_acceptance(db: Session, acceptance: BulkAcceptance) -> BulkAcceptanceView:
    keys = Item.state, Item.is_unchecked
    accepted = select(*keys, func.count()).filter_by(dataset_id=acceptance.dataset_id)
    rows = db.execute(accepted.filter_by(accepted_in=acceptance.id).group_by(*keys)).all()
    # Votes have decided an item that is final and not unchecked.
    states = Counter[str]()
    for state, is_unchecked, count in rows:
        states[state] += count if is_unchecked or state != "final" else 0
    done, total = BULK_ACCEPTANCE.progress(db, acceptance.id)
    return BulkAcceptanceView(
        id=acceptance.id,
        created_at=acceptance.created_at,
        model_id=acceptance.model_id,
        state=acceptance.state,
        failure=acceptance.failure,
        progress=done / max(total, 1) if acceptance.state in _ACTIVE else None,
        accepted=acceptance.accepted,
        left=acceptance.left,
        restored=acceptance.restored,
        unfinished=states["preparing"] + states["deciding"],
        unchecked=states["final"],
        no_tree=states["reviewing"],
        failed=states["failed"],
        can_undo=acceptance.state == "running"
        or (acceptance.state != "undoing" and states.total() > 0),
    )


def _refuse_if_busy(db: Session, dataset_id: int) -> None:
    active = select(BulkAcceptance.id).filter_by(dataset_id=dataset_id)
    if db.scalar(active.where(BulkAcceptance.state.in_(_ACTIVE)).limit(1)):
        raise ConflictError("Proposals are being accepted, or that is being undone. Wait for it.")
