"""Shows a manager what brush strokes would do to a target's skeleton and votes."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.formats.stored.axis_conversion import decode_axis
from midrib.server.core.items.geometry.apply_repairs import apply_strokes, is_same_target
from midrib.server.core.items.geometry.build_targets import read_shapes
from midrib.server.core.items.geometry.mended_votes import VoteMapping, map_target
from midrib.server.core.items.geometry.sketches import sketch_skeleton
from midrib.server.core.items.mending import MendOutlook, Stroke, VoteOutlook
from midrib.server.core.items.status import IS_BY_MEMBER, IS_VOTE
from midrib.server.core.items.suggestions import suggested_choice
from midrib.server.core.items.targets import targets_of
from midrib.server.core.items.voting.ballots import is_vote
from midrib.server.site import Site
from midrib.server.store.tables import Dataset, Item, Member, Submission, Task, User
from midrib.skeleton.choice import Choice
from midrib.skeleton.pruned_skeleton import Skeleton
from midrib.skeleton.voting.axis_mapping import AxisMapping


def preview_mend(site: Site, item_id: int, position: int, strokes: Sequence[Stroke]) -> MendOutlook:
    with site.read() as db:
        item = db.get_one(Item, item_id)
        dataset = db.get_one(Dataset, item.dataset_id)
        target = targets_of(db, item.id, item.revision)[position]
    before = read_shapes(site, dataset, item).targets[position]
    after = apply_strokes(before, strokes)
    axis, choice, _ = after.prepare(dataset.structure).suggestion
    mapping = AxisMapping(decode_axis(site.storage.read(target.axis)), axis)
    with site.read() as db:
        votes = vote_outlooks(db, item, position, mapping, choice)
    return MendOutlook(
        changes_shape=not is_same_target(before, after),
        skeleton=sketch_skeleton(Skeleton.of(axis, choice)),
        votes=votes,
    )


def vote_outlooks(
    db: Session, item: Item, position: int, mapping: VoteMapping, suggestion: Choice
) -> list[VoteOutlook]:
    """Says for each vote on a target whether it would count on a new axis, with that suggestion."""
    before = suggested_choice(db, targets_of(db, item.id, item.revision)[position], persist=False)
    votes = db.execute(
        select(User.username, Submission.answer)
        .join_from(Task, Submission, Submission.id == Task.submission_id)
        .join(Member, IS_BY_MEMBER)
        .join(User, User.id == Task.user_id)
        .where(Task.item_id == item.id, Task.revision == item.revision, IS_VOTE)
        .order_by(Task.id)
    )
    return [
        VoteOutlook(
            username=name, is_carried=map_target(mapping, vote, before, suggestion).is_whole
        )
        for name, answer in votes
        for vote in [answer["targets"][position]]
        if is_vote(vote)
    ]
