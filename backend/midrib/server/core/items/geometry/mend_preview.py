"""What becomes of an item's votes when its shape is mended with the brush."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.formats.stored.axis import read_axis
from midrib.formats.stored.axis_conversion import from_stored
from midrib.server.core.items import lifecycle
from midrib.server.core.items.geometry.build_targets import read_shapes
from midrib.server.core.items.geometry.sketches import sketch_skeleton
from midrib.server.core.items.mending import MendOutlook, VoteOutlook
from midrib.server.core.items.status import IS_BY_MEMBER, IS_CURRENT_TASK, IS_VOTE
from midrib.server.core.items.suggestions import suggested_choice
from midrib.server.core.items.targets import TargetRow, targets_of
from midrib.server.core.items.vote_transfer import transfer_answer, transferable_answers
from midrib.server.core.worker_calls import MendRequest
from midrib.server.site import Site
from midrib.server.store.storage import Storage
from midrib.server.store.tables import Dataset, Item, Member, Submission, Target, Task, User
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.choice import Choice
from midrib.skeleton.pruned_skeleton import Skeleton
from midrib.skeleton.voting.axis_mapping import AxisMapping


class RevisionMapping(NamedTuple):
    revision: int  # the old one
    inheritances: list[AxisMapping]  # for each target

    @classmethod
    def between(
        cls, storage: Storage, old: Sequence[Target], new: Sequence[Target]
    ) -> "RevisionMapping":
        pairs = zip(old, new, strict=True)
        return cls(old[0].revision, [AxisMapping(*(_axis(storage, t) for t in p)) for p in pairs])


def transfer_mended_votes(db: Session, item_id: int, succession: RevisionMapping) -> None:
    """To a locked item's new revision. One that is not whole becomes a draft, as drafts do."""
    item = lifecycle.lock_item(db, item_id)
    old, new = (targets_of(db, item_id, own) for own in (succession.revision, item.revision))
    if not (rows := transferable_answers(db, item_id, [succession.revision])):
        return
    openings = [
        [suggested_choice(db, target, persist=True) for target in targets] for targets in (old, new)
    ]
    for task, submission in rows:
        answer: Any = submission.answer if submission else task.draft
        each = zip(succession.inheritances, answer["targets"], *openings, strict=True)
        carried = [
            heirs.transfer_vote(Choice.read(own), before, after)
            for heirs, own, before, after in each
        ]
        targets = [{"id": t.id, **own.choice.fields} for t, own in zip(new, carried, strict=True)]
        is_whole = task.state == "submitted" and all(own.is_whole for own in carried)
        transfer_answer(db, task, item.revision, targets, openings[1], is_whole=is_whole)
    lifecycle.refresh_status(db, [item_id])


def preview_mend(site: Site, question: MendRequest) -> MendOutlook:
    with site.read() as db:
        item = db.get_one(Item, question.item_id)
        dataset = db.get_one(Dataset, item.dataset_id)
        target = targets_of(db, item.id, item.revision)[question.position]
        opening = suggested_choice(db, target, persist=False)
        votes = db.execute(
            select(User.username, Submission.answer)
            .join_from(Item, Task, IS_CURRENT_TASK)
            .join(Submission, Submission.id == Task.submission_id)
            .join(Member, IS_BY_MEMBER)
            .join(User, User.id == Task.user_id)
            .where(Item.id == item.id, IS_VOTE)
            .order_by(Task.id)
        ).all()
    before = read_shapes(site.storage, dataset, item).targets[question.position]
    after = before.mended(question.strokes)
    axis, choice, _ = after.opened(dataset.structure).suggestion
    heirs = AxisMapping(_axis(site.storage, target), axis)
    return MendOutlook(
        changes_shape=not np.array_equal(before.cleaned.shape, after.cleaned.shape),
        skeleton=sketch_skeleton(Skeleton(axis, choice.tips, choice.cuts)),
        votes=[
            VoteOutlook(
                username=name, is_carried=heirs.transfer_vote(vote, opening, choice).is_whole
            )
            for name, answer in votes
            for vote in [Choice.read(answer["targets"][question.position])]
        ],
    )


def _axis(storage: Storage, target: Target | TargetRow) -> Axis:
    return from_stored(read_axis(storage.read(target.axis)))
