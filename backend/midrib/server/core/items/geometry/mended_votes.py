"""Transfers an item's votes and drafts to its new axes, after its shape is mended or replaced."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol, Self

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.formats.stored.axis_conversion import decode_axis
from midrib.server.core.items import lifecycle
from midrib.server.core.items.suggestions import suggested_choice
from midrib.server.core.items.targets import targets_of
from midrib.server.core.items.vote_transfer import (
    transfer_answer,
    transferable_answers,
    with_mapped_choice,
)
from midrib.server.core.items.voting.ballots import is_vote
from midrib.server.store.storage import Storage
from midrib.server.store.tables import PRUNE, Target, Task
from midrib.skeleton.choice import Choice, choice_in
from midrib.skeleton.voting.axis_mapping import AxisMapping, TransferredVote


class VoteMapping(Protocol):
    def transfer_vote(
        self, vote: Choice, old_suggestion: Choice, suggestion: Choice
    ) -> TransferredVote: ...


class RevisionMapping(NamedTuple):
    """How the axes of an item's old revision map to those of its new one."""

    old_revision: int
    axes: Sequence[VoteMapping | None]  # one for each target, or None if that has not changed
    # Each target's old position, or None if it is new. By default, all stay in their places.
    moved: Sequence[int | None] | None = None

    @property
    def positions(self) -> Sequence[int | None]:
        return range(len(self.axes)) if self.moved is None else self.moved

    @classmethod
    def between(
        cls,
        storage: Storage,
        old: Sequence[Target],
        new: Sequence[Target],
        moved: Sequence[int | None] | None = None,
    ) -> Self:
        def mapping(before: Target, after: Target) -> AxisMapping | None:
            if (before.shape, before.axis) == (after.shape, after.axis):
                return None
            return AxisMapping(*(decode_axis(storage.read(t.axis)) for t in (before, after)))

        pairs = zip(range(len(old)) if moved is None else moved, new, strict=True)
        axes = [None if at is None else mapping(old[at], after) for at, after in pairs]
        return cls(old[0].revision if old else 0, axes, moved)


def map_target(
    axes: VoteMapping, fields: Mapping[str, Any], old_suggestion: Choice, suggestion: Choice
) -> TransferredVote:
    """One target of an answer on its changed axis. Only a skeleton can stay a vote."""
    if is_vote(fields) and (choice := choice_in(fields)):
        return axes.transfer_vote(choice, old_suggestion, suggestion)
    return TransferredVote(suggestion, is_whole=False)


def transfer_mended_votes(db: Session, item_id: int, mapping: RevisionMapping) -> None:
    """A person is asked again for a target on which their vote is lost. A draft stays a draft.

    Whoever has a task on the new revision already keeps that.
    """
    item = lifecycle.lock_item(db, item_id)
    old, new = (targets_of(db, item_id, number) for number in (mapping.old_revision, item.revision))
    served = set(
        db.scalars(
            select(Task.user_id).filter_by(item_id=item_id, revision=item.revision, kind=PRUNE)
        )
    )
    rows = transferable_answers(db, item_id, [mapping.old_revision])
    if not (rows := [(task, vote) for task, vote in rows if task.user_id not in served]):
        return
    old_suggestions, new_suggestions = (
        [suggested_choice(db, target, persist=True) for target in targets] for targets in (old, new)
    )
    for task, submission in rows:
        answer: Any = submission.answer if submission else task.draft
        targets, lost = [], []
        for at, (axes, was_at) in enumerate(zip(mapping.axes, mapping.positions, strict=True)):
            if was_at is None:
                fields, is_whole = new_suggestions[at].fields | {"id": new[at].id}, False
            elif axes is None:
                fields, is_whole = answer["targets"][was_at] | {"id": new[at].id}, True
            else:
                fields = answer["targets"][was_at]
                choice, is_whole = map_target(
                    axes, fields, old_suggestions[was_at], new_suggestions[at]
                )
                fields = with_mapped_choice(fields, new[at].id, choice)
            targets.append(fields)
            if not (submission and is_whole):
                lost.append(at)
        transfer_answer(db, task, item.revision, targets, new_suggestions, lost=lost)
    lifecycle.refresh_status(db, [item_id])
