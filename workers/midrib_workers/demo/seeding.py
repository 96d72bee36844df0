"""Fills the demo dataset. Each step looks at what is there, so it can be run again."""

import time
from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.formats.pictures import encode_mask
from midrib.server.accounts import actions as accounts
from midrib.server.accounts.tables import User
from midrib.server.datasets import actions as datasets
from midrib.server.datasets.access import seat_in
from midrib.server.datasets.schemas import NewDataset
from midrib.server.datasets.tables import Dataset
from midrib.server.members.actions import add_member
from midrib.server.members.tables import Member
from midrib.server.site import Site
from midrib.server.tasks import answers, queue
from midrib.server.tasks.access import hold_task
from midrib.server.tasks.schemas import TargetAnswer, VersionedAnswer
from midrib.server.tasks.views import gather_task
from midrib.server.tasks.workload import count_workload
from midrib.server.uploads.actions import create_upload
from midrib.server.uploads.schemas import UploadForm
from midrib.server.uploads.tables import Upload
from midrib_workers.demo.shapes import demo_shapes
from midrib_workers.running import run_waiting_jobs

# Each simulated voter's rung on each item in turn, as tips beyond AutoSke's best. The third votes
# on the first three only, where the votes are all alike, two alike and all different. On the other
# items a person's vote is the one that decides.
_VOTERS = {
    "Simulated A": [0] * 16,
    "Simulated B": [0, 0, 1, *[1, 0, -1] * 4, 1],
    "Simulated C": [0, -1, -1],
}


def seed_demo(site: Site) -> None:
    admin = accounts.ensure_admin(site)
    with site.write() as db:
        dataset, voters = _dataset_with_voters(db, admin)
        members = (
            select(Member).join(User).where(Member.dataset_id == dataset.id, User.is_simulated)
        )
        if dataset.deleted_at or any(member.removed_at for member in db.scalars(members)):
            return  # it is the user's now
        upload = db.scalar(select(Upload).filter_by(dataset_id=dataset.id).order_by(Upload.id))
    if upload is None:
        shapes = demo_shapes().items()
        files = [(f"{name}.png", site.storage.put(encode_mask(shape))) for name, shape in shapes]
        upload = create_upload(site, dataset.id, files, UploadForm())
    _await_jobs(site, dataset, upload)
    for voter in voters:
        _cast_votes(site, dataset, voter)
    _await_jobs(site, dataset, upload)


def _dataset_with_voters(db: Session, admin: User) -> tuple[Dataset, list[User]]:
    voters = list(db.scalars(select(User).where(User.is_simulated).order_by(User.id)))
    if voters:
        joined = select(Dataset).join(Member).where(Member.user_id == voters[0].id)
        return db.scalars(joined.order_by(Dataset.id).limit(1)).one(), voters
    dataset = datasets.create_dataset(db, admin, NewDataset(name="Demo shapes")).dataset
    for name in _VOTERS:
        voter = accounts.add_user(db, name, None)
        voter.is_simulated = True
        add_member(db, dataset.id, voter, "annotator")
        voters.append(voter)
    return dataset, voters


def _await_jobs(site: Site, dataset: Dataset, upload: Upload) -> None:
    while True:
        run_waiting_jobs(site)
        with site.read() as db:
            importing = db.get_one(Upload, upload.id).state == "running"
            progress = datasets.count_progress(db, dataset)
        if not (importing or progress.preparing or progress.deciding):
            return
        time.sleep(0.2)  # another worker has one of them


def _cast_votes(site: Site, dataset: Dataset, voter: User) -> None:
    with site.write() as db:
        seat = seat_in(db, voter, dataset.id)
        done = count_workload(db, seat).done
        for extra_tips in _VOTERS[voter.username][done:]:
            task = queue.next_task(db, seat, timedelta(minutes=1))
            if task is None:
                return
            targets = [
                TargetAnswer(id=target.id, tips=target.axis.suggest(extra_tips))
                for target in gather_task(db, task, dataset, is_lease=True)(site.storage).targets
            ]
            held = hold_task(db, voter, task.id)
            answers.submit(db, site.storage, held, VersionedAnswer(targets=targets))
