"""The scoring job: how well an answer to a gold item agrees with the gold."""

from statistics import fmean

from sqlalchemy import update

from midrib.formats.stored.axis import read_axis
from midrib.formats.stored.axis_conversion import from_stored
from midrib.server.core.access.permissions import ALL_MEMBERSHIPS, Membership
from midrib.server.core.items import lifecycle
from midrib.server.core.items.targets import targets_of
from midrib.server.core.tasks.qualifying import gold_review, pass_or_fail
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.database import execute_core, for_update
from midrib.server.store.tables import Dataset, Member, Submission, Task
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.choice import Choice
from midrib.skeleton.voting.integration import agreement


def score_task(job: JobRun[Subject]) -> None:
    site, task_id = job.site, job.payload.id
    with site.read() as db:
        task = db.get_one(Task, task_id)
        gold = gold_review(db, task.item_id, task.revision)
        answers = db.get_one(Submission, task.submission_id).answer["targets"]
        targets = targets_of(db, task.item_id, task.revision)
    scores, openings = [], []
    for target, answer, choice in zip(targets, answers, gold.choices, strict=True):
        tree = AxisTree(from_stored(read_axis(site.storage.read(target.axis))))
        opening = target.with_suggested_markup(target.suggestion or ())
        scores.append(agreement(tree, Choice.read(answer), choice))
        openings.append(agreement(tree, opening, choice))

    with site.write() as db:
        own = ALL_MEMBERSHIPS.where(Dataset.id == task.dataset_id, Member.user_id == task.user_id)
        membership = Membership(*execute_core(db, for_update(own, Member)).one())
        lifecycle.lock_items(db, [task.item_id])
        if gold_review(db, task.item_id, task.revision).id != gold.id:
            return  # its correction has a job of its own, as has one of the answer
        uncorrected = update(Task).filter_by(id=task_id, submission_id=task.submission_id)
        found = {"agreement": fmean(scores), "opening_agreement": fmean(openings)}
        db.execute(uncorrected.values(**found, gold_id=gold.id))
        pass_or_fail(db, membership, is_rescored=task.agreement is not None)
