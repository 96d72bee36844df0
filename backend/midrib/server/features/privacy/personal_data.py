"""Streams all that is stored about one person, as JSON."""

from collections.abc import Iterator
from typing import Any

from pydantic_core import to_json
from sqlalchemy import Select, func, select

from midrib.server.store.database import BaseTable, Database
from midrib.server.store.tables import (
    Attachment,
    Dataset,
    DeletedWork,
    Evaluation,
    FinishedRegion,
    FixProposal,
    Invite,
    Item,
    Member,
    Pick,
    Review,
    StudySession,
    Submission,
    Task,
    Token,
    User,
)

_PAGE = 100
_SECRETS = ("password_hash", "digest", "completion_code", "completion_url", "outcome_codes")
# These would tell which tasks were hidden gold, and how each scored.
_OF_GOLD = ("kind", "gold_id", "agreement", "opening_agreement", "voted_at", "holds_place")
# Likewise for attention checks, in a task and in a membership.
_OF_CHECKS = (
    "spoiled",
    "checks_passed",
    "checks_missed",
    "latest_checks",
    "checks_owed",
    "last_batch",
)


def personal_data(database: Database, user_id: int) -> Iterator[bytes]:
    item, dataset = Item.name.label("item"), Dataset.name.label("dataset")
    sections: dict[str, tuple[type[BaseTable], Select[*tuple[Any, ...]]]] = {
        "account": (User, _rows(User).where(User.id == user_id)),
        "sign_ins": (Token, _rows(Token).where(Token.user_id == user_id)),
        "memberships": (
            Member,
            _rows(Member, dataset).join(Dataset).where(Member.user_id == user_id),
        ),
        "invites": (
            Invite,
            _rows(Invite, dataset).join(Dataset).where(Invite.created_by == user_id),
        ),
        "tasks": (Task, _rows(Task, item).join(Item).where(Task.user_id == user_id)),
        "submissions": (Submission, _rows(Submission).join(Task).where(Task.user_id == user_id)),
        "reviews": (Review, _rows(Review, item).join(Item).where(Review.user_id == user_id)),
        "fix_proposals": (
            FixProposal,
            _rows(FixProposal, item).join(Item).where(FixProposal.user_id == user_id),
        ),
        "finished_regions": (
            FinishedRegion,
            _rows(FinishedRegion).join(Task).where(Task.user_id == user_id),
        ),
        "sittings": (
            StudySession,
            _rows(StudySession).join(Member).where(Member.user_id == user_id),
        ),
        "picks": (
            Pick,
            _rows(Pick).join(StudySession).join(Member).where(Member.user_id == user_id),
        ),
        "evaluations": (Evaluation, _rows(Evaluation).where(Evaluation.user_id == user_id)),
    }
    yield b'{"format_version":1'
    for name, (table, rows) in sections.items():
        yield b',\n"%b":[' % name.encode()
        yield from _pages(database, table, rows)
        yield b"]"
    yield b',\n"fixes":%b' % to_json(_fixes(database, user_id))
    yield b',\n"deleted_work":%b}\n' % to_json(_deleted_work(database, user_id))


def _fixes(database: Database, user_id: int) -> list[dict[str, Any]]:
    """The fixes that have changed a shape. They are kept among their items' repairs."""
    worked = select(Task.item_id).filter_by(user_id=user_id)
    has_repairs = Item.repairs.is_not(None) | Item.before_rereading.is_not(None)
    found = select(Item.name, Item.repairs, Item.before_rereading)
    found = found.where(Item.id.in_(worked), has_repairs)
    replaced = select(Item.name, Attachment.repairs).join(Attachment).where(Item.id.in_(worked))
    with database.read() as db:
        lists = [
            (name, ((before and before["repairs"]) or []) + (repairs or []))
            for name, repairs, before in db.execute(found.order_by(Item.id))
        ]
        lists += [(row.name, row.repairs) for row in db.execute(replaced.order_by(Attachment.id))]
    # A replacement's record also has the fixes that its item has kept.
    fixes = {
        (name, repair["at"]): {
            "item": name,
            "strokes": repair["strokes"],
            "created_at": repair["at"],
        }
        for name, repairs in lists
        for repair in repairs or []
        if repair["kind"] == "fix" and repair["user_id"] == user_id
    }
    return list(fixes.values())


def _deleted_work(database: Database, user_id: int) -> list[dict[str, Any]]:
    """Sums the work on deleted items by dataset.

    Sums by kind of task would reveal the hidden gold.
    """
    found = select(
        DeletedWork.dataset_id, func.sum(DeletedWork.answers), func.sum(DeletedWork.active_ms)
    )
    found = found.filter_by(user_id=user_id).group_by(DeletedWork.dataset_id)
    with database.read() as db:
        rows = db.execute(found.order_by(DeletedWork.dataset_id)).all()
    return [{"dataset_id": key, "answers": int(n), "active_ms": int(ms)} for key, n, ms in rows]


def _rows(table: type[BaseTable], *further: Any) -> Select[*tuple[Any, ...]]:
    hidden = (
        *_SECRETS,
        *_OF_CHECKS,
        FixProposal.is_hidden.key,
        *(_OF_GOLD if table is Task else ()),
    )
    columns = (column for column in table.__table__.columns if column.name not in hidden)
    return select(*columns, *further).select_from(table)


def _pages(
    database: Database, table: type[BaseTable], rows: Select[*tuple[Any, ...]]
) -> Iterator[bytes]:
    """Reads each page in a transaction of its own, so that a slow client holds no connection."""
    with database.read() as db:
        ids = db.scalars(rows.with_only_columns(table.id).order_by(table.id)).all()
    separator = b"\n"
    for start in range(0, len(ids), _PAGE):
        with database.read() as db:
            page_rows = rows.where(table.id.in_(ids[start : start + _PAGE])).order_by(table.id)
            page = db.execute(page_rows).all()
        if page:
            yield separator + b",\n".join(to_json(row._asdict()) for row in page)
            separator = b",\n"
