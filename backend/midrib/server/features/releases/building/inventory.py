"""Counts what a snapshot holds, and compares it with the dataset's last release."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import get_args

from sqlalchemy import select

from midrib.formats.release.inventory import Aspect, Changes, Inventory, Named, Reason, name_lists
from midrib.server.core.snapshots.decisions import DecidedItem, decision_or_reason
from midrib.server.core.snapshots.snapshot import Snapshot
from midrib.server.features.releases.building.changes import changed_items
from midrib.server.features.releases.building.stored_release import read_release
from midrib.server.site import Site
from midrib.server.store.tables import Release, Submission, Task

_ReportProgress = Callable[[int, int], None]


def take_inventory(
    site: Site,
    snapshot: Snapshot,
    decided: Sequence[DecidedItem],
    at: datetime,
    report: _ReportProgress,
) -> Inventory:
    """The last release is the latest before `at` that has not been withdrawn."""
    votes = {vote for each in decided for vote in each.decision_key.votes}
    # A task's own `made_in` changes with a correction, and a submission never changes.
    made_in = Submission.answer["made_in"].as_string().label("made_in")
    submissions = select(Submission.id, Task.user_id, made_in).join(Task)
    with site.read() as db:
        rows = db.execute(submissions.filter_by(dataset_id=snapshot.dataset_id))
        counted = [row for row in rows if row.id in votes]
    reasons = _reasons_left_out(site, snapshot, decided)
    labels = defaultdict[str, Counter[str]](Counter)
    for each in decided:
        for label in each.labels:
            labels[label][each.item.split or ""] += 1
    return Inventory(
        items=len(decided),
        targets=sum(counts.total() for counts in labels.values()),
        votes=len(votes),
        grid_votes=sum(row.made_in == "grid" for row in counted),
        voters=len({row.user_id for row in counted}),
        unchecked=sum(key.is_unchecked for _, key in decided),
        splits=dict(Counter(item.split for item, _ in decided if item.split)),
        labels={label: dict(labels[label]) for label in sorted(labels)},
        left_out=_by_reason(reasons),
        changes=_changes_since_last(site, snapshot.dataset_id, at, decided, reasons, report),
    )


def _reasons_left_out(
    site: Site, snapshot: Snapshot, decided: Sequence[DecidedItem]
) -> dict[str, Reason]:
    reasons = {name: why for why, names in snapshot.left_out.items() for name in names}
    included = {each.item.id for each in decided}
    for item in snapshot.items:
        if item.id not in included and isinstance(why := decision_or_reason(site, item), str):
            reasons[item.name] = why
    return reasons


def _changes_since_last(
    site: Site,
    dataset_id: int,
    at: datetime,
    decided: Sequence[DecidedItem],
    reasons: dict[str, Reason],
    report: _ReportProgress,
) -> Changes | None:
    earlier = select(Release).filter_by(dataset_id=dataset_id, state="ready")
    earlier = earlier.where(Release.created_at < at).order_by(Release.created_at.desc()).limit(1)
    failed_id = None
    while True:
        with site.read() as db:
            last = db.scalar(earlier)
        try:
            return _changes(site, last, decided, reasons, report) if last else None
        except FileNotFoundError:  # it may have been purged meanwhile
            if last is None or last.id == failed_id:
                raise
            failed_id = last.id


def _changes(
    site: Site,
    last: Release,
    decided: Sequence[DecidedItem],
    reasons: dict[str, Reason],
    report: _ReportProgress,
) -> Changes:
    with read_release(site, last) as earlier:
        changed = changed_items(site, earlier, decided, report)
    names, before = {item.name for item, _ in decided}, earlier.stems.keys()
    return Changes(
        since=last.name,
        added=Named.of(list(names - before)),
        changed=name_lists({aspect: changed.get(aspect, []) for aspect in get_args(Aspect)}),
        removed=_by_reason({name: reasons.get(name, "deleted") for name in before - names}),
    )


def _by_reason(reasons: dict[str, Reason]) -> dict[Reason, Named]:
    names = defaultdict[Reason, list[str]](list)
    for name, reason in reasons.items():
        names[reason].append(name)
    return name_lists(dict(sorted(names.items())))
