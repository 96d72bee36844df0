"""Runs a study's rounds, and stores the participants' picks."""

import random

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from midrib.formats.stored.standard import TargetProfile
from midrib.server.core.access.completion_codes import completion_sentence
from midrib.server.core.access.permissions import Membership
from midrib.server.core.errors import BusyError, ConflictError, InvalidError, NotFoundError
from midrib.server.core.items import lifecycle
from midrib.server.core.members.participation import completion_of
from midrib.server.core.members.workload import record_outcome
from midrib.server.features.studies.schemas import NewPick, RoundProgress, Sheet, SheetLine
from midrib.server.store.tables import (
    Dataset,
    Item,
    Member,
    Pick,
    StudyContext,
    StudySession,
    Target,
)

# The six candidates have about these multiples of the best rung's tips.
_RICHNESS = (1, 0.7, 1.4, 0.4, 2, 3)
_CONTEXTS: dict[str, tuple[StudyContext, ...]] = {
    "image_and_shape": ("shape", "object", "image"),
    "object": ("shape", "object"),
}


def require_study(dataset: Dataset) -> Dataset:
    if not dataset.is_study:
        raise ConflictError("This dataset is not a study.")
    return dataset


def context_of(dataset: Dataset, group: int) -> StudyContext:
    contexts = _CONTEXTS.get(dataset.source, ("shape",))
    return contexts[(group + dataset.study_round - 2) % len(contexts)]


def current_targets(dataset: Dataset) -> Select[Target]:
    conditions = Item.dataset_id == dataset.id, Item.revision == Target.revision, ~Item.is_set_aside
    return select(Target).join(Item).where(*conditions)


def study_of(db: Session, membership: Membership) -> Dataset:
    return require_study(db.get_one(Dataset, membership.dataset_id))


def study_target(db: Session, membership: Membership, target_id: int) -> Target:
    target = db.scalar(current_targets(study_of(db, membership)).where(Target.id == target_id))
    if target is None:
        raise NotFoundError("The study has no such shape. It may have been changed.")
    return target


def candidates_of(target: Target) -> list[list[int]]:
    """The tips of six rungs around AutoSke's best, or of all rungs if there are fewer."""
    profile = TargetProfile.model_validate(target.profile)
    fewest, free = len(profile.fixed), set(range(len(profile.tips) + 1))
    chosen = []
    for richness in _RICHNESS[: len(free)]:
        wanted = richness * (fewest + profile.best) - fewest
        _, added = min((abs(count - wanted), count) for count in free)
        free.remove(added)
        chosen.append(added)
    return [profile.rung(added) for added in sorted(chosen)]


def current_study_session(db: Session, membership: Membership) -> StudySession | None:
    of_round = select(StudySession).filter_by(round=study_of(db, membership).study_round)
    return db.scalar(of_round.filter_by(member_id=membership.member_id))


def open_sheet(db: Session, membership: Membership) -> Sheet:
    """Lists a locked member's shapes for this round. A newcomer joins the smallest group."""
    dataset = study_of(db, membership)
    db.refresh(dataset, with_for_update={"key_share": True})  # so that newcomers take turns
    membership = _require_can_pick(db, membership)
    if (session := current_study_session(db, membership)) is None:
        member = db.get_one(Member, membership.member_id)
        member.study_group = group = member.study_group or _smallest_group(db, dataset)
        context = context_of(dataset, group)
        session = StudySession(
            member_id=member.id, round=dataset.study_round, group=group, context=context
        )
        db.add(session)
        db.flush()
    picks = select(Pick.target_id, Pick.endpoints).filter_by(sitting_id=session.id)
    picked = dict(db.execute(picks).all())
    ids = db.scalars(current_targets(dataset).with_only_columns(Target.id))
    # Each person has a new order in each round, so that neither fatigue nor memory favours a shape.
    order = sorted(ids, key=lambda target_id: random.Random(target_id * session.id).random())
    lines = [SheetLine(target_id=target_id, endpoints=picked.get(target_id)) for target_id in order]
    completion = completion_of(db, record_outcome(db, membership))
    return Sheet(round=session.round, context=session.context, lines=lines, completion=completion)


def round_progress(db: Session, membership: Membership) -> RoundProgress:
    dataset, session = study_of(db, membership), current_study_session(db, membership)
    left = current_targets(dataset).with_only_columns(func.count(Target.id))
    if session:
        left = left.where(Target.id.not_in(select(Pick.target_id).filter_by(sitting_id=session.id)))
    return RoundProgress(number=dataset.study_round, shapes_left=db.scalar(left) or 0)


def save_pick(db: Session, membership: Membership, target_id: int, body: NewPick) -> None:
    target = study_target(db, membership, target_id)
    membership = _require_can_pick(db, membership)
    if (session := current_study_session(db, membership)) is None or session.round != body.round:
        raise ConflictError("That round is over. Open the new one.", "round")
    session.number = session.number or _participant_number(db, study_of(db, membership), session)
    # With the lock, a change of settings either sees this pick and spares its item, or comes first.
    item = lifecycle.lock_item(db, target.item_id)
    if item.state == "preparing" or item.revision != target.revision:
        raise BusyError
    if body.endpoints not in (offered := [len(tips) for tips in candidates_of(target)]):
        raise InvalidError(f"The candidates have these numbers of endpoints: {offered}.")
    key = {"sitting_id": session.id, "target_id": target.id}
    pick = db.scalar(select(Pick).filter_by(**key)) or Pick(**key)
    pick.endpoints = body.endpoints
    db.add(pick)
    db.flush()
    record_outcome(db, membership)


def start_round(db: Session, dataset: Dataset, number: int) -> None:
    db.refresh(require_study(dataset), with_for_update={"key_share": True})
    if number not in (dataset.study_round, dataset.study_round + 1):
        raise ConflictError(f"The study is in round {dataset.study_round}.")
    dataset.study_round = number


def _require_can_pick(db: Session, membership: Membership) -> Membership:
    """Someone who has lost their place on the invite takes one again, if one is free."""
    if membership.is_excluded:
        code = completion_sentence(
            db.get_one(Member, membership.member_id), membership.outcome or "excluded"
        )
        raise ConflictError(f"A manager has taken you off this study.{code}", "excluded")
    if membership.has_lost_place and (membership := record_outcome(db, membership)).has_lost_place:
        code = completion_sentence(
            db.get_one(Member, membership.member_id), membership.outcome or "timed_out"
        )
        raise ConflictError(f"Someone else took your place while you were away.{code}", "full")
    if membership.is_paused:
        raise ConflictError("The study is paused.", "paused")
    return membership


def _participant_number(db: Session, dataset: Dataset, session: StudySession) -> int:
    """The number that the person had in this group before, or else the next free one."""
    db.refresh(dataset, with_for_update={"key_share": True})  # so that newcomers take turns
    highest = select(func.max(StudySession.number)).join(Member)
    highest = highest.where(Member.dataset_id == dataset.id, StudySession.group == session.group)
    earlier = db.scalar(highest.where(Member.id == session.member_id))
    return earlier or (db.scalar(highest) or 0) + 1


def _smallest_group(db: Session, dataset: Dataset) -> int:
    counted = select(Member.study_group, func.count()).filter_by(
        dataset_id=dataset.id, removed_at=None, is_excluded=False
    )
    sizes = dict(db.execute(counted.group_by(Member.study_group)).all())
    return min(range(1, dataset.study_groups + 1), key=lambda group: sizes.get(group, 0))
