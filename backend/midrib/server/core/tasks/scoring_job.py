"""The scoring job: measures how well an answer to a gold item agrees with the gold."""

from statistics import fmean

from sqlalchemy import update

from midrib.formats.stored.axis_conversion import decode_axis
from midrib.server.core.access.permissions import ALL_MEMBERSHIPS, read_membership
from midrib.server.core.items import lifecycle
from midrib.server.core.items.gold import gold_review
from midrib.server.core.items.targets import targets_of
from midrib.server.core.items.voting.ballots import is_vote
from midrib.server.core.tasks.qualifying import pass_or_fail
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.site import Site
from midrib.server.store.database import execute_core, for_update
from midrib.server.store.tables import Dataset, Member, Submission, Task
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.choice import choice_in
from midrib.skeleton.voting.integration import agreement


def score_task(job: JobRun[Subject]) -> None:
    while not _score(job.site, job.payload.id):
        pass


def _score(site: Site, task_id: int) -> bool:
    """Returns False, and stores nothing, if a manager has corrected the gold meanwhile."""
    with site.read() as db:
        task = db.get_one(Task, task_id)
        gold = gold_review(db, task.item_id, task.revision)
        answers = db.get_one(Submission, task.submission_id).answer["targets"]
        targets = targets_of(db, task.item_id, task.revision)
    scores, unedited_scores = [], []
    for target, answer, gold_choice in zip(targets, answers, gold.choices, strict=True):
        if not is_vote(answer):
            continue
        tree = AxisTree(decode_axis(site.storage.read(target.axis)))
        suggestion = target.with_suggested_markup(target.suggestion or ())
        scores.append(agreement(tree, choice_in(answer), gold_choice))
        unedited_scores.append(agreement(tree, suggestion, gold_choice))
    if not scores:  # a correction has replaced the votes by flags
        return True

    with site.write() as db:
        holder = ALL_MEMBERSHIPS.where(
            Dataset.id == task.dataset_id, Member.user_id == task.user_id
        )
        membership = read_membership(execute_core(db, for_update(holder, Member)).one())
        lifecycle.lock_items(db, [task.item_id])
        if gold_review(db, task.item_id, task.revision).id != gold.id:
            return False
        # If the answer has been corrected meanwhile, the correction has a job of its own.
        uncorrected = update(Task).filter_by(id=task_id, submission_id=task.submission_id)
        means = {"agreement": fmean(scores), "suggestion_agreement": fmean(unedited_scores)}
        db.execute(uncorrected.values(**means, gold_id=gold.id))
        pass_or_fail(db, membership, is_rescored=task.agreement is not None)
    return True
