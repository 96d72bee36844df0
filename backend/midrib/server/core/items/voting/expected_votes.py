"""Estimates the votes that a dataset which stops early will ask for, beyond those it lacks now."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from midrib.server.core.items.voting.decision_rules import DecisionInputs, quorum_of
from midrib.server.store.tables import Dataset, Item


def votes_not_yet_asked(db: Session, dataset: Dataset) -> int:
    """Items that lack their first votes will go on to want as many as those that have them."""
    if not dataset.stop_early:
        return 0
    settings = dataset.rule, dataset.votes_needed, dataset.extra_votes, dataset.extra_votes_below
    new_item = DecisionInputs(0, 1, (), *settings, None, False, False, 0, stop_early=True)
    (first_votes,) = quorum_of(new_item, None).missing
    sizes = select(Item.votes, Item.votes_wanted, func.count()).filter_by(dataset_id=dataset.id)
    sizes = sizes.where(
        Item.state.in_(("open", "deciding", "reviewing", "final")), ~Item.is_reviewed
    )
    compared = waiting = further = 0
    for votes, wanted, count in db.execute(sizes.group_by(Item.votes, Item.votes_wanted)):
        if votes >= first_votes:
            compared, further = (
                compared + count,
                further + count * (max(wanted, votes) - first_votes),
            )
        elif votes < wanted:
            waiting += count
    return round(waiting * further / compared) if compared else 0
