"""Counts what a snapshot holds, and compares it with the dataset's last release."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from zipfile import ZipFile

from sqlalchemy import select

from midrib.formats.folder import GRAPH, read_manifest
from midrib.formats.inventory import (
    Aspect,
    Changes,
    Inventory,
    Named,
    Reason,
    aspects_between,
    by_key,
)
from midrib.server.features.publishing.snapshots import Snapshot
from midrib.server.site import Site
from midrib.server.store.tables import Release, Submission, Task
from midrib_workers.publishing.drawing import Decided, drawn

_Report = Callable[[int, int], None]


def take_inventory(
    site: Site, snapshot: Snapshot, decided: Sequence[Decided], at: datetime, report: _Report
) -> Inventory:
    """The last release is the latest before `at` that has not been withdrawn."""
    votes = {vote for own in decided for vote in own.basis.votes}
    authors = (
        select(Submission.id, Task.user_id).join(Task).filter_by(dataset_id=snapshot.dataset_id)
    )
    earlier = select(Release).filter_by(dataset_id=snapshot.dataset_id, state="ready")
    earlier = earlier.where(Release.created_at < at).order_by(Release.created_at.desc())
    with site.read() as db:
        voters = {user_id for vote, user_id in db.execute(authors) if vote in votes}
        last = db.scalar(earlier.limit(1))
    reasons: dict[str, Reason] = {item.name: "votes" for item in snapshot.items}
    reasons |= {name: why for why, names in snapshot.left_out.items() for name in names}
    labels = defaultdict[str, Counter[str]](Counter)
    for item, _ in decided:
        del reasons[item.name]
        for label in item.labels or ():
            labels[label][item.split or ""] += 1
    return Inventory(
        items=len(decided),
        targets=sum(own.total() for own in labels.values()),
        votes=len(votes),
        voters=len(voters),
        splits=dict(Counter(item.split for item, _ in decided if item.split)),
        labels={label: dict(labels[label]) for label in sorted(labels)},
        left_out=_by_reason(reasons),
        changes=_changes(site, last, decided, reasons, report) if last else None,
    )


def _changes(
    site: Site,
    last: Release,
    decided: Sequence[Decided],
    reasons: dict[str, Reason],
    report: _Report,
) -> Changes:
    assert last.sha256
    changed = defaultdict[Aspect, list[str]](list)
    with site.storage.open(last.sha256) as file, ZipFile(file) as archive:
        manifest = read_manifest(archive.read("manifest.json"))
        stems = manifest.stems
        kept = [own for own in decided if own.item.name in stems]
        doubtful = list(_with_other_inputs(site, last, kept))
        for done, (item, files, *_) in enumerate(drawn(site, doubtful, None)):
            report(done, len(doubtful))
            for aspect in aspects_between(
                archive.read(GRAPH.format(stems[item.name])), files[GRAPH]
            ):
                changed[aspect].append(item.name)
    changed["split"] = [own.name for own, _ in kept if own.split != manifest.splits.get(own.name)]
    names = {item.name for item, _ in decided}
    return Changes(
        since=last.name,
        added=Named.of(list(names - stems.keys())),
        changed=by_key(changed),
        removed=_by_reason({name: reasons.get(name, "deleted") for name in stems.keys() - names}),
    )


def _with_other_inputs(site: Site, last: Release, decided: Sequence[Decided]) -> Iterator[Decided]:
    """The same case and labels give the same graph, and so need not be drawn."""
    items = (
        Snapshot.model_validate_json(site.storage.read(last.snapshot)).items
        if last.snapshot
        else []
    )
    inputs = {item.id: (item.case, item.labels) for item in items}
    return (own for own in decided if inputs.get(own.item.id) != (own.item.case, own.item.labels))


def _by_reason(reasons: dict[str, Reason]) -> dict[Reason, Named]:
    names = defaultdict[Reason, list[str]](list)
    for name, reason in reasons.items():
        names[reason].append(name)
    return by_key(dict(sorted(names.items())))
