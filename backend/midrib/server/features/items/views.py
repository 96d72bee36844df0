"""Builds the views of items that managers and viewers see."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Select, exists, func, select
from sqlalchemy.orm import Session, undefer

from midrib.formats.stored.axis import read_axis_for_editor
from midrib.server.core.access.teams import usernames_by_team
from midrib.server.core.item_filter import LABEL_WITHOUT_TARGETS, filter_condition
from midrib.server.core.items import counters
from midrib.server.core.items.flags import open_flags
from midrib.server.core.items.labels import IS_CURRENT_TARGET
from midrib.server.core.items.replacements import replacement_in_force
from midrib.server.core.items.scales import scale_of, stated_calibration
from midrib.server.core.items.status import (
    HAS_DECISION,
    IS_BY_MEMBER,
    IS_VOTE,
    read_status_inputs,
    rests_on_early_decision,
)
from midrib.server.core.items.suggestions import suggested_tips
from midrib.server.core.items.targets import latest_decisions, targets_of
from midrib.server.core.items.version import is_held_back_for, version_of
from midrib.server.core.items.voting.ballots import is_vote
from midrib.server.core.schemas import Markup, TargetTips
from midrib.server.core.sketch import FlawView, Sketch
from midrib.server.features.items.schemas import (
    DecisionView,
    DroppedTarget,
    FlagView,
    ItemFacts,
    ItemQuery,
    ItemSummary,
    ItemView,
    LabelCount,
    ReviewQueue,
    ReviewView,
    ScaleInForce,
    TargetView,
    Vote,
    Voter,
)
from midrib.server.store.storage import Storage
from midrib.server.store.tables import (
    Dataset,
    Decision,
    Item,
    ManagerOverrides,
    Member,
    Review,
    Submission,
    Target,
    Task,
    User,
)
from midrib.skeleton.choice import choice_in, fields_of

_MOST_LABELS = 1000


def list_items(db: Session, dataset: Dataset, query: ItemQuery) -> list[ItemSummary]:
    found = select(Item).where(filter_condition(db, dataset.id, query)).order_by(Item.id)
    return _summaries(db, dataset, found.offset(query.offset).limit(query.limit))


def count_labels(db: Session, dataset: Dataset) -> list[LabelCount]:
    """Counts the items of the most frequent labels, which it lists in alphabetical order."""
    label = func.coalesce(Target.label, LABEL_WITHOUT_TARGETS)
    items = func.count(Item.id.distinct())
    counts = select(label, items).select_from(Item).outerjoin(Target, IS_CURRENT_TARGET)
    counts = counts.where(Item.dataset_id == dataset.id, ~Item.is_set_aside).group_by(label)
    rows = db.execute(counts.order_by(items.desc()).limit(_MOST_LABELS))
    found = [LabelCount(label=name, items=count) for name, count in rows]
    return sorted(found, key=lambda row: row.label.casefold())


def review_queue(
    db: Session, dataset: Dataset, user_id: int, offset: int, limit: int
) -> ReviewQueue:
    held_edits = select(Item.id, Item.awaits_review).join(Task, is_held_back_for(user_id))
    held_back = dict(db.execute(held_edits.where(Task.dataset_id == dataset.id)).all())
    due = select(Item.id).where(Item.dataset_id == dataset.id, Item.awaits_review)
    due = due.order_by(Item.agreement.asc().nulls_last(), Item.id).limit(offset + limit)
    # One query each, so that both read the index in its order, and nothing is sorted.
    flagged, others = (db.scalars(due.filter_by(is_flagged=flag)).all() for flag in (True, False))
    no_tree: Sequence[int] = []
    if dataset.structure == "tree":
        by_id = due.order_by(None).order_by(Item.id)
        no_tree = db.scalars(by_id.filter_by(state="reviewing")).all()
    ordered = dict.fromkeys([*sorted(held_back), *flagged, *no_tree, *others])
    ids = list(ordered)[offset : offset + limit]
    summaries = _summaries(db, dataset, select(Item).where(Item.id.in_(ids)))
    further = sum(not is_counted for is_counted in held_back.values())
    return ReviewQueue(
        items=sorted(summaries, key=lambda summary: ids.index(summary.id)),
        count=counters.totals(db, dataset.id)["to_review"] + further,
    )


def view_item(db: Session, storage: Storage, item: Item, user_id: int) -> ItemView:
    # Read the version first, so that it is never newer than what is shown with it.
    version, (inputs,) = version_of(db, item), read_status_inputs(db, [item.id])
    held_edits = select(Task.draft).join(Item, is_held_back_for(user_id)).where(Item.id == item.id)
    targets = _current_targets(db, item)
    decided = _decisions_in_force(db, item, targets)
    votes, decisions = _votes(db, item), _decisions(db, targets)
    chosen = scale_of(item, dataset := db.get_one(Dataset, item.dataset_id))
    return ItemView(
        **_item_fields(item, dataset, _teams(db, [item])),
        dataset_id=item.dataset_id,
        version=version,
        review=_review(db, inputs.decision_inputs.review_id if item.is_reviewed else None),
        held_edit=draft["targets"] if (draft := db.scalar(held_edits)) else None,
        is_decided_early=rests_on_early_decision(inputs),
        is_outlined_by_model=item.is_outlined_by_model,
        repair_count=len(item.repairs or []),
        is_drawn=item.drawn_revision is not None,
        is_replaced=replacement_in_force(db, item) is not None,
        is_reread=item.before_rereading is not None,
        pixel_size=item.pixel_size,
        pixel_height=item.pixel_height,
        unit=item.unit,
        stated_scale=stated_calibration(item),
        scale=ScaleInForce(**chosen.scale._asdict(), source=chosen.source),
        masks=item.masks if "mask" in item.files and "classes" not in item.files else None,
        holes=item.holes,
        foreground=item.foreground,
        dropped_targets=[
            _dropped(db, db.get_one(Target, target_id))
            for target_id in (item.dropped_targets or {}).values()
        ],
        flags=[FlagView(**flag._asdict()) for flag in open_flags(db, [item.id])[item.id]],
        targets=[
            TargetView(
                id=target.id,
                label=target.label,
                holes_filled=target.holes_filled,
                specks_dropped=target.specks_dropped,
                sketch=_sketch(target, decided),
                axis=read_axis_for_editor(storage.read(target.axis)),
                opening=suggested_tips(db, row, persist=False),
                opening_markup=Markup(**row.suggested_markup),
                flaws=[FlawView.model_validate(flaw) for flaw in target.flaws],
                votes=votes[target.id],
                decision=decisions[target.id][0] if target.id in decided else None,
                decisions=decisions[target.id],
            )
            for target, row in zip(targets, targets_of(db, item.id, item.revision), strict=True)
        ],
    )


def _review(db: Session, review_id: int | None) -> ReviewView | None:
    if review_id is None:
        return None
    review = db.get_one(Review, review_id)
    pairs = zip(targets_of(db, review.item_id, review.revision), review.choices, strict=True)
    return ReviewView(
        id=review.id,
        reviewer=db.get_one(User, review.user_id).username,
        targets=[TargetTips(id=target.id, **fields_of(choice)) for target, choice in pairs],
    )


def _dropped(db: Session, target: Target) -> DroppedTarget:
    same = select(Target.revision).filter_by(
        item_id=target.item_id, shape=target.shape, axis=target.axis
    )
    reviewed = exists().where(
        ManagerOverrides.item_id == target.item_id,
        ManagerOverrides.revision.in_(same),
        ManagerOverrides.review_id.is_not(None),
    )
    return DroppedTarget(
        id=target.id,
        label=target.label,
        sketch=Sketch.model_validate(target.sketch),
        has_review=bool(db.scalar(select(reviewed))),
    )


def sketches_of(db: Session, item: Item) -> list[Sketch]:
    targets = _current_targets(db, item)
    decided = _decisions_in_force(db, item, targets)
    return [_sketch(target, decided) for target in targets]


def _summaries(db: Session, dataset: Dataset, found: Select[Item]) -> list[ItemSummary]:
    items = db.scalars(found).all()
    target_rows = select(Item.id, Target.label, Target.holes_filled, Target.specks_dropped)
    target_rows = target_rows.join(Target, IS_CURRENT_TARGET).where(
        Item.id.in_([item.id for item in items])
    )
    targets, teams = defaultdict(list), _teams(db, items)
    for row in db.execute(target_rows.order_by(Target.position)):
        targets[row.id].append(row)
    return [
        ItemSummary(
            **_item_fields(item, dataset, teams),
            holes_filled=sum(row.holes_filled for row in targets[item.id]),
            specks_dropped=sum(row.specks_dropped for row in targets[item.id]),
            labels=_labels(item, [row.label for row in targets[item.id]]),
            target_count=item.target_count,
            sketch_key=f"{item.revision}/{item.decision_key if item.state in HAS_DECISION else ''}",
        )
        for item in items
    ]


def _labels(item: Item, of_targets: list[str]) -> list[str]:
    labels = of_targets or [item.label if item.given_label is None else item.given_label]
    return list(dict.fromkeys(filter(None, labels)))


def _teams(db: Session, items: Sequence[Item]) -> dict[int, list[str]]:
    given = next((item for item in items if item.team), None)
    return usernames_by_team(db, given.dataset_id) if given else defaultdict(list)


def _item_fields(item: Item, dataset: Dataset, teams: dict[int, list[str]]) -> dict[str, Any]:
    needed = dataset.votes_needed
    derived = {
        "given_to": teams[item.team],
        "extra_votes": max(item.votes_wanted - needed, item.votes - needed, 0),
        "agreement": item.agreement if item.state in HAS_DECISION else None,
    }
    return {name: getattr(item, name) for name in ItemFacts.model_fields.keys() - derived} | derived


def _current_targets(db: Session, item: Item) -> Sequence[Target]:
    current = select(Target).join(Item, IS_CURRENT_TARGET).where(Item.id == item.id)
    return db.scalars(current.options(undefer(Target.sketch)).order_by(Target.position)).all()


def _decisions_in_force(db: Session, item: Item, targets: Sequence[Target]) -> dict[int, Decision]:
    return latest_decisions(db, [target.id for target in targets if item.state in HAS_DECISION])


def _sketch(target: Target, decided: dict[int, Decision]) -> Sketch:
    sketch = Sketch.model_validate(target.sketch)
    if decision := decided.get(target.id):
        sketch.skeleton = decision.sketch
    return sketch


def _decisions(db: Session, targets: Sequence[Target]) -> dict[int, list[DecisionView]]:
    """The decisions of each target, latest first."""
    found = (
        select(Decision, User.username)
        .outerjoin(Review, Decision.review_id == Review.id)
        .outerjoin(User)
        .where(Decision.target_id.in_([target.id for target in targets]))
        .order_by(Decision.id.desc())
    )
    by_target = defaultdict(list)
    for decision, reviewer in db.execute(found):
        fields = vars(decision) | decision.fields
        fields |= {"votes": len(decision.submissions), "reviewer": reviewer}
        by_target[decision.target_id].append(DecisionView.model_validate(fields))
    return by_target


def _people_with(item: Item, task: ColumnElement[bool]) -> Select[User]:
    found = select(User).join(Task, Task.user_id == User.id).outerjoin(Member, IS_BY_MEMBER)
    return found.where(Task.item_id == item.id, Task.revision == item.revision, task)


def _votes(db: Session, item: Item) -> dict[int, list[Vote]]:
    """The counted votes of each target."""
    counted = _people_with(item, IS_VOTE).join(Submission, Submission.id == Task.submission_id)
    votes = defaultdict(list)
    for user, answer in db.execute(counted.add_columns(Submission.answer).order_by(Submission.id)):
        for target in filter(is_vote, answer["targets"]):
            votes[target["id"]].append(
                Vote(voter=Voter.model_validate(user), **fields_of(choice_in(target)))
            )
    return votes
