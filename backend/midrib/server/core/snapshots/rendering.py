"""Draws the basic files of decided items when an export first needs them, and caches them."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from midrib.formats.files.pictures import decode_mask
from midrib.formats.gt.folder import VOTING_COLUMNS
from midrib.formats.items.item_files import BasicFiles, FinalTarget, draw_basic_files
from midrib.server.core.items import lifecycle
from midrib.server.core.items.geometry.decide_targets import ItemVotes, read_item_votes
from midrib.server.core.items.geometry.drawn_widths import read_drawn
from midrib.server.core.items.voting.decision_rules import DecisionKey
from midrib.server.core.snapshots.attempts import existing_items
from midrib.server.core.snapshots.decisions import DecidedItem
from midrib.server.core.snapshots.snapshot import SnapshotItem
from midrib.server.site import Site
from midrib.server.store.tables import RenderedItem, Submission, Target

PAGE = 100


class Rendered(NamedTuple):
    item: SnapshotItem
    basic: BasicFiles
    targets: list[FinalTarget]  # may be empty, unless they were asked for


def render_items(
    site: Site, decided: Sequence[DecidedItem], *, with_targets: bool = False
) -> Iterator[Rendered]:
    """Yield each item in turn. No database connection stays open between two items."""
    for start in range(0, len(decided), PAGE):
        page = decided[start : start + PAGE]
        with site.read() as db:
            cached = cached_renderings(db, page)
            needed = {i.id: i.case for i, _ in page if with_targets or i.id not in cached}
            votes = read_item_votes(db, site.storage, needed) if needed else {}
        drawn = {each.id: each.drawn for v in votes.values() for each in v.stored_targets}
        new_rows: list[tuple[DecisionKey, dict[str, Any]]] = []
        for item, decision_key in page:
            basic = _read_cached(site, cached[item.id]) if item.id in cached else None
            if basic is None and item.id not in needed:
                with site.read() as db:
                    votes |= read_item_votes(db, site.storage, {item.id: item.case})
                drawn |= {each.id: each.drawn for each in votes[item.id].stored_targets}
            targets, voting = list[FinalTarget](), list[dict[str, Any]]()
            if item.id in votes:
                targets, voting = _decide(item, decision_key, votes.pop(item.id))
            if basic is None:
                basic = draw_basic_files(targets, item.size)
                for measures, columns in zip(basic.measures, voting, strict=True):
                    measures.update(columns)
                digests = {path: site.storage.put(data) for path, data in basic.files.items()}
                row = {"item_id": item.id, "basis": decision_key.text, "files": digests}
                new_rows.append((decision_key, row | {"measures": basic.measures}))
            yield Rendered(item, basic, targets)
        if new_rows:
            _cache(site, new_rows, drawn)


def cached_renderings(db: Session, page: Sequence[DecidedItem]) -> dict[int, RenderedItem]:
    """Return, by item, the cached rendering that shows its decision with its present labels."""
    wanted = {each.item.id: (each.decision_key.text, each.labels) for each in page}
    return {
        row.item_id: row
        for row in db.scalars(select(RenderedItem).where(RenderedItem.item_id.in_(wanted)))
        if (row.decision_key, [target["label"] for target in row.measures]) == wanted[row.item_id]
    }


def _decide(
    item: SnapshotItem, decision_key: DecisionKey, votes: ItemVotes
) -> tuple[list[FinalTarget], list[dict[str, Any]]]:
    """Return the item's targets, and for each the columns of `measures.csv` about its votes."""
    targets, voting = [], []
    decisions = votes.decide(decision_key)
    for label, voted, decision in zip(item.labels, votes.targets, decisions, strict=True):
        if decision.choice is None or decision.skeleton is None:  # it is unusable
            continue
        shape = decode_mask(votes.storage.read(voted.target.shape))
        drawn_from, is_network = (voted.axis, decision.choice), bool(voted.target.network)
        drawn = read_drawn(votes.storage, voted.target.drawn)
        targets.append(FinalTarget(label, shape, decision.skeleton, drawn_from, is_network, drawn))
        cells = decision.rule, decision.hints, len(decision.votes), decision.agreement
        voting.append(dict(zip(VOTING_COLUMNS, cells, strict=True)))
    return targets, voting


def _read_cached(site: Site, row: RenderedItem) -> BasicFiles | None:
    """Return None if the row has been deleted or replaced meanwhile, and its files are gone."""
    try:
        files = {path: site.storage.read(digest) for path, digest in row.files.items()}
    except FileNotFoundError:
        return None
    return BasicFiles(files, row.measures)


def _cache(
    site: Site, new_rows: Sequence[tuple[DecisionKey, dict[str, Any]]], drawn: dict[int, str | None]
) -> None:
    """Store the rows, except those whose item or votes have been deleted meanwhile.

    `drawn` has each target's drawn pixels as they were rendered. They may have changed too.
    """
    insert = (sqlite if site.database.is_sqlite else postgresql).insert(RenderedItem)
    new_values = {name: insert.excluded[name] for name in ("files", "measures")}
    # Another export may have rendered the same items.
    upsert = insert.on_conflict_do_update(index_elements=["item_id", "basis"], set_=new_values)
    item_ids = [row["item_id"] for _, row in new_rows]
    vote_ids = [vote for decision_key, _ in new_rows for vote in decision_key.votes]
    with site.write() as db:
        lifecycle.lock_items(db, item_ids)
        now_drawn = select(Target.id, Target.item_id, Target.drawn).where(
            Target.item_id.in_(item_ids)
        )
        changed = {t.item_id for t in db.execute(now_drawn) if drawn.get(t.id, t.drawn) != t.drawn}
        items = set(existing_items(db, item_ids)) - changed
        votes = set(db.scalars(select(Submission.id).where(Submission.id.in_(vote_ids))))
        rows = [
            row
            for decision_key, row in new_rows
            if row["item_id"] in items and votes.issuperset(decision_key.votes)
        ]
        if rows:
            db.connection().execute(upsert, rows)
