"""The limbs job lets targets of an earlier version serve as attention checks."""

from sqlalchemy import select, update

from midrib.formats.stored.axis_conversion import decode_axis
from midrib.formats.stored.standard import TargetProfile
from midrib.server.core.items.geometry.limb_columns import limb_columns
from midrib.server.core.items.lifecycle import SMALL_CHUNK
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import Item, Target
from midrib.skeleton.axis.tree import AxisTree


def find_limbs(job: JobRun[Subject]) -> None:
    unknown = select(Target.id).join(Item).where(Item.dataset_id == job.payload.id)
    with job.site.read() as db:
        ids = db.scalars(unknown.where(Target.has_limb.is_(None)).order_by(Item.id)).all()
    for start in range(0, len(ids), SMALL_CHUNK):
        with job.site.read() as db:
            chunk = select(Target.id, Target.axis, Target.profile)
            rows = db.execute(chunk.where(Target.id.in_(ids[start : start + SMALL_CHUNK]))).all()
        for index, row in enumerate(rows):
            job.report(start + index, len(ids))
            tree = AxisTree(decode_axis(job.site.storage.read(row.axis)))
            columns = limb_columns(tree, TargetProfile.model_validate(row.profile))
            # One row at a time, since a batch locks targets in an order of its own.
            with job.writing() as db:
                db.execute(update(Target).filter_by(id=row.id).values(columns))
