"""The job that asks a person's grid votes again."""

from datetime import datetime

from midrib.server.jobs.kinds import LONGEST, JobKind, Rank, Subject
from midrib.server.store.tables import Dataset


class GridVotes(Subject, frozen=True):
    """The votes that one person has cast in a grid of the dataset `id`."""

    user_id: int
    until: datetime  # a later vote stays, since the person may have been let back
    after: int = 0  # only those on items that have a higher id


WITHDRAWAL = JobKind(
    "withdrawal",
    GridVotes,
    handler="midrib.server.features.members.withdrawal_job:withdraw_votes",
    about=Dataset,
    rank=Rank.URGENT,
    time_limit=LONGEST,
    attempts=10,
)
