"""Stores a curation's plan, and applies or undoes it a chunk of items at a time.

A chunk is marked in the transaction that applies it, so a job that was killed resumes there.
"""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import ColumnElement, Select, delete, insert, select
from sqlalchemy.orm import Session

from midrib.server.core.item_filter import filter_condition
from midrib.server.core.items import lifecycle
from midrib.server.core.items.deletion import delete_items, sweep_soon
from midrib.server.core.reports import delete_reports
from midrib.server.core.tasks.past_work import keep_work_totals
from midrib.server.features.curation.schemas import Delete, Give, ItemSelection, SetLabel
from midrib.server.features.curation.stored import (
    read_action,
    read_selection,
    read_team,
)
from midrib.server.features.curation.undo import undo_chunk
from midrib.server.store.database import execute_core
from midrib.server.store.tables import Curation, CurationChunk, Item, Task

CurationPlan = Mapping[int, Mapping[str, Any]]  # new values of columns, by item

_COLUMNS = ("given_label", "target_labels", "split", "is_first", "team", "is_set_aside")


def selected(db: Session, dataset_id: int, selection: ItemSelection) -> ColumnElement[bool]:
    found: ColumnElement[bool]
    if selection.filter is None:
        found = (Item.dataset_id == dataset_id) & Item.id.in_(selection.items or [])
    else:
        found = filter_condition(db, dataset_id, selection.filter)
    return found & Item.id.not_in(selection.without)


def selected_ids(db: Session, curation: Curation) -> list[int]:
    is_selected = selected(db, curation.dataset_id, read_selection(curation))
    return list(db.scalars(select(Item.id).where(is_selected, Item.id <= curation.last_item_id)))


def uniform_plan(db: Session, curation: Curation) -> CurationPlan:
    """The plan of an action that gives all its items the same values."""
    values: dict[str, Any]
    match action := read_action(curation):
        case SetLabel():
            values = {"given_label": action.label, "target_labels": None}
        case Give():
            values = {"team": read_team(curation)}
        case _:
            values = action.model_dump(include=set(_COLUMNS))
    return dict.fromkeys(selected_ids(db, curation), values)


def store_plan(db: Session, curation: Curation, plan: CurationPlan) -> None:
    ids, size = sorted(plan), lifecycle.SMALL_CHUNK
    rows = [
        {
            "curation_id": curation.id,
            "first_item_id": chunk[0],
            "last_item_id": chunk[-1],
            "after": {str(item_id): plan[item_id] for item_id in chunk},
        }
        for chunk in (ids[at : at + size] for at in range(0, len(ids), size))
    ]
    if rows:
        db.execute(insert(CurationChunk), rows)
    curation.total, curation.sheet = len(ids), None


def chunks_left(curation: Curation) -> Select[CurationChunk]:
    is_applied = CurationChunk.before.is_not(None)
    of_curation = select(CurationChunk).filter_by(curation_id=curation.id)
    return of_curation.where(is_applied if curation.state == "undoing" else ~is_applied)


def finish(db: Session, curation: Curation) -> None:
    while curation.state in ("running", "undoing"):
        advance(db, curation, db.scalar(chunks_left(curation).limit(1)))


def advance(db: Session, curation: Curation, chunk: CurationChunk | None) -> None:
    """Applies or undoes one chunk of a locked curation. With none left, it ends the curation."""
    is_deletion = isinstance(read_action(curation), Delete)
    if chunk is None:
        curation.state = "undone" if curation.state == "undoing" else "done"
        if curation.state == "undone":
            db.execute(delete(CurationChunk).filter_by(curation_id=curation.id))
        if is_deletion:
            delete_reports(db, curation.dataset_id)
            sweep_soon(db)
        return
    lifecycle.lock_items(db, ids := [int(item_key) for item_key in chunk.after])
    columns = (getattr(Item, name) for name in _COLUMNS)
    rows = execute_core(db, select(Item.id, *columns).where(Item.id.in_(ids)))
    present = {str(row.id): row._asdict() for row in rows}
    if is_deletion:
        keep_work_totals(db, Task.item_id.in_(ids))
        delete_items(db, [int(item_key) for item_key in present])
        curation.changed += len(present)
        db.delete(chunk)
    elif curation.state == "undoing":
        curation.kept += undo_chunk(db, curation, chunk, present)
        curation.changed -= len(chunk.before or ())
        chunk.before = None
    else:
        chunk.before = _apply(db, chunk, present)
        curation.changed += len(chunk.before)


def _apply(
    db: Session, chunk: CurationChunk, present: dict[str, dict[str, Any]]
) -> dict[str, dict[str, Any]]:
    """Applies the chunk, and returns the earlier values of the items that it has changed."""
    before = {
        item_key: {name: values[name] for name in chunk.after[item_key]}
        for item_key, values in present.items()
    }
    before = {
        item_key: values for item_key, values in before.items() if values != chunk.after[item_key]
    }
    lifecycle.curated(db, {int(item_key): chunk.after[item_key] for item_key in before})
    return before
