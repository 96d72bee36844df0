"""Transfers an item's votes and drafts to its new axes, after a brush has mended its shape."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from sqlalchemy.orm import Session

from midrib.formats.stored.axis import read_axis
from midrib.formats.stored.axis_conversion import from_stored
from midrib.server.core.items import lifecycle
from midrib.server.core.items.suggestions import suggested_choice
from midrib.server.core.items.targets import targets_of
from midrib.server.core.items.vote_transfer import (
    transfer_answer,
    transferable_answers,
    with_mapped_choice,
)
from midrib.server.store.storage import Storage
from midrib.server.store.tables import Target
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.choice import Choice
from midrib.skeleton.voting.axis_mapping import AxisMapping


class RevisionMapping(NamedTuple):
    """How the axes of an item's old revision map to those of its new one."""

    old_revision: int
    axes: list[AxisMapping]  # one for each target

    @classmethod
    def between(cls, storage: Storage, old: Sequence[Target], new: Sequence[Target]) -> Self:
        def axis_of(target: Target) -> Axis:
            return from_stored(read_axis(storage.read(target.axis)))

        pairs = zip(old, new, strict=True)
        return cls(old[0].revision, [AxisMapping(*map(axis_of, pair)) for pair in pairs])


def transfer_mended_votes(db: Session, item_id: int, mapping: RevisionMapping) -> None:
    """A vote that cannot be transferred in full becomes a draft. A draft stays a draft."""
    item = lifecycle.lock_item(db, item_id)
    old, new = (targets_of(db, item_id, number) for number in (mapping.old_revision, item.revision))
    if not (rows := transferable_answers(db, item_id, [mapping.old_revision])):
        return
    old_suggestions, new_suggestions = (
        [suggested_choice(db, target, persist=True) for target in targets] for targets in (old, new)
    )
    for task, submission in rows:
        answer: Any = submission.answer if submission else task.draft
        votes = [
            axes.transfer_vote(Choice.read(fields), before, after)
            for axes, fields, before, after in zip(
                mapping.axes, answer["targets"], old_suggestions, new_suggestions, strict=True
            )
        ]
        targets = [
            with_mapped_choice(fields, target.id, vote.choice)
            for fields, target, vote in zip(answer["targets"], new, votes, strict=True)
        ]
        is_whole = task.state == "submitted" and all(vote.is_whole for vote in votes)
        transfer_answer(db, task, item.revision, targets, new_suggestions, is_whole=is_whole)
    lifecycle.refresh_status(db, [item_id])
