"""Finds which items of a snapshot have a decision, and on what each decision rests."""

from functools import cache
from typing import NamedTuple

from midrib.formats.release.inventory import Reason
from midrib.server.core.items.geometry.decide_targets import ItemVotes, read_item_votes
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
    """Return the snapshot's items, less those that turn out to have no GT."""
    outcomes = ((item, decision_or_reason(site, item)) for item in snapshot.items)
    return [DecidedItem(item, key) for item, key in outcomes if isinstance(key, DecisionKey)]


def decision_or_reason(site: Site, item: SnapshotItem) -> DecisionKey | Reason:
    """Its votes may disagree so much that it needs more, or they may make no tree."""

    @cache
    def votes() -> ItemVotes:
        with site.read() as db:
            return read_item_votes(db, site.storage, {item.id: item.case})[item.id]

    agreements = item.first_agreements
    if agreements is None and votes_to_compare(item.case):
        agreements = votes().first_agreements()
    if not (key := quorum_of(item.case, agreements).decision_key):
        return "votes"
    is_unchecked = key.must_be_tree and not item.is_known_tree
    if is_unchecked and any(decision.tree_faults for decision in votes().decide(key)):
        return "reviewing"
    return key
