"""An item's life, with a function for each event. No other module writes its stage or status.

An event changes stored inputs, and then calls `refresh_status`, which works the status out again.
The events that are a manager's decisions are in `overrides`, and follow the same pattern.

The caller of an event holds the locks of its items. Locks are taken in this order: the member, the
items by id, and the tasks. A transaction that needs one more item takes it only if it is free.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from sqlalchemy import bindparam, func, select, update
from sqlalchemy.orm import Session, aliased

from midrib.server.core.items import counters
from midrib.server.core.items.labels import relabel_targets
from midrib.server.core.items.model_jobs import check_after_change
from midrib.server.core.items.outlines import ACCEPTANCE, PROPOSALS
from midrib.server.core.items.status import ItemStatus, StatusInputs, read_status_inputs, status_of
from midrib.server.core.items.suggestions import with_suggestions
from midrib.server.core.items.targets import targets_of
from midrib.server.core.ridge_maps import order_if_among_first
from midrib.server.jobs.kinds import JobKind, Rank, Subject, subjects
from midrib.server.store.database import execute_core, for_update, has_concurrent_writers, now
from midrib.server.store.prepared import Prepared, is_among
from midrib.server.store.tables import (
    OUTLINE,
    PRUNE,
    Dataset,
    Item,
    ShapeStage,
    Submission,
    Target,
    Task,
)

# The most items that one transaction changes, because volunteers may have to wait for it.
CHUNK = 500
SMALL_CHUNK = 200  # for transactions that change many rows of each item
_MOST_URGENT_DECISIONS = 20  # more at once are queued as a backlog, unless votes bring them

FIRST_OUTLINING = 1  # the revision in which a photograph that came alone waits for its outline

_Counted = tuple[int, int, ItemStatus]  # with the dataset's id and the team

_STORE_STATUS = Prepared(update(Item).where(is_among(Item.id, "ids")))
_STORE_REQUEST = Prepared(update(Task).where(Task.id == bindparam("task_id")))


def lock_items(db: Session, item_ids: Collection[int]) -> None:
    if has_concurrent_writers(db):
        in_order = select(Item.id).where(Item.id.in_(item_ids)).order_by(Item.id)
        execute_core(db, for_update(in_order)).close()


def lock_item(db: Session, item_id: int) -> Item:
    return db.get_one(Item, item_id, with_for_update={"key_share": True}, populate_existing=True)


def refresh_status(
    db: Session, item_ids: Collection[int], work: Mapping[str, int] | None = None
) -> list[StatusInputs]:
    """Stores the items' status, updates their datasets' counters and queues the jobs that are due.

    `work` is added to the counters too. The result holds each item's new status in `stored`.
    """
    items = read_status_inputs(db, item_ids)
    _end_expired_leases(db, items)
    changed_requests, due = [], []
    changed = defaultdict[ItemStatus, list[int]](list)  # those of a batch mostly change alike
    moves = Counter[_Counted]()
    for item in items:
        old = item.stored
        new, requests = status_of(item)
        changed_requests += [
            {"task_id": turn.task_id, **requests[turn.task_id]._asdict()}
            for turn in item.turns
            if requests[turn.task_id] != turn.stored
        ]
        if new != old:
            changed[new].append(item.item_id)
            moves[item.dataset_id, item.team, new] += 1
            moves[item.dataset_id, item.team, old] -= 1
            if new.awaited not in (None, old.awaited):
                due.append(item.item_id)
            item.stored = new
    _STORE_STATUS.run_each(db, [{"ids": ids, **new._asdict()} for new, ids in changed.items()])
    _STORE_REQUEST.run_each(db, changed_requests)
    _record_moves(db, moves, {(items[0].dataset_id, items[0].team): work} if work and items else {})
    if due:
        rank = Rank.BACKLOG if len(due) > _MOST_URGENT_DECISIONS and not work else None
        INTEGRATION.add(db, subjects(due), rank=rank)
    return items


def items_added(db: Session, dataset_id: int, items: Sequence[Item]) -> None:
    db.add_all(items)
    db.flush()
    counters.record_change(db, dataset_id, {"preparing": len(items)})
    refresh_status(db, item_ids := [item.id for item in items])
    AXIS.add(db, subjects(item_ids))


def sources_changed(db: Session, item_ids: Collection[int], *, is_urgent: bool = True) -> None:
    """The items' shapes must be made again, because an input changed or a failure is retried."""
    AXIS.forget_failures(db, item_ids)
    INTEGRATION.forget_failures(db, item_ids)
    _update_and_refresh(db, item_ids, stage="preparing", failure=None)
    AXIS.add(db, subjects(item_ids), rank=Rank.URGENT if is_urgent else None)


def sent_to_outlining(db: Session, item: Item) -> None:
    """The item needs new outlines. Its present revision stays stored, with its votes."""
    _free_slots(db, item.id)
    ask_general_model(db, item)
    if db.get_one(Dataset, item.dataset_id).structure != "shape":
        order_if_among_first(db, item)
    if item.proposed_by == "upload" and not item.revision:  # they came while it was being prepared
        ACCEPTANCE.add(db, subjects([item.id]))
    new = item.last_revision + 1
    revisions = {"revision": new, "last_revision": new, "revision_sent_back": item.revision}
    _update_and_refresh(
        db, [item.id], stage="outlining", failure=None, accepted_in=None, **revisions
    )
    check_after_change(db, [item.id])


def ask_general_model(db: Session, item: Item) -> None:
    is_of_shapes = db.get_one(Dataset, item.dataset_id).structure == "shape"
    if is_of_shapes and not (item.proposals or item.proposals_failure):
        PROPOSALS.add(db, subjects([item.id]))


def outlined(
    db: Session,
    item_id: int,
    digest: str,
    *,
    by_model: bool = False,
    accepted_in: int | None = None,
) -> None:
    """The item has new outlines, which are stored under `digest`.

    With `accepted_in`, the id of a `BulkAcceptance`, it becomes final with no vote.
    """
    sources: dict[str, object] = {"outlines": digest, "is_outlined_by_model": by_model}
    sources["accepted_in"] = accepted_in
    sources |= dict.fromkeys(["repairs", "target_labels", "dropped_targets"])
    sources |= dict.fromkeys(["drawn_revision", "before_rereading"])
    if not by_model:
        # The person's labels are newer than the manager's, which now only fills their gaps.
        sources |= {"label": func.coalesce(Item.given_label, Item.label), "given_label": None}
    execute_core(db, update(Item).filter_by(id=item_id).values(sources))
    _free_slots(db, item_id)
    sources_changed(db, [item_id], is_urgent=not by_model)


def bulk_acceptance_undone(db: Session, item_ids: Collection[int]) -> None:
    """The items wait for their first outline again. Their targets stay stored, for snapshots."""
    for kind in (AXIS, INTEGRATION):
        kind.cancel(db, *item_ids)
    sources = {"outlines": None, "is_outlined_by_model": False, "accepted_in": None}
    _update_and_refresh(
        db, item_ids, stage="outlining", failure=None, revision=FIRST_OUTLINING, **sources
    )
    check_after_change(db, item_ids)


def shapes_replaced(
    db: Session, item: Item, sources: Mapping[str, object], targets: Sequence[Target]
) -> None:
    """An upload has given the item new outlines, which are among `sources`, and their targets."""
    for kind in (AXIS, INTEGRATION):
        kind.forget_failures(db, [item.id])
    db.flush()
    execute_core(db, update(Item).filter_by(id=item.id).values(accepted_in=None, **sources))
    shape_ready(db, lock_item(db, item.id), targets)


def replacement_undone(
    db: Session, item: Item, revision: int, columns: Mapping[str, object]
) -> None:
    """The item returns to that revision. `columns` has the stage and the sources that it had."""
    _free_slots(db, item.id)
    _update_and_refresh(db, [item.id], revision=revision, **columns)
    relabel_targets(db, [item.id])
    if (item := lock_item(db, item.id)).stage == "outlining":
        ask_general_model(db, item)
    elif item.stage == "preparing" and not item.failure:
        AXIS.add(db, subjects([item.id]))
    check_after_change(db, [item.id])


def proposals_withdrawn(db: Session, item: Item) -> None:
    ask_general_model(db, item)
    check_after_change(db, [item.id])


def shape_ready(db: Session, item: Item, shape: int | Sequence[Target]) -> None:
    """`shape` is either new targets, or an earlier revision, whose votes then count again."""
    revision = shape if isinstance(shape, int) else item.last_revision + 1
    for position, target in enumerate(() if isinstance(shape, int) else shape):
        target.item_id, target.revision, target.position = item.id, revision, position
        db.add(target)
    if revision != item.revision:
        _free_slots(db, item.id)
        if isinstance(shape, int):
            _reopen_answered_flags(db, item.id, revision)
    if item.accepted_in:  # nobody will lease it, which is when suggestions are otherwise stored
        db.flush()
        with_suggestions(db, targets_of(db, item.id, revision), persist=True)
    revisions = {"revision": revision, "last_revision": max(revision, item.last_revision)}
    _update_and_refresh(db, [item.id], stage="shaped", failure=None, **revisions)
    relabel_targets(db, [item.id])
    check_after_change(db, [item.id])


def curated(db: Session, changes: Mapping[int, Mapping[str, Any]]) -> None:
    """`changes` has, by the item's id, new values for the columns that a manager curates."""

    def changing(*names: str) -> list[int]:
        return [item_id for item_id, values in changes.items() if values.keys() & names]

    moved = read_status_inputs(db, changing("team"))
    _add_to_counters(db, moved, sign=-1)
    _add_to_counters(db, [replace(item, team=changes[item.item_id]["team"]) for item in moved])
    if changes:
        db.execute(update(Item), [{"id": item_id, **values} for item_id, values in changes.items()])
    relabel_targets(db, changing("given_label", "target_labels"))
    refresh_status(db, changing("is_set_aside"))
    check_after_change(db, changing("split", "is_set_aside"))


def about_to_be_deleted(db: Session, item_ids: Collection[int]) -> None:
    _add_to_counters(db, read_status_inputs(db, item_ids), sign=-1)
    for kind in (AXIS, INTEGRATION, PROPOSALS, ACCEPTANCE):
        kind.cancel(db, *item_ids)


def decisions_deleted(db: Session, item_ids: Collection[int]) -> None:
    """The items must be decided again, even if their votes are the same as before."""
    _update_and_refresh(db, item_ids, decision_key=None, compared=None)


def votes_cast(db: Session, item_ids: Collection[int], first_votes: int, edits: int) -> None:
    """Someone has voted on these items. `edits` are those of the votes that are no corrections."""
    refresh_status(db, item_ids, work={"votes_cast": first_votes, "edits": edits})


def integrated(db: Session, results: Mapping[int, Mapping[str, object]]) -> None:
    """`results` has, by the item's id, the columns that an integration job has worked out.

    An item that changed while the job ran has no columns there, and so gets another job.
    """
    rows = [{"id": item_id, "awaited": None, **columns} for item_id, columns in results.items()]
    if rows:
        db.execute(update(Item), rows)
    refresh_status(db, results.keys())
    check_after_change(db, results.keys())


def _add_to_counters(db: Session, items: Sequence[StatusInputs], *, sign: int = 1) -> None:
    alike = Counter((item.dataset_id, item.team, item.stored) for item in items)
    _record_moves(db, {counted: sign * count for counted, count in alike.items()}, {})


def _record_moves(
    db: Session, moves: Mapping[_Counted, int], work: Mapping[tuple[int, int], Mapping[str, int]]
) -> None:
    """`moves` has the items that each status has gained. `work` is by dataset and team."""
    changes = defaultdict(Counter, {key: Counter(amounts) for key, amounts in work.items()})
    for (dataset_id, team, status), count in moves.items():
        change = changes[dataset_id, team]
        for name, amount in counters.contribution_of(status).items():
            change[name] += count * amount
    for (dataset_id, team), change in changes.items():
        counters.record_change(db, dataset_id, change, team)


def _end_expired_leases(db: Session, items: Sequence[StatusInputs]) -> None:
    item_by_task = {
        task_id: item for item in items for task_id, expired in item.holders.items() if expired
    }
    if item_by_task:
        # A draft renews its lease without the item's lock, so the time is checked again.
        ended = update(Task).where(Task.id.in_(item_by_task), Task.leased_until <= now())
        for task_id in execute_core(
            db, ended.values(holds_slot=False).returning(Task.id)
        ).scalars():
            del item_by_task[task_id].holders[task_id]


def _update_and_refresh(db: Session, item_ids: Collection[int], **columns: object) -> None:
    db.flush()
    execute_core(db, update(Item).where(Item.id.in_(item_ids)).values(columns))
    refresh_status(db, item_ids)


def _free_slots(db: Session, item_id: int) -> None:
    holders = update(Task).filter_by(item_id=item_id, holds_slot=True)
    execute_core(db, holders.values(holds_slot=False))


def _reopen_answered_flags(db: Session, item_id: int, revision: int) -> None:
    """If someone has outlined the same shape again since it was flagged, its flaggers prune it."""
    outline = aliased(Task)
    outlines = select(func.max(Submission.created_at))
    outlines = outlines.join(outline, outline.submission_id == Submission.id)
    outlined_at = outlines.where(outline.item_id == item_id, outline.kind == OUTLINE)
    flags = update(Task).filter_by(item_id=item_id, revision=revision, state="flagged")
    # Flagging ends the lease, so `leased_until` is the time of the flag.
    flags = flags.where(Task.kind == PRUNE, Task.leased_until <= outlined_at.scalar_subquery())
    execute_core(db, flags.values(state="open", flag_reason=None, target_flags=None, ballots=None))


def _fail_in(stage: ShapeStage, db: Session, item: Subject, reason: str) -> None:
    """Records a job's failure, unless the item has left the stage that the job was for."""
    if lock_item(db, item.id).stage == stage:
        _update_and_refresh(db, [item.id], failure=reason)


AXIS = JobKind(
    "axis",
    Subject,
    handler="midrib.server.core.item_jobs.axis_job:prepare_item",
    rank=Rank.BACKLOG,
    on_failure=partial(_fail_in, "preparing"),
)
INTEGRATION = JobKind(
    "integration",
    Subject,
    handler="midrib.server.core.item_jobs.integration_job:decide_items",
    rank=Rank.URGENT,
    gathers=True,
    on_failure=partial(_fail_in, "shaped"),
)
