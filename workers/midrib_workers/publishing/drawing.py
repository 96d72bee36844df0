"""Each decided item's basic files and measures, drawn when an export first needs them."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.dialects import postgresql, sqlite

from midrib.choices import Structure
from midrib.formats.folder import VOTING, measure
from midrib.formats.graph import TargetTruth
from midrib.formats.network_record import NetworkRecord
from midrib.formats.parts import basic_files
from midrib.formats.pictures import decode_mask
from midrib.server.features.publishing.snapshots import Snapshot, SnapshotItem, labels_of
from midrib.server.site import Site
from midrib.server.store.tables import Drawing, Item
from midrib.server.work import life
from midrib.server.work.ruling import Basis, rule_on, votes_to_compare
from midrib.skeleton.arrays import Mask
from midrib.skeleton.network.measured import Measured
from midrib.skeleton.network.measuring import measure_network
from midrib_workers.integrating import Evidence, Outcome, TargetVotes, read_evidence

_PAGE = 100

_Target = tuple[TargetVotes, Mask, Outcome]


class Decided(NamedTuple):
    item: SnapshotItem
    basis: Basis


def decided_items(site: Site, snapshot: Snapshot) -> list[Decided]:
    """Leaves out those that turn out to need extra votes."""
    decided = []
    for item in snapshot.items:
        if item.labels is None:  # a snapshot from before they could be changed
            with site.read() as db:
                item.labels = labels_of(db, [item.id])[item.id, item.case.revision]
        agreement = item.first_agreement
        if agreement is None and votes_to_compare(item.case):
            with site.read() as db:
                evidence = read_evidence(db, site.storage, {item.id: item.case})[item.id]
            agreement = evidence.first_agreement()
        if basis := rule_on(item.case, agreement).basis:
            decided.append(Decided(item, basis))
    return decided


class Drawn(NamedTuple):
    item: SnapshotItem
    files: dict[str, bytes]
    measures: list[dict[str, Any]]
    networks: list[Measured]


def drawn(site: Site, decided: Sequence[Decided], structure: Structure | None) -> Iterator[Drawn]:
    """With networks if their `structure` is given. It holds no connection between two items."""
    for start in range(0, len(decided), _PAGE):
        page = decided[start : start + _PAGE]
        with site.read() as db:
            labels = {item.id: item.labels for item, _ in page}
            kept = {
                (drawing.item_id, drawing.basis): drawing
                for drawing in db.scalars(select(Drawing).where(Drawing.item_id.in_(labels)))
                if [own["label"] for own in drawing.measures] == labels[drawing.item_id]
            }
            needed = {
                o.id: o.case for o, basis in page if structure or (o.id, basis.key) not in kept
            }
            evidence = read_evidence(db, site.storage, needed) if needed else {}
        new: list[dict[str, Any]] = []
        for item, basis in page:
            targets = list(_targets(evidence.pop(item.id), basis)) if item.id in needed else []
            if drawing := kept.get((item.id, basis.key)):
                files = {path: site.storage.read(own) for path, own in drawing.files.items()}
                measures = drawing.measures
            else:
                files, measures = _draw(item, basis, targets)
                digests = {path: site.storage.put(data) for path, data in files.items()}
                new.append(
                    {"item_id": item.id, "basis": basis.key, "files": digests, "measures": measures}
                )
            networks = [
                measure_network(votes.axis, shape, own.verdict.choice, structure)
                for votes, shape, own in targets
                if structure
            ]
            yield Drawn(item, files, measures, networks)
        if new:
            dialect = sqlite if site.database.is_sqlite else postgresql
            adding = dialect.insert(Drawing)
            fresh = {name: adding.excluded[name] for name in ("files", "measures")}
            with site.write() as db:  # another export may have drawn them meanwhile
                replacing = adding.on_conflict_do_update(
                    index_elements=["item_id", "basis"], set_=fresh
                )
                life.lock(db, ids := [own["item_id"] for own in new])
                present = set(db.scalars(select(Item.id).where(Item.id.in_(ids))))
                if new := [own for own in new if own["item_id"] in present]:
                    db.connection().execute(replacing, new)


def _targets(evidence: Evidence, basis: Basis) -> Iterator[_Target]:
    for votes, outcome in zip(evidence.targets, evidence.decide(basis), strict=True):
        yield votes, decode_mask(evidence.storage.read(votes.target.shape)), outcome


def _draw(
    item: SnapshotItem, basis: Basis, targets: list[_Target]
) -> tuple[dict[str, bytes], list[dict[str, Any]]]:
    truths, measures = [], []
    for label, (votes, shape, own) in zip(item.labels or [], targets, strict=True):
        network = NetworkRecord.of(votes.axis, own.verdict.choice) if votes.target.network else None
        truths.append(TargetTruth.of(label, shape, own.skeleton, network))
        voting = own.verdict.rule, own.verdict.hints, len(basis.votes), own.agreement
        measures.append(measure(label, own.skeleton) | dict(zip(VOTING, voting, strict=True)))
    return basic_files(truths, item.size), measures
