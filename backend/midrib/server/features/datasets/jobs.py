"""The job that deletes a dataset for good."""

from midrib.server.jobs.kinds import LONGEST, JobKind, Subject

# Nobody can reach the dataset to ask again, so it does not give up soon.
PURGE = JobKind(
    "purge",
    Subject,
    handler="midrib.server.features.datasets.purge_job:purge_dataset",
    queue="export",
    time_limit=LONGEST,
    attempts=100,
)
