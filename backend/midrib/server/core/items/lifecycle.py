"""An item's life: a function for each event. Nothing else writes an item's stage or standing.

An event changes stored inputs, and then settles its items, which works out their standing afresh.
The caller holds the items' locks. Locks are taken in the order member, items by id, tasks; whoever
needs a further item takes it only if it is free.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypedDict

from sqlalchemy import Select, bindparam, exists, func, select, update
from sqlalchemy.orm import Session, aliased

from midrib.server.core.items import counters
from midrib.server.core.items.decision_rules import review_decides
from midrib.server.core.items.labels import relabel_targets
from midrib.server.core.items.outlines import ACCEPTANCE, PROPOSALS
from midrib.server.core.items.status import (
    IS_CURRENT_TASK,
    StatusInputs,
    read_status_inputs,
    status_of,
)
from midrib.server.core.schemas import Markup, TargetTips
from midrib.server.core.tasks.qualifying import SCORING
from midrib.server.jobs.kinds import LONGEST, JobKind, Rank, Subject, subjects
from midrib.server.store.database import execute_core, for_update, has_concurrent_writers, now
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import (
    Dataset,
    Item,
    ManagerOverrides,
    Review,
    ShapeStage,
    Submission,
    Target,
    Task,
)

CHUNK = 500  # items to a transaction, which volunteers may have to wait for
SMALL_CHUNK = 200  # likewise, where each item has many rows to change


class RefreshRange(Subject, frozen=True):
    """A dataset's items past the one `after`: all of them, or those that one person has had."""

    user_id: int | None = None
    after: int = 0


class IntegrationResult(TypedDict, total=False):
    """Columns of the item."""

    compared: str
    first_agreement: float | None
    decision_key: str
    reconstruction_error: float | None
    simplicity: float | None
    agreement: float | None
    bins: int


def lock_items(db: Session, item_ids: Collection[int]) -> None:
    if has_concurrent_writers(db):
        execute_core(
            db, for_update(select(Item.id).where(Item.id.in_(item_ids)).order_by(Item.id))
        ).close()


def lock_item(db: Session, item_id: int) -> Item:
    return db.get_one(Item, item_id, with_for_update={"key_share": True}, populate_existing=True)


def items_added(db: Session, dataset_id: int, items: Sequence[Item]) -> None:
    db.add_all(items)
    db.flush()
    counters.record_change(db, dataset_id, {"preparing": len(items)})
    refresh_status(db, item_ids := [item.id for item in items])
    AXIS.add(db, subjects(item_ids))


def sources_changed(db: Session, item_ids: Collection[int], *, is_urgent: bool = True) -> None:
    """What their shapes are made from has changed, or a failure is to be tried again."""
    AXIS.forget_failures(db, item_ids)
    INTEGRATION.forget_failures(db, item_ids)
    _write(db, item_ids, stage="preparing", failure=None)
    AXIS.add(db, subjects(item_ids), rank=Rank.URGENT if is_urgent else None)


def sent_to_outlining(db: Session, item: Item) -> None:
    """Its revision stays stored, with all that was said of it."""
    _free_places(db, item.id)
    if not (item.proposals or item.proposals_failure):
        PROPOSALS.add(db, subjects([item.id]))
    new = item.last_revision + 1
    revisions = {"revision": new, "last_revision": new, "revision_sent_back": item.revision}
    _write(db, [item.id], stage="outlining", failure=None, **revisions)


def outlined(db: Session, item_id: int, digest: str, *, by_model: bool = False) -> None:
    sources: dict[str, object] = {"outlines": digest, "is_outlined_by_model": by_model}
    sources |= dict.fromkeys(["repairs", "target_labels", "dropped_targets"])
    if not by_model:  # a person's labels are newer than the manager's, which fills their gaps
        sources |= {"label": func.coalesce(Item.given_label, Item.label), "given_label": None}
    execute_core(db, update(Item).filter_by(id=item_id).values(sources))
    _free_places(db, item_id)
    sources_changed(db, [item_id], is_urgent=not by_model)


def shape_ready(db: Session, item: Item, shape: int | Sequence[Target]) -> None:
    """`shape` is a revision that the item has had, which then counts again, or new targets."""
    revision = shape if isinstance(shape, int) else item.last_revision + 1
    for position, target in enumerate(() if isinstance(shape, int) else shape):
        target.item_id, target.revision, target.position = item.id, revision, position
        db.add(target)
    if revision != item.revision:
        _free_places(db, item.id)
        if isinstance(shape, int):
            _reopen_answered_flags(db, item.id, revision)
    revisions = {"revision": revision, "last_revision": max(revision, item.last_revision)}
    _write(db, [item.id], stage="shaped", failure=None, **revisions)
    relabel_targets(db, [item.id])


def curated(db: Session, changes: Mapping[int, Mapping[str, Any]]) -> None:
    """By item, new values for the columns that a manager curates."""

    def changing(*names: str) -> list[int]:
        return [item_id for item_id, own in changes.items() if not own.keys().isdisjoint(names)]

    moved = read_status_inputs(db, changing("team"))
    _tally(db, moved, -1)
    _tally(db, [replace(own, team=changes[own.item_id]["team"]) for own in moved], 1)
    if changes:
        db.execute(update(Item), [{"id": item_id, **own} for item_id, own in changes.items()])
    relabel_targets(db, changing("given_label", "target_labels"))
    refresh_status(db, changing("is_set_aside"))


def about_to_be_deleted(db: Session, item_ids: Collection[int]) -> None:
    _tally(db, read_status_inputs(db, item_ids), -1)
    for kind in (AXIS, INTEGRATION, PROPOSALS, ACCEPTANCE):
        kind.cancel(db, *item_ids)


def decisions_deleted(db: Session, item_ids: Collection[int]) -> None:
    """So nothing that was found from the same votes is taken to hold."""
    _write(db, item_ids, decision_key=None, compared=None)


def reviewed(
    db: Session,
    item_id: int,
    reviewer_id: int,
    targets: Sequence[TargetTips],
    is_gold: bool | None = None,
) -> None:
    revision = db.scalar(select(Item.revision).filter_by(id=item_id))
    review = Review(item_id=item_id, revision=revision, user_id=reviewer_id)
    review.tips = [target.tips for target in targets]
    review.markups = [target.model_dump(include=set(Markup.model_fields)) for target in targets]
    db.add(review)
    db.flush()
    _dismiss_flags(db, item_id)
    gold = {} if is_gold is None else {"is_gold": is_gold}
    _mark(db, [item_id], review_id=review.id, review_yields=False, votes_asked=0, **gold)
    answers = select(Task.id).filter_by(item_id=item_id, revision=revision, state="submitted")
    answers = answers.where(Task.kind.in_(["gold", "training"]))
    SCORING.add(db, subjects(db.scalars(answers)), rank=Rank.NORMAL)


def overrides_transferred(
    db: Session, item_id: int, marks: ManagerOverrides, review: Review | None
) -> None:
    """From an earlier revision, with `review` in place of theirs."""
    names = ["votes_accepted", "votes_needed_then", "votes_asked"]
    names += ["review_yields", "is_gold"] if review else []
    _mark(db, [item_id], review_id=review and review.id, **{n: getattr(marks, n) for n in names})


def gold_marked(db: Session, item_id: int, is_gold: bool) -> None:
    _mark(db, [item_id], is_gold=is_gold, **{"review_yields": False} if is_gold else {})


def more_votes_asked(db: Session, item: Item, count: int) -> None:
    """They take the place of a review once they are in, unless it is gold that others answer to."""
    _dismiss_flags(db, item.id)
    # A review that has yielded stays so, though the item is again short of votes.
    (facts,) = read_status_inputs(db, [item.id])  # an item that is set aside does not show as gold
    marks = {"review_yields": not facts.is_gold} if item.is_reviewed else {"review_id": None}
    _mark(db, [item.id], votes_asked=item.votes + count, **marks)


def decided_early(db: Session, item_ids: Collection[int]) -> None:
    """The wait for votes ends. A review that stands stays, or else the votes so far are enough."""
    changes = {}
    for facts in read_status_inputs(db, item_ids):
        case, marks = facts.case, dict[str, object](votes_asked=0)
        if review_decides(case):
            marks["review_yields"] = False
        elif case.review_id:
            continue  # the votes that were asked for in its place are all in
        elif 0 < len(case.votes) < case.votes_needed + case.extra_votes:
            marks |= {"votes_accepted": len(case.votes), "votes_needed_then": case.votes_needed}
        changes[facts.item_id] = marks
    _mark_each(db, changes)


def early_decision_undone(db: Session, item_id: int) -> None:
    _mark(db, [item_id], votes_accepted=0, votes_needed_then=0)


def flags_dismissed(db: Session, item_id: int) -> None:
    _dismiss_flags(db, item_id)
    refresh_status(db, [item_id])


def vote_cast(db: Session, item_id: int, edits: int) -> None:
    """A person's first on this revision. Any other change to a task needs only `settle`."""
    refresh_status(db, [item_id], work={"votes_cast": 1, "edits": edits})


def integrated(db: Session, findings: Mapping[int, IntegrationResult]) -> None:
    """An item that has changed meanwhile has no findings, and is asked for again."""
    if findings:
        db.execute(
            update(Item), [{"id": own, "awaited": None, **findings[own]} for own in findings]
        )
    refresh_status(db, findings.keys())


def rules_changed(db: Session, dataset_id: int, *, voter_id: int | None = None) -> None:
    """The dataset's settings have changed, or whether one person's votes count.

    A job goes on where there are too many items to lock at once.
    """
    if rest := refresh_chunk(db, RefreshRange(id=dataset_id, user_id=voter_id)):
        SETTLING.add(db, [rest], total=count_to_refresh(db, rest))


def count_to_refresh(db: Session, order: RefreshRange) -> int:
    return db.scalar(select(func.count()).select_from(_items_in(order).subquery())) or 0


def refresh_chunk(db: Session, order: RefreshRange) -> RefreshRange | None:
    """Settles one chunk, and returns what may be left."""
    db.flush()
    item_ids = db.scalars(_items_in(order).order_by(Item.id).limit(CHUNK + 1)).all()
    lock_items(db, chunk := item_ids[:CHUNK])
    refresh_status(db, chunk)
    return order.model_copy(update={"after": chunk[-1]}) if len(item_ids) > CHUNK else None


def refresh_status(
    db: Session, item_ids: Collection[int], work: Mapping[str, int] | None = None
) -> list[StatusInputs]:
    """Brings the items' standing, their datasets' totals and their jobs up to their inputs."""
    found = read_status_inputs(db, item_ids)
    _end_lapsed_leases(db, found)
    rows, due = [], []
    changes = defaultdict[tuple[int, int], Counter[str]](lambda: Counter(work))
    for facts in found:
        old, new, change = facts.stored, status_of(facts), changes[facts.dataset_id, facts.team]
        if new != old:
            rows.append({"item_id": facts.item_id, **new._asdict()})
            change.update(counters.contribution_of(new))
            change.subtract(counters.contribution_of(old))
            if new.awaited not in (None, old.awaited):
                due.append(facts.item_id)
            facts.stored = new
    _STORE_STANDING.run_each(db, rows)
    for (dataset_id, team), change in changes.items():
        counters.record_change(db, dataset_id, change, team)
    if due:
        INTEGRATION.add(db, subjects(due), rank=Rank.BACKLOG if len(due) > _FEW else None)
    return found


def _tally(db: Session, found: Sequence[StatusInputs], sign: int) -> None:
    """Adds the items' stored standing to the totals, or takes it out."""
    changes = defaultdict[tuple[int, int], Counter[str]](Counter)
    for facts in found:
        share = counters.contribution_of(facts.stored)
        changes[facts.dataset_id, facts.team].update({name: sign * share[name] for name in share})
    for (dataset_id, team), change in changes.items():
        counters.record_change(db, dataset_id, change, team)


def _end_lapsed_leases(db: Session, found: Sequence[StatusInputs]) -> None:
    lapsed = {task: facts for facts in found for task, ended in facts.holders.items() if ended}
    if lapsed:
        # A draft renews its lease without the item's lock, so the time is checked again.
        ended = update(Task).where(Task.id.in_(lapsed), Task.leased_until <= now())
        for (task_id,) in execute_core(db, ended.values(holds_place=False).returning(Task.id)):
            del lapsed[task_id].holders[task_id]


def _write(db: Session, item_ids: Collection[int], **inputs: object) -> None:
    db.flush()
    execute_core(db, update(Item).where(Item.id.in_(item_ids)).values(inputs))
    refresh_status(db, item_ids)


def _mark(db: Session, item_ids: Collection[int], **marks: object) -> None:
    _mark_each(db, dict.fromkeys(item_ids, marks))


def _mark_each(db: Session, changes: Mapping[int, Mapping[str, object]]) -> None:
    item_ids = changes.keys()
    is_own = (ManagerOverrides.item_id == Item.id) & (ManagerOverrides.revision == Item.revision)
    found = select(Item.id, Item.revision, ManagerOverrides).outerjoin(ManagerOverrides, is_own)
    for item_id, revision, own in db.execute(found.where(Item.id.in_(item_ids))).all():
        db.add(own := own or ManagerOverrides(item_id=item_id, revision=revision))
        for name, value in changes[item_id].items():
            setattr(own, name, value)
    db.flush()
    refresh_status(db, item_ids)


def _free_places(db: Session, item_id: int) -> None:
    execute_core(
        db, update(Task).filter_by(item_id=item_id, holds_place=True).values(holds_place=False)
    )


def _dismiss_flags(db: Session, item_id: int) -> None:
    revision = select(Item.revision).filter_by(id=item_id).scalar_subquery()
    flags = update(Task).filter_by(item_id=item_id, revision=revision, state="flagged")
    execute_core(db, flags.values(is_flag_dismissed=True))


def _reopen_answered_flags(db: Session, item_id: int, revision: int) -> None:
    """Someone has outlined that shape again since it was flagged, so its flaggers may prune it."""
    outline = aliased(Task)
    outlines = select(func.max(Submission.created_at))
    outlines = outlines.join(outline, outline.submission_id == Submission.id)
    outlined_at = outlines.where(outline.item_id == item_id, outline.kind == "outline")
    flags = update(Task).filter_by(item_id=item_id, revision=revision, state="flagged")
    # Flagging ends the lease, so that is the time of the flag.
    flags = flags.where(Task.kind == "prune", Task.leased_until <= outlined_at.scalar_subquery())
    execute_core(db, flags.values(state="open", flag_reason=None))


def _items_in(order: RefreshRange) -> Select[int]:
    items = select(Item.id).where(Item.dataset_id == order.id, Item.id > order.after)
    if order.user_id is None:
        return items
    # Open tasks too: an answer that is on its way must come before all this, or after it.
    return items.where(exists().where(IS_CURRENT_TASK, Task.user_id == order.user_id))


def _fail_in(stage: ShapeStage, db: Session, item: Subject, reason: str) -> None:
    if lock_item(db, item.id).stage == stage:
        _write(db, [item.id], failure=reason)


_FEW = 20  # more decisions than this at once are a backlog
_STORE_STANDING = Prepared(update(Item).where(Item.id == bindparam("item_id")))

AXIS = JobKind(
    "axis",
    Subject,
    handler="midrib.server.core.items.jobs.axis_job:prepare_item",
    rank=Rank.BACKLOG,
    on_failure=partial(_fail_in, "preparing"),
)
INTEGRATION = JobKind(
    "integration",
    Subject,
    handler="midrib.server.core.items.jobs.integration_job:decide_items",
    rank=Rank.URGENT,
    gathers=True,
    on_failure=partial(_fail_in, "shaped"),
)
SETTLING = JobKind(
    "settling",
    RefreshRange,
    handler="midrib.server.core.items.jobs.settling_job:refresh_items",
    about=Dataset,
    rank=Rank.URGENT,
    time_limit=LONGEST,
    attempts=10,
)
