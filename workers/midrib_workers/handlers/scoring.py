"""The scoring job: how well an answer to a gold item agrees with the gold."""

from statistics import fmean

from sqlalchemy import select, update

from midrib.formats.axis_conversion import from_stored
from midrib.formats.stored_axis import StoredAxis
from midrib.server.accounts.tables import User
from midrib.server.datasets.access import Seat
from midrib.server.datasets.tables import Dataset
from midrib.server.decisions.tables import Review
from midrib.server.items.actions import targets_of
from midrib.server.members.tables import Member
from midrib.server.site import Site
from midrib.server.tasks.tables import Submission, Task
from midrib.server.training.actions import conclude
from midrib.skeleton.integration import agreement
from midrib.skeleton.tree import Tree
from midrib_workers.running import Handler


def score_task(site: Site, task_id: int) -> None:
    with site.read() as db:
        task = db.get_one(Task, task_id)
        dataset, gold = db.get_one(Dataset, task.dataset_id), db.get_one(Review, task.gold_id).tips
        answers = db.get_one(Submission, task.submission_id).answer["targets"]
        targets = targets_of(db, task.item_id, task.revision)
    scores, openings = [], []
    for target, answer, tips in zip(targets, answers, gold, strict=True):
        stored = StoredAxis.model_validate_json(site.storage.read(target.axis))
        tree = Tree(from_stored(stored))
        scores.append(agreement(tree, tuple(answer["tips"]), tuple(tips)))
        openings.append(agreement(tree, tuple(target.opening or ()), tuple(tips)))

    with site.write() as db:
        own = select(Member).filter_by(dataset_id=task.dataset_id, user_id=task.user_id)
        member = db.scalars(own.with_for_update(key_share=True)).one()
        uncorrected = update(Task).filter_by(id=task_id, submission_id=task.submission_id)
        db.execute(uncorrected.values(agreement=fmean(scores), opening_agreement=fmean(openings)))
        conclude(db, Seat(db.get_one(User, task.user_id), dataset, member))


HANDLER = Handler.singly(score_task)
