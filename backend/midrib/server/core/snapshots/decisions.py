"""Finds which items of a snapshot have a decision, and on what each decision rests."""

from typing import NamedTuple

from midrib.server.core.items.decision_rules import DecisionKey, quorum_of, votes_to_compare
from midrib.server.core.items.geometry.decide_targets import read_item_votes
from midrib.server.core.snapshots.snapshot import Snapshot, SnapshotItem
from midrib.server.site import Site


class DecidedItem(NamedTuple):
    item: SnapshotItem
    decision_key: DecisionKey


def decided_items(site: Site, snapshot: Snapshot) -> list[DecidedItem]:
    """Return the snapshot's items, less those whose votes disagree so much that they need more."""
    decided = []
    for item in snapshot.items:
        agreement = item.first_agreement
        if agreement is None and votes_to_compare(item.case):
            with site.read() as db:
                votes = read_item_votes(db, site.storage, {item.id: item.case})[item.id]
            agreement = votes.first_agreement()
        if decision_key := quorum_of(item.case, agreement).decision_key:
            decided.append(DecidedItem(item, decision_key))
    return decided
