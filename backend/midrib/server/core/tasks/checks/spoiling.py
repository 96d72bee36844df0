"""Chooses the targets for attention checks, and takes a limb from their suggestions."""

import random
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Row, bindparam, exists, select, union_all
from sqlalchemy.orm import Session, aliased

from midrib.server.core.access.permissions import Membership
from midrib.server.core.items.guidance import ghosts_beside
from midrib.server.core.items.labels import IS_CURRENT_TARGET
from midrib.server.core.items.status import IS_CURRENT_TASK
from midrib.server.core.items.suggestions import guided_suggestion
from midrib.server.core.items.targets import TARGET_ROWS, TargetRow, latest_decisions
from midrib.server.store.prepared import Prepared, is_among
from midrib.server.store.tables import (
    PRUNE,
    Item,
    SpoiledTarget,
    StoredLimb,
    Submission,
    Target,
    Task,
)

# Only this many items on each side of a batch are looked at, however large the dataset is.
_REACH = 100
_MOST_REJECTED = 10

_TARGET = Prepared(select(*TARGET_ROWS.columns, Target.limb).where(Target.id == bindparam("id")))
_ANSWER = Prepared(select(Submission.answer).where(Submission.id == bindparam("id")))


class Check(NamedTuple):
    item_id: int
    revision: int
    label: str
    spoiled: SpoiledTarget


def checks_near(
    db: Session,
    membership: Membership,
    item_id: int,
    labels: Collection[str],
    without: Collection[int],
) -> Iterator[Check]:
    """Yields checks on items other than `without`, one an item, with the best first.

    A target with one of the `labels` does not stand out. Next best is one that the person has voted
    on, or that is decided: no vote of theirs is influenced, and somebody has kept the limb.
    """

    def rank(row: Row[*tuple[Any, ...]]) -> tuple[bool, bool, float]:
        is_settled = row.submission_id is not None or row.state == "final"
        return row.label not in labels, not is_settled, random.random()

    whose = {"dataset_id": membership.dataset_id, "user_id": membership.user_id}
    teams = [0, *membership.all_teams]
    candidates = _select_candidates().run(db, **whose, teams=teams, around=item_id)
    used, rejected = set(without), 0
    for row in sorted(candidates, key=rank):
        if row.item_id in used:
            continue
        stored = _TARGET.first(db, id=row.id)
        spoiled = stored and _spoil(db, TARGET_ROWS.read(stored), stored.limb)
        if spoiled and not _was_left_out(db, row, spoiled["mends"]):
            used.add(row.item_id)
            yield Check(row.item_id, row.revision, row.label, spoiled)
        elif (rejected := rejected + 1) > _MOST_REJECTED:
            return


@cache
def _select_candidates() -> Prepared:
    user_id = bindparam("user_id", type_=Task.user_id.type)
    around = bindparam("around", type_=Item.id.type)
    ids = select(Item.id).where(Item.dataset_id == bindparam("dataset_id")).limit(_REACH)
    sides = (
        ids.where(Item.id > around).order_by(Item.id),
        ids.where(Item.id < around).order_by(Item.id.desc()),
    )
    nearby = union_all(*(select(side.subquery()) for side in sides)).subquery()
    vote = aliased(Task)
    is_their_vote = (vote.item_id == Item.id) & (vote.revision == Item.revision)
    is_their_vote &= (vote.user_id == user_id) & (vote.kind == PRUNE)
    # They have the item in hand, have declined it, or have had it as a check.
    is_in_the_way = (Task.state != "submitted") | Task.spoiled.is_not(None)
    has_it = exists().where(IS_CURRENT_TASK, Task.user_id == user_id, is_in_the_way)
    is_shaped = (Item.state == "open") | (Item.state == "deciding") | (Item.state == "final")
    return Prepared(
        select(Target.id, Target.item_id, Target.revision, Target.position, Target.label)
        .add_columns(Item.state, vote.submission_id)
        .join_from(nearby, Item, Item.id == nearby.c.id)
        .join(Target, IS_CURRENT_TARGET)
        .outerjoin(vote, is_their_vote)
        .where(is_shaped, ~Item.is_gold, ~Item.is_flagged)
        .where(is_among(Item.team, "teams"), Target.has_limb.is_(True), ~has_it)
    )


def _spoil(db: Session, target: TargetRow, limb: StoredLimb) -> SpoiledTarget | None:
    suggested, guidance = guided_suggestion(db, target, persist=False)
    if guidance["needs_editor"] or set(suggested).isdisjoint(limb["mends"]):
        return None
    tips = set(suggested).difference(limb["tips"])
    if limb["stub"] is not None and not _has_enough(target, tips):
        tips.add(limb["stub"])
    if not _has_enough(target, tips):
        return None
    # Another ghost on the limb would share the path of the one that mends it, and take its click.
    others = [tip for tip in guidance["ghosts"] if tip not in limb["tips"]]
    ghosts = ghosts_beside(tips, [limb["tip"]], others)
    return SpoiledTarget(id=target.id, tips=sorted(tips), ghosts=ghosts, mends=limb["mends"])


def _has_enough(target: TargetRow, tips: set[int]) -> bool:
    return all(len(tips.intersection(g["tips"])) >= g["fewest"] for g in target.tip_groups)


def _was_left_out(db: Session, candidate: Row[*tuple[Any, ...]], mends: list[int]) -> bool:
    """Whether the person's own vote or the decision does without the limb."""
    skeletons = []
    if candidate.submission_id is not None:
        answer = _ANSWER.first(db, id=candidate.submission_id).answer
        voted = answer["targets"][candidate.position]
        skeletons.append([] if voted.get("unusable") or voted.get("flag") else voted["tips"])
    if candidate.state == "final":
        decision = latest_decisions(db, [candidate.id]).get(candidate.id)
        skeletons.append(decision.tips if decision else [])
    return any(set(tips).isdisjoint(mends) for tips in skeletons)
