"""Finds which items of a snapshot have a decision, and on what each decision rests."""

from typing import NamedTuple

from midrib.server.core.items.geometry.decide_targets import read_item_votes
from midrib.server.core.items.voting.decision_rules import (
    DecisionKey,
    is_voted_unusable,
    quorum_of,
    review_decides,
    votes_to_compare,
)
from midrib.server.core.snapshots.snapshot import Snapshot, SnapshotItem
from midrib.server.site import Site


class DecidedItem(NamedTuple):
    item: SnapshotItem
    decision_key: DecisionKey

    @property
    def unusable(self) -> set[int]:
        return unusable_targets(self.item)

    @property
    def labels(self) -> list[str]:
        """The labels of the other targets."""
        unusable = self.unusable
        return [label for at, label in enumerate(self.item.labels) if at not in unusable]


def unusable_targets(item: SnapshotItem) -> set[int]:
    """Return the positions of a decided item's targets that have no GT."""
    if review_decides(item.case):
        return set(item.unusable_in_review)
    return {at for at in range(item.case.target_count) if is_voted_unusable(item.case, at)}


def decided_items(site: Site, snapshot: Snapshot) -> list[DecidedItem]:
    """Return the snapshot's items, less those whose votes disagree so much that they need more."""
    decided = []
    for item in snapshot.items:
        agreements = item.first_agreements
        if agreements is None and votes_to_compare(item.case):
            with site.read() as db:
                votes = read_item_votes(db, site.storage, {item.id: item.case})[item.id]
            agreements = votes.first_agreements()
        if decision_key := quorum_of(item.case, agreements).decision_key:
            decided.append(DecidedItem(item, decision_key))
    return decided
