"""The duplicates job reports the groups of items whose pictures are alike."""

from collections import defaultdict

from midrib.server.core.picture_groups import GroupedItem, group_items_by_picture
from midrib.server.features.curation.jobs import DUPLICATES
from midrib.server.features.curation.schemas import Duplicate, DuplicateGroup, Duplicates
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import Report

_MOST_GROUPS, _MOST_SHOWN = 500, 12


def find_duplicates(job: JobRun[Subject]) -> None:
    with job.site.read() as db:
        dataset_id = db.get_one(Report, job.payload.id).dataset_id
    alike = defaultdict[int, list[GroupedItem]](list)
    for item in group_items_by_picture(job, dataset_id):
        if not item.is_set_aside:
            alike[item.group].append(item)
    groups = [_view(items) for items in alike.values() if len(items) > 1]
    found = Duplicates(
        group_count=len(groups),
        item_count=sum(group.size for group in groups),
        parted_count=sum(group.is_parted for group in groups),
        groups=sorted(groups, key=lambda group: not group.is_parted)[:_MOST_GROUPS],
    )
    with job.site.write() as db:
        DUPLICATES.store_result(db, job.payload.id, found)


def _view(items: list[GroupedItem]) -> DuplicateGroup:
    return DuplicateGroup(
        size=len(items),
        is_identical=len({item.picture for item in items}) == 1,
        is_parted=len({item.split for item in items if item.split}) > 1,
        items=[Duplicate.model_validate(item) for item in items[:_MOST_SHOWN]],
    )
