"""Each decided item's basic files and measures, drawn when an export first needs them."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from midrib.choices import Structure
from midrib.formats.files.pictures import decode_mask
from midrib.formats.gt.folder import VOTING_COLUMNS, measure
from midrib.formats.gt.graph import TargetTruth
from midrib.formats.gt.network_record import NetworkRecord
from midrib.formats.gt.parts import basic_files
from midrib.server.core.items import lifecycle
from midrib.server.core.items.decision_rules import DecisionKey, quorum_of, votes_to_compare
from midrib.server.core.items.geometry.decide_targets import (
    ItemVotes,
    TargetDecision,
    TargetVotes,
    read_item_votes,
)
from midrib.server.core.snapshots.attempts import existing_items
from midrib.server.core.snapshots.snapshot import Snapshot, SnapshotItem, labels_of
from midrib.server.site import Site
from midrib.server.store.tables import RenderedItem, Submission
from midrib.skeleton.arrays import Mask
from midrib.skeleton.network.measure_network import measure_network
from midrib.skeleton.network.results import MeasuredNetwork

PAGE = 100

_Target = tuple[TargetVotes, Mask, TargetDecision]


class DecidedItem(NamedTuple):
    item: SnapshotItem
    decision_key: DecisionKey


def decided_items(site: Site, snapshot: Snapshot) -> list[DecidedItem]:
    """Leaves out those that turn out to need extra votes."""
    decided = []
    for item in snapshot.items:
        if item.labels is None:  # a snapshot from before they could be changed
            with site.read() as db:
                item.labels = labels_of(db, [item.id])[item.id, item.case.revision]
        agreement = item.first_agreement
        if agreement is None and votes_to_compare(item.case):
            with site.read() as db:
                evidence = read_item_votes(db, site.storage, {item.id: item.case})[item.id]
            agreement = evidence.first_agreement()
        if basis := quorum_of(item.case, agreement).decision_key:
            decided.append(DecidedItem(item, basis))
    return decided


class DrawnItem(NamedTuple):
    item: SnapshotItem
    files: dict[str, bytes]
    measures: list[dict[str, Any]]
    networks: list[MeasuredNetwork]


def cached_drawings(db: Session, page: Sequence[DecidedItem]) -> dict[int, RenderedItem]:
    """By item: those that show its decision, with its labels."""
    wanted = {item.id: (basis.key, item.labels) for item, basis in page}
    return {
        drawing.item_id: drawing
        for drawing in db.scalars(select(RenderedItem).where(RenderedItem.item_id.in_(wanted)))
        if (drawing.decision_key, [row["label"] for row in drawing.measures])
        == wanted[drawing.item_id]
    }


def draw_items(
    site: Site, decided: Sequence[DecidedItem], structure: Structure | None
) -> Iterator[DrawnItem]:
    """With networks if their `structure` is given. It holds no connection between two items."""
    for start in range(0, len(decided), PAGE):
        page = decided[start : start + PAGE]
        with site.read() as db:
            kept = cached_drawings(db, page)
            needed = {item.id: item.case for item, _ in page if structure or item.id not in kept}
            evidence = read_item_votes(db, site.storage, needed) if needed else {}
        new: list[tuple[DecisionKey, dict[str, Any]]] = []
        for item, basis in page:
            files = _read_files(site, kept[item.id]) if item.id in kept else None
            if files is None and item.id not in needed:
                with site.read() as db:
                    evidence |= read_item_votes(db, site.storage, {item.id: item.case})
            targets = list(_targets(evidence.pop(item.id), basis)) if item.id in evidence else []
            if files is None:
                files, measures = _draw(item, basis, targets)
                digests = {path: site.storage.put(data) for path, data in files.items()}
                row = {"item_id": item.id, "basis": basis.key, "files": digests}
                new.append((basis, row | {"measures": measures}))
            else:
                measures = kept[item.id].measures
            networks = [
                measure_network(votes.axis, shape, own.verdict.choice, structure)
                for votes, shape, own in targets
                if structure
            ]
            yield DrawnItem(item, files, measures, networks)
        if new:
            _keep(site, new)


def _read_files(site: Site, drawing: RenderedItem) -> dict[str, bytes] | None:
    """None if the drawing has been deleted or replaced meanwhile, and its files swept."""
    try:
        return {path: site.storage.read(digest) for path, digest in drawing.files.items()}
    except FileNotFoundError:
        return None


def _keep(site: Site, drawings: Sequence[tuple[DecisionKey, dict[str, Any]]]) -> None:
    """But for those whose item or votes have been deleted meanwhile."""
    adding = (sqlite if site.database.is_sqlite else postgresql).insert(RenderedItem)
    fresh = {name: adding.excluded[name] for name in ("files", "measures")}
    # Another export may have drawn them too.
    replacing = adding.on_conflict_do_update(index_elements=["item_id", "basis"], set_=fresh)
    item_ids = [row["item_id"] for _, row in drawings]
    vote_ids = [vote for basis, _ in drawings for vote in basis.votes]
    with site.write() as db:
        lifecycle.lock_items(db, item_ids)
        items = existing_items(db, item_ids)
        votes = set(db.scalars(select(Submission.id).where(Submission.id.in_(vote_ids))))
        rows = [
            row
            for basis, row in drawings
            if row["item_id"] in items and votes.issuperset(basis.votes)
        ]
        if rows:
            db.connection().execute(replacing, rows)


def _targets(evidence: ItemVotes, decision_key: DecisionKey) -> Iterator[_Target]:
    for votes, outcome in zip(evidence.targets, evidence.decide(decision_key), strict=True):
        yield votes, decode_mask(evidence.storage.read(votes.target.shape)), outcome


def _draw(
    item: SnapshotItem, decision_key: DecisionKey, targets: list[_Target]
) -> tuple[dict[str, bytes], list[dict[str, Any]]]:
    truths, measures = [], []
    for label, (votes, shape, own) in zip(item.labels or [], targets, strict=True):
        network = NetworkRecord.of(votes.axis, own.verdict.choice) if votes.target.network else None
        truths.append(TargetTruth.of(label, shape, own.skeleton, network))
        voting = own.verdict.rule, own.verdict.hints, len(decision_key.votes), own.agreement
        measures.append(
            measure(label, own.skeleton) | dict(zip(VOTING_COLUMNS, voting, strict=True))
        )
    return basic_files(truths, item.size), measures
