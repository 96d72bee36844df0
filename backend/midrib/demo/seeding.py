"""Fills the demo datasets.

Each step checks what is there, so an interrupted run can be repeated.
"""

import time
from datetime import timedelta
from itertools import cycle

from PIL import Image
from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from midrib.choices import Split
from midrib.demo.networks import demo_vessels
from midrib.demo.photographs import drawn_photograph
from midrib.demo.shapes import demo_shapes
from midrib.formats.files.pictures import encode_mask, encode_png
from midrib.formats.stored.standard import TargetProfile
from midrib.server.core.access.accounts import add_user
from midrib.server.core.access.identity import Identity
from midrib.server.core.access.permissions import add_member, lock_working_membership
from midrib.server.core.dataset_settings import NewDataset
from midrib.server.core.items import lifecycle, overrides
from midrib.server.core.items.suggestions import suggested_tips
from midrib.server.core.items.targets import targets_of
from midrib.server.core.schemas import TargetAnswer
from midrib.server.core.tasks import answers, queue
from midrib.server.core.tasks.answer_schemas import VersionedAnswer
from midrib.server.features.accounts import actions as accounts
from midrib.server.features.datasets import actions as datasets
from midrib.server.features.imports.actions import create_upload
from midrib.server.features.imports.schemas import UploadForm
from midrib.server.site import Site
from midrib.server.store.storage import Storage
from midrib.server.store.tables import Dataset, Item, Member, Target, Task, Upload, User
from midrib_workers.runner import run_waiting_jobs

# Each simulated voter's rung on the first three items, as tips beyond AutoSke's best, so that the
# votes are all alike, two alike and all different. The other items are left to the newcomer.
_VOTERS = {"Simulated A": [0, 0, 1], "Simulated B": [0, 0, 0], "Simulated C": [0, -1, -1]}
_SHOWN_VOTED = 3
PHOTOGRAPH_SEEDS = (35, 22, 13, 2)
_SPLITS: tuple[Split, ...] = ("train", "train", "val", "train", "train")
_SETTINGS = NewDataset(
    name="Demo shapes",
    votes_needed=1,
    shows_outcomes=True,
    guidelines=(
        "Keep a branch for each part that you would name, such as a leg, a fin or a finger, and "
        "prune the rest. In the grid, a click removes a branch or adds a dashed one, and Enter "
        "confirms the screen.\n\n"
        "The waiter's legs touch. Open him in the editor, and part them with the knife.\n\n"
        "In this demo one vote is enough, so the skeleton that you submit is the ground truth "
        "(GT). The first three shapes have three simulated votes each, to show how votes are "
        "combined."
    ),
)
_NETWORK = NewDataset(
    name="Demo network",
    structure="network",
    labels=["artery", "vein"],
    pixel_size=0.01,
    unit="mm",
    votes_needed=1,
    guidelines=(
        "These vessels are drawn. Press N to check each doubtful crossing, then point at a vessel "
        "and press 1 or 2 to label it.\n\n"
        "One vessel has a gap, at the lower right. As the manager you can mend it on the item's "
        "page, and your vote is carried over."
    ),
)
_TO_TRACE = NewDataset(
    name="Demo photographs",
    source="image",
    structure="network",
    labels=["artery", "vein"],
    pixel_size=0.02,
    unit="mm",
    votes_needed=1,
    guidelines=(
        "These pictures are drawn to look like photographs. Trace every vessel, and leave out the "
        "round stains.\n\n"
        "Click one end of a vessel, move to its other end, and click again."
    ),
)


def seed_demo(site: Site) -> None:
    with site.storage.pins.scope():
        _seed(site, accounts.ensure_admin(site))


def _seed(site: Site, admin: User) -> None:
    with site.write() as db:
        has_voters = select(User.id).where(User.is_simulated)
        if db.scalar(has_voters) and not db.scalar(has_voters.join(Member)):
            return  # it has been purged
        # These are made first, so that they are listed last.
        to_trace_id = _empty_network(db, admin, _TO_TRACE)
        network_id = _empty_network(db, admin, _NETWORK)
        dataset, voters = _dataset_with_voters(db, admin)
        members = (
            select(Member).join(User).where(Member.dataset_id == dataset.id, User.is_simulated)
        )
        if dataset.deleted_at or any(member.removed_at for member in db.scalars(members)):
            return  # the user has taken it over
        upload = db.scalar(select(Upload).filter_by(dataset_id=dataset.id).order_by(Upload.id))
    if upload is None:
        shapes = demo_shapes().items()
        files = [(f"{name}.png", site.storage.put(encode_mask(shape))) for name, shape in shapes]
        upload = create_upload(site, dataset.id, files, UploadForm())
    if network_id:
        files = [("vessels.png", site.storage.put(encode_mask(demo_vessels())))]
        create_upload(site, network_id, files, UploadForm())
    if to_trace_id:
        files = [
            (f"vessels {number}.png", site.storage.put(encode_png(Image.fromarray(picture))))
            for number, (picture, _) in enumerate(map(drawn_photograph, PHOTOGRAPH_SEEDS), 1)
        ]
        create_upload(site, to_trace_id, files, UploadForm())
    _await_jobs(site, dataset, upload)
    with site.write() as db:
        if not db.scalar(select(exists().where(Task.dataset_id == dataset.id))):
            _assign_splits(db, dataset)
            _simulate_votes(db, site.storage, dataset, voters)
    _await_jobs(site, dataset, upload)


def _empty_network(db: Session, admin: User, settings: NewDataset) -> int | None:
    """The demo's dataset with these settings, if it is empty. A site with none like it gets one."""
    alike = select(Dataset).where(Dataset.structure != "shape", Dataset.source == settings.source)
    if (first := db.scalar(alike.order_by(Dataset.id))) is None:
        return datasets.create_dataset(db, _identity(admin), settings).dataset_id
    is_empty = not db.scalar(select(exists().where(Upload.dataset_id == first.id)))
    return first.id if is_empty and first.guidelines == settings.guidelines else None


def _dataset_with_voters(db: Session, admin: User) -> tuple[Dataset, list[User]]:
    voters = list(db.scalars(select(User).where(User.is_simulated).order_by(User.id)))
    if voters:
        joined = select(Dataset).join(Member).where(Member.user_id == voters[0].id)
        return db.scalars(joined.order_by(Dataset.id).limit(1)).one(), voters
    membership = datasets.create_dataset(db, _identity(admin), _SETTINGS)
    dataset = db.get_one(Dataset, membership.dataset_id)
    for name in _VOTERS:
        voter = add_user(db, name, None)
        voter.is_simulated = True
        add_member(db, dataset.id, voter.id, "annotator")
        voters.append(voter)
    return dataset, voters


def _await_jobs(site: Site, dataset: Dataset, upload: Upload) -> None:
    while True:
        run_waiting_jobs(site)
        with site.read() as db:
            importing = db.get_one(Upload, upload.id).state == "running"
            progress = datasets.count_progress(db, dataset.id)
        if not (importing or progress.preparing or progress.deciding):
            return
        time.sleep(0.2)  # another worker has one of them


def _assign_splits(db: Session, dataset: Dataset) -> None:
    """Assigns splits so that a release of the first few pruned items can train a baseline."""
    items = db.scalars(select(Item).filter_by(dataset_id=dataset.id).order_by(Item.id))
    for item, split in zip(items, cycle(_SPLITS)):
        item.split = split


def _simulate_votes(db: Session, storage: Storage, dataset: Dataset, voters: list[User]) -> None:
    first = select(Item.id).filter_by(dataset_id=dataset.id).order_by(Item.id).limit(_SHOWN_VOTED)
    for item_id in db.scalars(first).all():
        overrides.more_votes_asked(db, lifecycle.lock_item(db, item_id), len(voters))
    for voter in voters:
        membership = lock_working_membership(db, _identity(voter), dataset.id)
        for extra_tips in _VOTERS[voter.username]:
            if (task := queue.next_task(db, membership, timedelta(minutes=1))) is None:
                return
            targets = []
            for target in targets_of(db, task.item_id, task.revision):
                suggested_tips(db, target, persist=True)
                profile = TargetProfile.model_validate(db.get_one(Target, target.id).profile)
                tips = profile.rung(max(profile.best + extra_tips, 0))
                targets.append(TargetAnswer(id=target.id, tips=tips))
            answers.submit(db, storage, membership, task, VersionedAnswer(targets=targets))


def _identity(user: User) -> Identity:
    return Identity(user.id, user.username, user.is_admin)
